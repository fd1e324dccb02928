from fastapi import APIRouter

from app.pages import assets

router = APIRouter()
router.include_router(assets.router)
