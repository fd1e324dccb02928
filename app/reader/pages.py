from fastapi import Response

from app.pages.rendering import render, templates
from app.pages.routing import page_router
from app.pages.visitor import PanelVisitor, Visitor
from app.profiles.finding import find_profile
from app.reader.content import content_of
from app.reader.contents import printed_numbers, surroundings_of, tree_of
from app.reader.granting import keep_to_section
from app.reader.matches import Picked, confidence_level, languages_of, pane_of
from app.terms.marking import with_terms

router = page_router()
templates.filters["confidence_level"] = confidence_level


@router.get("/")
async def show_library(visit: Visitor) -> Response:
    library, granted = visit.library, visit.grant and visit.grant.collection
    collections = [library.collection(granted)] if granted else library.collections()
    shelves = [(collection, books) for collection in collections if (books := library.books(collection.id))]
    shelves.sort(key=lambda shelf: shelf[0].title.casefold())
    counts = {book.id: await library.section_count(book) for _, books in shelves for book in books}
    languages = languages_of(visit, granted or None)
    return render(visit, "reader/library.html", shelves=shelves, counts=counts, languages=languages)


@router.get("/read/{book}")
async def show_book(book: str, visit: Visitor) -> Response:
    entry = visit.library.book(book)
    cards = [place.card for place in await visit.library.contents(entry)]
    return render(
        visit,
        "reader/book.html",
        collection=visit.library.collection(entry.collection_id),
        languages=languages_of(visit, entry.collection_id),
        book=entry,
        contents=tree_of(cards),
        numbers=printed_numbers(cards),
    )


@router.get("/read/{book}/{section}")
async def show_section(book: str, section: str, choice: Picked, visit: Visitor) -> Response:
    library = visit.library
    entry = library.book(book)
    if entry.analysis_id is None or entry.language is None:
        return await show_book(book, visit)
    source = await library.section(entry, section)
    content, terms = await with_terms(visit, await content_of(visit, source, as_text=choice.text))
    # Not the request's transaction, which would keep its connection while PDF pages are drawn.
    async with library.service.sessions.begin() as db:
        profile = await find_profile(db, library, source, visit.language or entry.language)
    return render(
        visit,
        "reader/read.html",
        collection=library.collection(entry.collection_id),
        languages=languages_of(visit, entry.collection_id),
        content=content,
        terms=terms,
        profile=profile,
        around=surroundings_of(library, source, content.parts[-1].card),
        pane=await pane_of(visit, source, choice, open_best=True),
    )


@router.get("/embed/{book}/{section}")
async def show_panel(book: str, section: str, choice: Picked, visit: PanelVisitor) -> Response:
    keep_to_section(visit, book, section)
    library = visit.library = visit.library.as_student()
    entry = library.book(book)
    pane = None
    if entry.analysis_id is not None:
        pane = await pane_of(visit, await library.section(entry, section), choice, open_best=False)
    return render(
        visit,
        "reader/panel.html",
        collection=library.collection(entry.collection_id),
        languages=languages_of(visit, entry.collection_id),
        pane=pane,
    )
