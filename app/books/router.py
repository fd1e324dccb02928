from dataclasses import replace
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, File, Form, Path, Query, UploadFile
from sqlalchemy import select

from app.access import Anyone, Teacher, admin_router
from app.books.changes import remove_book, set_draft, upload_book
from app.books.schemas import BookChange, BookDetail, BookSummary, SectionDetail, section_trees
from app.books.strays import loose_texts
from app.db.tables import EditionRow, SectionRow
from app.fields import BookId, Language, NewId, SectionId, Title
from app.jobs.queueing import MAX_UPLOAD_BYTES
from app.jobs.schemas import Job
from app.paging import DEFAULT_PAGE_SIZE, After, Page, PageSize, page_of
from app.problems import problems
from app.service import Transaction

router = APIRouter(prefix="/v1/books", tags=["Library"])
admin = admin_router("Books")


@router.get("", responses=problems(404))
async def list_books(
    library: Anyone,
    collection: Annotated[str | None, Query(description="Only this collection's.")] = None,
    lang: Annotated[Language | None, Query(description="Only those in this language.")] = None,
    limit: PageSize = DEFAULT_PAGE_SIZE,
    after: After = None,
) -> Page[BookSummary]:
    """The books of the public collections and of the key's."""
    books = (book for book in library.books(collection) if book.id > (after or "") and lang in (None, book.language))
    summaries = [await BookSummary.of(library, book) for book in islice(books, limit + 1)]
    return page_of(summaries, limit, lambda book: book.id)


@router.get("/{book}")
async def get_book(book: BookId, library: Anyone) -> BookDetail:
    """A book with its table of contents, which has the section ids that the other endpoints take."""
    entry = library.book(book)
    cards = [place.card for place in await library.contents(entry)]
    return BookDetail(sections=section_trees(cards), **dict(await BookSummary.of(library, entry)))


@router.get("/{book}/sections/{section}")
async def get_section(book: BookId, section: SectionId, library: Anyone, db: Transaction) -> SectionDetail:
    """A section's own text, and the titles below it."""
    place = await library.section(library.book(book), section)
    card = place.card
    below = [other for other in place.outline.cards[card.position : card.end] if library.shows(place.book, other)]
    first_page, last_page = card.pages or (0, 0)
    columns = (SectionRow.text, SectionRow.html, EditionRow.page_labels[first_page], EditionRow.page_labels[last_page])
    content = select(*columns).join_from(SectionRow, EditionRow)
    found = await db.execute(
        content.where(EditionRow.id == place.book.edition_id, SectionRow.position == card.position)
    )
    text, html, first_label, last_label = found.one()
    return SectionDetail(
        book=place.book.id,
        language=place.book.language,
        path=card.path,
        text=(await loose_texts(library, place.book)).after(text, card.position),
        html=html,
        page_labels=(first_label, last_label) if first_label and last_label else None,
        **dict(section_trees(below)[0]),
    )


@admin.put("/books/{id}", status_code=202, max_body_size=MAX_UPLOAD_BYTES, responses=problems(409))
async def put_book(
    id: Annotated[NewId, Path(description="Unique across the service.", examples=["intro-stats"])],
    library: Teacher,
    db: Transaction,
    file: Annotated[UploadFile, File(description="PDF, EPUB, Word, Markdown, LaTeX, Book JSON, a zip and more.")],
    collection: Annotated[str, Form(examples=["statistics"])],
    # Swagger UI would otherwise fill the optional fields with the word "string".
    language: Annotated[Language | None, Form(description="Omitted: told from the text.", examples=[""])] = None,
    title: Annotated[Title | None, Form(description="Omitted: taken from the file.", examples=[""])] = None,
    draft: Annotated[bool | None, Form(description="Keep it from students. Omitted: no change.", examples=[""])] = None,
) -> Job:
    """Add a book, or a new edition of it. The old edition and its links stay until the new ones are complete."""
    collection_id = library.managed_collection(collection).id
    return await upload_book(db, collection_id, id, file, language=language, title=title, draft=draft)


@admin.patch("/books/{id}")
async def change_book(id: BookId, change: BookChange, library: Teacher, db: Transaction) -> BookSummary:
    """Show a draft to students, or take a book back."""
    book = library.managed_book(id)
    await set_draft(db, book, change.draft)
    return await BookSummary.of(library, replace(book, draft=change.draft))


@admin.delete("/books/{id}", status_code=204)
async def delete_book(id: BookId, library: Teacher, db: Transaction) -> None:
    """The book and all links to it are gone at once."""
    await remove_book(db, library.managed_book(id))
