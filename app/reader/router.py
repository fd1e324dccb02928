from fastapi import APIRouter

from app.pages import assets
from app.reader import granting, pages, pictures, voting

router = APIRouter()
for part in (granting, pages, pictures, voting, assets):
    router.include_router(part.router)
