import asyncio
from typing import Annotated, Literal

from fastapi import APIRouter, File, Form, HTTPException, Path, Query, Response, UploadFile

from app.access import Admin, Anyone, Teacher, admin_router
from app.collections.changes import remove_collection, save_collection
from app.collections.schemas import Collection, CollectionRequest, SavedCollection
from app.db.catalog import CollectionEntry
from app.db.linkers import load_glossary
from app.db.tables import JobKind
from app.fields import CollectionId, Language, NewId
from app.jobs.queueing import MAX_UPLOAD_BYTES, queue_change, queue_upload
from app.jobs.schemas import Job
from app.paging import DEFAULT_PAGE_SIZE, After, Page, PageSize, page_of
from app.service import Transaction
from crossbook.glossaries.export import to_csv, to_skos

router = APIRouter(prefix="/v1/collections", tags=["Library"])
admin = admin_router("Collections")

_EXPORTS = {"csv": (to_csv, "text/csv", "glossary.csv"), "skos": (to_skos, "text/turtle", "glossary.ttl")}


@router.get("")
async def list_collections(
    library: Anyone, limit: PageSize = DEFAULT_PAGE_SIZE, after: After = None
) -> Page[Collection]:
    """The public collections and those of the key."""
    entries = (entry for entry in library.collections() if entry.id > (after or ""))
    return page_of((Collection.of(entry, library) for entry in entries), limit, lambda collection: collection.id)


@router.get("/{id}")
async def get_collection(id: CollectionId, library: Anyone) -> Collection:
    """Its languages are those that a student can ask for."""
    return Collection.of(library.collection(id), library)


@admin.put("/collections/{id}")
async def put_collection(
    id: Annotated[NewId, Path(examples=["statistics"])], request: CollectionRequest, library: Admin, db: Transaction
) -> SavedCollection:
    """Create a collection, or replace its settings. Omitted fields return to their defaults."""
    row, job = await save_collection(db, id, request)
    known = library.catalog.collections.get(id)
    concepts = known.concepts_per_language if known else None
    entry = CollectionEntry(id, row.title, row.public, row.method, bool(row.weights), row.glossary_id, concepts)
    return SavedCollection(job=job, **dict(Collection.of(entry, library)))


@admin.delete("/collections/{id}", status_code=204)
async def delete_collection(id: CollectionId, library: Admin, db: Transaction) -> None:
    """Delete it with its books, glossary, links and corrections, and take it out of every key."""
    await remove_collection(db, library.managed_collection(id).id)


@admin.put("/collections/{id}/glossary", status_code=202, max_body_size=MAX_UPLOAD_BYTES)
async def put_glossary(
    id: CollectionId,
    library: Teacher,
    db: Transaction,
    file: Annotated[UploadFile, File(description="SKOS, TBX, CSV, TSV or xlsx.")],
    language: Annotated[Language | None, Form(description="Of the terms that name none.", examples=[""])] = None,
) -> Job:
    """Add or replace the glossary, and link the books again with it."""
    return await queue_upload(db, JobKind.GLOSSARY, library.managed_collection(id).id, file, language=language)


@admin.delete("/collections/{id}/glossary", status_code=202)
async def delete_glossary(id: CollectionId, library: Teacher, db: Transaction) -> Job:
    """Link the books again without a glossary."""
    return await queue_change(db, JobKind.GLOSSARY, [library.managed_collection(id).id])


@admin.get(
    "/collections/{id}/glossary",
    response_class=Response,
    responses={200: {"content": {media_type: {} for _, media_type, _ in _EXPORTS.values()}}},
)
async def export_glossary(
    id: CollectionId,
    library: Teacher,
    db: Transaction,
    format: Annotated[Literal["skos", "csv"], Query(description="SKOS comes as Turtle.")] = "skos",
) -> Response:
    """Download the glossary, in a form that can be edited and uploaded again."""
    glossary_id = library.managed_collection(id).glossary_id
    if glossary_id is None:
        raise HTTPException(404, f"The collection {id} has no glossary.")
    write, media_type, name = _EXPORTS[format]
    content = await asyncio.to_thread(write, await db.run_sync(load_glossary, glossary_id))
    return Response(content, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'})
