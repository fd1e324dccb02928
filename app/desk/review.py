"""Going through a book's links section by section."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Form, Query, Response

from app.books.strays import doubts_about
from app.corrections.changes import correct, undo_correction
from app.corrections.schemas import CorrectionRequest, GivenId
from app.corrections.tracking import place_of
from app.coverage.counterparts import published_books
from app.db.catalog import BookEntry
from app.db.tables import CorrectionKind
from app.desk.navigation import SECTIONS_PER_PAGE, Back, Start
from app.fields import RowId
from app.library import Library, Place
from app.links.finding import Found, find_links
from app.links.schemas import LinksQuery
from app.pages.rendering import render
from app.pages.routing import page_router
from app.pages.visitor import Visit, Visitor
from app.reader.content import content_of
from app.service import Transaction

router = page_router("/desk", staff=True)

_LINKS_PER_GROUP = 10


@dataclass(frozen=True, slots=True)
class Review:
    """A section's links into one language."""

    shown: list[Found]
    in_drafts: list[Found]
    """Shown once their book is published."""
    withheld: list[Found]
    """Corrections that students do not see: rejections, and links into hidden sections."""
    candidates: list[Found]


@router.get("/books/{id}/sections/{section}")
async def show_review(id: str, section: str, visit: Visitor) -> Response:
    library = visit.library
    source = await library.section(library.managed_book(id), section)
    languages, language = _languages(visit, source.book)
    return render(
        visit,
        "desk/review.html",
        collection=library.collection(source.book.collection_id),
        source=source,
        step=SECTIONS_PER_PAGE,
        content=await content_of(visit, source, as_text=False),
        doubts=await doubts_about(library, source.book),
        languages=languages,
        language=language,
        review=await _review(library, source, language) if language else None,
        correction_ids={
            (entry.target_book_id, entry.target_identity): entry.id
            for entry in library.catalog.corrections_of(source.book, source.card.identity)
        },
    )


@router.get("/books/{id}/sections/{section}/add")
async def show_choices(
    id: str,
    section: str,
    visit: Visitor,
    target: str = "",
    q: Annotated[str, Query(max_length=200)] = "",
    start: Start = 0,
) -> Response:
    library = visit.library
    source = await library.section(library.managed_book(id), section)
    _, language = _languages(visit, source.book)
    books = _other_books(library, source.book)
    chosen = max(books, key=lambda book: (book.id == target, book.language == language), default=None)
    words = q.casefold().split()
    cards = [
        place.card
        for place in (await library.as_student().contents(chosen) if chosen else [])
        if all(word in f"{place.card.id} {place.card.title}".casefold() for word in words)
    ]
    return render(
        visit,
        "desk/add.html",
        collection=library.collection(source.book.collection_id),
        source=source,
        books=books,
        chosen=chosen,
        cards=cards,
        q=q,
        start=start,
        step=SECTIONS_PER_PAGE,
    )


@router.post("/books/{id}/sections/{section}/corrections")
async def make_correction(
    id: GivenId,
    section: GivenId,
    visit: Visitor,
    db: Transaction,
    kind: Annotated[CorrectionKind, Form()],
    target: Annotated[GivenId, Form()],
    target_section: Annotated[GivenId, Form()],
    back: Back,
) -> Response:
    request = CorrectionRequest(kind=kind, book=id, section=section, target=target, target_section=target_section)
    await correct(visit.library, db, request)
    return back


@router.post("/corrections/{id}/delete")
async def take_back_correction(id: RowId, visit: Visitor, db: Transaction, back: Back) -> Response:
    await undo_correction(visit.library, db, id)
    return back


def _other_books(library: Library, book: BookEntry) -> list[BookEntry]:
    return [other for other in published_books(library, book.collection_id) if other is not book]


def _languages(visit: Visit, book: BookEntry) -> tuple[list[str], str | None]:
    """Those that the book links to, its own last, and the one to look at."""
    codes = {other.language for other in _other_books(visit.library, book) if other.language}
    languages = sorted(codes, key=lambda code: (code == book.language, code))
    return languages, visit.language if visit.language in codes else next(iter(languages), None)


async def _review(library: Library, source: Place, language: str) -> Review:
    listed: set[tuple[str, int]] = set()

    def unlisted(links: list[Found]) -> list[Found]:
        new = [link for link in links if (link.book.id, link.card.position) not in listed]
        listed.update((link.book.id, link.card.position) for link in new)
        return new

    corrections = library.catalog.corrections_of(source.book, source.card.identity)

    async def ranking(*, all: bool, preview: bool) -> list[Found]:
        limit = min(_LINKS_PER_GROUP * (1 + all) + len(corrections), 100)
        query = LinksQuery(lang=language, book=None, limit=limit, all=all, preview=preview)
        return [link for link in (await find_links(library, source, query)).links if not link.card.hidden]

    shown = unlisted(await ranking(all=False, preview=False))
    in_drafts = unlisted([link for link in await ranking(all=False, preview=True) if link.book.draft])
    corrected = [
        Found(place.book, place.card, 0, False, [], correction=entry.kind)
        for entry in corrections
        if (place := await place_of(library, entry.collection_id, entry.target_book_id, entry.target_identity))
        and place.book.language == language
    ]
    withheld = unlisted(corrected)
    return Review(shown, in_drafts, withheld, unlisted(await ranking(all=True, preview=True))[:_LINKS_PER_GROUP])
