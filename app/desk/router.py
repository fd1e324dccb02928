from fastapi import APIRouter

from app.desk import books, collections, feedback, home, review, settings, uploads

router = APIRouter()
router.include_router(home.entrance)
for pages in (home, collections, uploads, settings, feedback, books, review):
    router.include_router(pages.router)
