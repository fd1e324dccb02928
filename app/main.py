from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from app.books import router as books
from app.collections import router as collections
from app.corrections import router as corrections
from app.coverage import router as coverage
from app.desk import router as desk
from app.etags import ConditionalGets
from app.exports import router as exports
from app.jobs import router as jobs
from app.keys import router as keys
from app.links import router as links
from app.links.shortcut import LinksShortcut
from app.openapi import DESCRIPTION, serve_api_docs
from app.operations import router as operations
from app.operations.observing import ObserveRequests
from app.pages import assets
from app.pages.errors import ProblemsAsPages
from app.problems import ExplainBodyLimit, answer_errors_with_problems
from app.profiles import router as profiles
from app.reader import router as reader
from app.reader.pdf.copies import remove_abandoned_copies
from app.refit import router as refit
from app.search import router as search
from app.service import Service
from app.terms import router as terms
from app.votes import router as votes

MAX_BODY_BYTES = 1 << 20
"""Upload routes set their own."""

ROUTERS = (
    links.router,
    books.router,
    collections.router,
    collections.admin,
    books.admin,
    jobs.router,
    keys.router,
    search.router,
    profiles.router,
    terms.router,
    corrections.router,
    refit.router,
    votes.router,
    votes.admin,
    coverage.router,
    exports.router,
    operations.router,
    reader.router,
    desk.router,
    assets.router,
)


def create_app(service: Service) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        remove_abandoned_copies()
        yield
        await service.close()

    app = FastAPI(
        title="Crossbook",
        version=version("crossbook"),
        description=DESCRIPTION,
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        max_body_size=MAX_BODY_BYTES,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    for router in ROUTERS:
        app.include_router(router)
    serve_api_docs(app)
    answer_errors_with_problems(app)
    # Around FastAPI's own layers and not inside them, so that these also see its 413 and 500 responses.
    explained = ProblemsAsPages(ExplainBodyLimit(app.build_middleware_stack()))
    stack: ASGIApp = ObserveRequests(ConditionalGets(LinksShortcut(explained)))
    if service.settings.origins:
        stack = CORSMiddleware(
            stack,
            allow_origins=service.settings.origins,
            allow_methods=["*"],
            allow_headers=["Authorization", "Content-Type", "If-None-Match"],
            expose_headers=["ETag", "Retry-After", "X-Request-ID"],
        )
    app.middleware_stack = stack
    return app
