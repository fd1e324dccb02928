"""A section's figures and PDF pages. They are addressed through the section, and so are hidden with it."""

from fastapi import Response
from sqlalchemy import select
from starlette.exceptions import HTTPException

from app.db.tables import ImageRow, SectionRow
from app.pages.routing import page_router
from app.pages.visitor import PanelVisitor
from app.reader.granting import linked_section
from app.reader.pdf.pictures import cuttings_of, picture_of
from app.service import Transaction
from crossbook.books.sanitising import IMAGE_NAME
from crossbook.books.types import IMAGE_PREFIX

# An SVG that is opened on its own is a document, and could otherwise run scripts as this site.
_INERT = {"Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"}

router = page_router("/read/{book}/{section}")


@router.get("/images/{name}")
async def get_image(book: str, section: str, name: str, visit: PanelVisitor, db: Transaction) -> Response:
    place = await linked_section(visit, book, section)
    if IMAGE_NAME.fullmatch(name):
        found = await db.execute(
            select(ImageRow.data, ImageRow.media_type)
            .join(SectionRow, SectionRow.edition_id == ImageRow.edition_id)
            .where(ImageRow.edition_id == place.book.edition_id, ImageRow.name == name)
            .where(SectionRow.position == place.card.position)
            .where(SectionRow.html.contains(f'src="{IMAGE_PREFIX}{name}"', autoescape=True))
        )
        if image := found.first():
            return Response(image.data, headers=_INERT, media_type=image.media_type)
    raise HTTPException(404, "The section has no such image.")


@router.get("/pages/{number}")
async def get_page(book: str, section: str, number: int, visit: PanelVisitor) -> Response:
    """Only the section's own part of the page."""
    place = await linked_section(visit, book, section)
    for cutting in (await cuttings_of(visit.library, place, [place.card])).get(place.card.position, []):
        if cutting.page == number and place.book.file_id:
            picture = await picture_of(visit.library.service, place.book.file_id, cutting)
            return Response(picture, headers=_INERT, media_type="image/webp")
    raise HTTPException(404, "The section has no such page.")
