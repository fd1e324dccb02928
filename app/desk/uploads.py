"""Files dropped on the desk."""

from functools import cache
from itertools import chain, count
from typing import Annotated

from fastapi import File, Form, Response, UploadFile
from sqlalchemy import select

from app.books.changes import add_stored_books, upload_book
from app.db.tables import BookRow, JobKind
from app.desk.collections import books_tab
from app.desk.navigation import go_to
from app.fields import Language, Title
from app.jobs.queueing import MAX_UPLOAD_BYTES, locked_collection, name_of, queue_change, queue_upload, store_upload
from app.pages.routing import page_router
from app.pages.visitor import Visitor
from app.search.memories import remove_memory
from app.service import Transaction
from crossbook.books.ids import book_id

router = page_router("/desk", staff=True)

ChosenLanguage = Annotated[Language | None, Form()]


@router.post("/collections/{id}/books", max_body_size=MAX_UPLOAD_BYTES)
async def add_books(
    id: str,
    visit: Visitor,
    db: Transaction,
    files: Annotated[list[UploadFile], File()],
    draft: Annotated[bool, Form()] = False,
) -> Response:
    """Never replaces a book: two different ones may well both be called main.pdf."""
    collection = visit.library.managed_collection(id)
    file_ids = [await store_upload(db, file) for file in files]
    await locked_collection(db, collection.id)
    # Not from the visit's catalog, which is as old as the start of the upload.
    owners = dict((await db.execute(select(BookRow.id, BookRow.collection_id))).all())
    chosen: dict[str, int] = {}
    candidates = cache(lambda stem: chain([stem], (f"{stem}-{number}" for number in count(2))))
    for name, file_id in zip(map(name_of, files), file_ids, strict=True):
        stem = book_id(name)
        if owners.get(stem, id) != id:
            stem = f"{id[:20]}-{stem}"
        for candidate in candidates(stem):
            if owners.get(candidate) == id:
                await db.rollback()
                known = visit.library.catalog.books.get(candidate)
                refusal = visit.t("desk.book_exists", file=name, title=known.title if known else candidate)
                async with visit.library.service.sessions.begin() as unlocked:
                    return await books_tab(visit, unlocked, collection, refusal=refusal)
            if candidate not in owners and candidate not in chosen:
                chosen[candidate] = file_id
                break
    await add_stored_books(db, id, chosen, draft)
    return go_to(visit, "collections", id)


@router.post("/books/{id}/edition", max_body_size=MAX_UPLOAD_BYTES)
async def add_edition(
    id: str,
    visit: Visitor,
    db: Transaction,
    file: UploadFile,
    language: ChosenLanguage = None,
    title: Annotated[Title | None, Form()] = None,
) -> Response:
    book = visit.library.managed_book(id)
    await upload_book(db, book.collection_id, book.id, file, language=language, title=title)
    return go_to(visit, "collections", book.collection_id)


@router.post("/collections/{id}/glossary", max_body_size=MAX_UPLOAD_BYTES)
async def add_glossary(
    id: str, visit: Visitor, db: Transaction, file: UploadFile, language: ChosenLanguage = None
) -> Response:
    await queue_upload(db, JobKind.GLOSSARY, visit.library.managed_collection(id).id, file, language=language)
    return go_to(visit, "collections", id)


@router.post("/collections/{id}/glossary/delete")
async def remove_glossary(id: str, visit: Visitor, db: Transaction) -> Response:
    await queue_change(db, JobKind.GLOSSARY, [visit.library.managed_collection(id).id])
    return go_to(visit, "collections", id)


@router.post("/collections/{id}/memory", max_body_size=MAX_UPLOAD_BYTES)
async def add_memory(id: str, visit: Visitor, db: Transaction, file: UploadFile) -> Response:
    await queue_upload(db, JobKind.MEMORY, visit.library.managed_collection(id).id, file)
    return go_to(visit, "collections", id)


@router.post("/collections/{id}/memory/delete")
async def discard_memory(id: str, visit: Visitor, db: Transaction) -> Response:
    await remove_memory(db, visit.library.managed_collection(id).id)
    return go_to(visit, "collections", id)
