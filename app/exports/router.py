from typing import Annotated

from fastapi import Query, Response

from app.access import Teacher, admin_router
from app.exports.labels import export_labels
from app.exports.links import MEDIA_TYPES, LinksExport, export_links
from app.fields import CollectionId
from app.service import Transaction

router = admin_router("Exports")


@router.get(
    "/collections/{id}/links",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in MEDIA_TYPES.values()}}},
)
async def download_links(id: CollectionId, export: Annotated[LinksExport, Query()], library: Teacher) -> Response:
    """Every link, with corrections applied. CSV has a row for each link, JSON Lines one for each section and book."""
    return export_links(library, library.managed_collection(id).id, export)


@router.get("/collections/{id}/labels", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
async def download_labels(
    id: CollectionId,
    library: Teacher,
    db: Transaction,
    votes: Annotated[bool, Query(description="Whether students' majorities count beside corrections.")] = True,
) -> Response:
    """Labels for `crossbook evaluate`, with today's section ids. Pinned is 3, added or helpful 2, the rest 0."""
    return await export_labels(library, db, library.managed_collection(id).id, votes)
