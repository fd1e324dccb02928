"""The search page, the list of concepts and the page of one concept."""

from collections.abc import Iterator
from itertools import groupby
from typing import Annotated

from fastapi import Query, Response

from app.library import Library
from app.pages.rendering import render
from app.pages.routing import page_router
from app.pages.visitor import Visitor
from app.paging import AfterRow
from app.search.concepts import describe_concept, list_concepts
from app.search.finding import search
from app.search.schemas import MAX_CONCEPTS, MAX_QUERY_CHARACTERS, MAX_RESULTS, Result, SearchQuery
from crossbook.languages import code_of_tag
from crossbook.search.concepts import Match

router = page_router()

ALL_LANGUAGES = "*"
_FIRST_RESULTS = 10
_CONCEPTS_PER_PAGE = 150
_DOUBTFUL = 0.5


@router.get("/search")
async def show_search(
    visit: Visitor,
    q: str = "",
    collection: str = "",
    wanted: Annotated[str, Query(alias="in")] = "",
    concept: Annotated[list[str] | None, Query(max_length=MAX_CONCEPTS)] = None,
    match: Match = "all",
    widen: bool = False,
    more: bool = False,
) -> Response:
    """Without `in`, results are in the student's language if any book is."""
    library = visit.library.as_student()
    collections = [entry for entry in library.collections() if library.books(entry.id)]
    collection = collection or (collections[0].id if len(collections) == 1 else "")
    languages = _languages(library, collection)
    language = code_of_tag(wanted) if wanted else visit.language if visit.language in languages else None
    query = SearchQuery(
        q=q.strip()[:MAX_QUERY_CHARACTERS],
        collection=collection,
        lang=[language] if language else [],
        concept=list(dict.fromkeys(concept or [])),
        match=match,
        widen=widen,
        limit=MAX_RESULTS if more else _FIRST_RESULTS,
    )
    found = await search(library, query, visit.language or visit.interface) if query.q or query.concept else None
    return render(
        visit,
        "search/search.html",
        collection=library.collection(collection) if collection else None,
        collections=collections,
        languages=languages,
        language=language,
        all_languages=ALL_LANGUAGES,
        query=query,
        found=found,
        is_doubtful=bool(found and found.results and found.results[0].score < _DOUBTFUL),
        has_more=bool(found and not more and len(found.results) == _FIRST_RESULTS),
        marked=_marked,
    )


@router.get("/concepts")
async def show_concepts(
    visit: Visitor, collection: str, q: Annotated[str, Query(max_length=300)] = "", after: AfterRow = None
) -> Response:
    """Those that the books name, unless the student looks for a term."""
    language = visit.language or visit.interface
    page = await list_concepts(visit.library, collection, q, language, not q.strip(), _CONCEPTS_PER_PAGE, after or 0)
    entry = visit.library.collection(collection)
    languages = _languages(visit.library.as_student(), collection)
    return render(visit, "search/concepts.html", collection=entry, page=page, q=q, after=after, languages=languages)


@router.get("/concept")
async def show_concept(visit: Visitor, collection: str, id: str) -> Response:
    concept = await describe_concept(visit.library, collection, id, visit.language or visit.interface)
    by_language = [(code, list(some)) for code, some in groupby(concept.explanations, lambda result: result.language)]
    entry = visit.library.collection(collection)
    return render(
        visit, "search/concept.html", collection=entry, concept=concept, by_language=by_language, marked=_marked
    )


def _languages(library: Library, collection_id: str) -> list[str]:
    return sorted({book.language for book in library.books(collection_id) if book.language})


def _marked(result: Result) -> Iterator[tuple[str, bool]]:
    """The excerpt in runs, each with whether it matched. The words of a phrase are one run."""
    text, done = result.excerpt, 0
    for start, end in result.highlights:
        if start > done:
            yield text[done:start], done > 0 and text[done:start] in " -"
        yield text[max(start, done) : end], True
        done = end
    yield text[done:], False
