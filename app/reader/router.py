from fastapi import APIRouter

from app.reader import granting, pages, pictures, voting

router = APIRouter()
for part in (granting, pages, pictures, voting):
    router.include_router(part.router)
