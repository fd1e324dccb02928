from typing import Annotated

from fastapi import Query

from app.access import Teacher, admin_router
from app.books.strays import Doubts, doubts_about
from app.corrections.changes import correct, correction_page, corrections_in, undo_correction
from app.corrections.hiding import forget_gone_sections, hidden_sections, hide_section, show_section
from app.corrections.schemas import Correction, CorrectionRequest, TrackedSection
from app.fields import BookId, CollectionId, RowId, SectionId
from app.paging import DEFAULT_PAGE_SIZE, AfterRow, Page, PageSize
from app.problems import problems
from app.service import Transaction

router = admin_router("Corrections")


@router.post("/corrections", status_code=201, responses=problems(404))
async def post_correction(request: CorrectionRequest, library: Teacher, db: Transaction) -> Correction:
    """Pin, add or reject a link, in this direction. It holds at once, and replaces an earlier verdict on the link."""
    return await correct(library, db, request)


@router.get("/collections/{id}/corrections")
async def list_corrections(
    id: CollectionId,
    library: Teacher,
    db: Transaction,
    book: Annotated[str | None, Query(description="Only those from or into this book.")] = None,
    gone: Annotated[bool | None, Query(description="Only those with, or without, an end that has gone.")] = None,
    limit: PageSize = DEFAULT_PAGE_SIZE,
    after: AfterRow = None,
) -> Page[Correction]:
    """Newest first, with the ids and titles of the published editions."""
    entries = await corrections_in(library, library.managed_collection(id).id, book, gone)
    return await correction_page(library, db, entries, limit, after)


@router.delete("/corrections/{id}", status_code=204)
async def delete_correction(id: RowId, library: Teacher, db: Transaction) -> None:
    """Undo it: the link is again what the ranking says."""
    await undo_correction(library, db, id)


@router.put("/books/{book}/sections/{section}/hidden", status_code=204)
async def put_hidden(book: BookId, section: SectionId, library: Teacher, db: Transaction) -> None:
    """Hide the section, with all below it, from students: from links, search and the reader.

    A PDF does not always say which section a picture belongs to. Afterwards, see the book's `doubtful-pages`.
    """
    await hide_section(db, await library.section(library.managed_book(book), section))


@router.delete("/books/{book}/sections/{section}/hidden", status_code=204, responses=problems(409))
async def delete_hidden(book: BookId, section: SectionId, library: Teacher, db: Transaction) -> None:
    """Show it again. Sections below it that were hidden by themselves stay hidden."""
    await show_section(db, await library.section(library.managed_book(book), section))


@router.get("/books/{book}/doubtful-pages")
async def get_doubtful_pages(book: BookId, library: Teacher) -> Doubts:
    """The pages of a PDF, from 1, with a picture or note that may belong to a hidden section or to a visible one."""
    return await doubts_about(library, library.managed_book(book))


@router.get("/collections/{id}/hidden")
async def list_hidden(
    id: CollectionId, library: Teacher, db: Transaction, limit: PageSize = DEFAULT_PAGE_SIZE, after: AfterRow = None
) -> Page[TrackedSection]:
    """The sections that were hidden. One that has gone may live on, rewritten and visible, in the new edition."""
    sections = await hidden_sections(library, db, library.managed_collection(id).id)
    start = after or 0
    return Page(items=sections[start : start + limit], next=str(start + limit) if sections[start + limit :] else None)


@router.delete("/collections/{id}/hidden/gone", status_code=204)
async def delete_gone_hidden(id: CollectionId, library: Teacher, db: Transaction) -> None:
    """Forget the hidden sections that have gone. If one returns later, students see it."""
    await forget_gone_sections(library, db, library.managed_collection(id).id)
