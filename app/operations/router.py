from typing import Literal

from fastapi import APIRouter, Request
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel

from app.access import Admin
from app.operations.metrics import exposition
from app.problems import problems
from app.service import Transaction, service_of

router = APIRouter(tags=["Operations"])


class Health(BaseModel):
    status: Literal["ok"] = "ok"


@router.get("/healthz")
async def check_liveness() -> Health:
    """The process answers."""
    return Health()


@router.get("/readyz", responses=problems(503))
async def check_readiness(request: Request) -> Health:
    """The database answers too."""
    await service_of(request).catalog.current()
    return Health()


@router.get("/metrics", response_class=PlainTextResponse, responses=problems(403))
async def get_metrics(_: Admin, db: Transaction) -> bytes:
    """Request latency, queue depth and job durations, for Prometheus."""
    return await exposition(db)
