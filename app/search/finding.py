"""A search, over one collection or several."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from starlette.exceptions import HTTPException

from app.db.catalog import CollectionEntry
from app.library import Library
from app.search.concepts import concept_number
from app.search.results import description_of, name_of, results_of
from app.search.schemas import (
    QueryConcept,
    SearchQuery,
    SearchResults,
    SharedConcept,
    Status,
    TranslatedChunk,
    Translation,
)
from app.search.searchers import pending_books, searchers_of
from crossbook.search.concepts import Selection, shared_concepts
from crossbook.search.searcher import Found, Hit, Searcher
from crossbook.search.wording import as_translation
from crossbook.translation.termbase import Termbase

MAX_COLLECTIONS = 25


@dataclass(frozen=True, slots=True)
class _Part:
    """What one collection gave."""

    collection: str
    termbase: Termbase
    selection: Selection
    found: Found


async def search(library: Library, query: SearchQuery, label_language: str | None = None) -> SearchResults:
    """Always as a student. Concepts are labelled in the query's language, else in `label_language` or a wanted one."""
    if not query.q and not query.concept:
        raise HTTPException(422, "There is nothing to search for. Give q, or concept.")
    library = library.as_student()
    searchers = searchers_of(library.service)
    parts, pending, model_differs = [], [], False
    with searchers.pool.admission():
        for collection in _collections(library, query):
            loaded = await searchers.of(library, collection)
            pending += pending_books(library, collection, loaded, query.lang)
            model_differs |= loaded.model_differs
            parts.append(await searchers.pool.run(partial(_search, loaded.searcher, collection.id, query)))
        hits = sorted((hit for part in parts for hit in part.found.hits), key=lambda hit: -hit.score)[: query.limit]
        results = await results_of(library, hits)
        parts = [part for part in parts if any(hit in hits for hit in part.found.hits)] or parts
        parts.sort(key=lambda part: -max((hit.score for hit in part.found.hits), default=0))
        understood = parts[0].found.query if parts else None
        languages = (understood.language if understood else None, label_language, *query.lang)
        shared = await searchers.pool.run(lambda: [one for part in parts[:1] for one in _shared(part, hits, languages)])
    has_books = any(not query.lang or book.language in query.lang for book in library.books(query.collection))
    status: Status = "found" if results else "pending" if pending else "no_match" if has_books else "no_books"
    return SearchResults(
        status=status,
        query=understood.text if understood else query.q,
        query_language=understood.language if understood else None,
        results=results,
        concepts=[concept for part in parts for concept in _concepts(part, languages)],
        shared_concepts=shared,
        translations=[translation for part in parts for translation in _translations(part)],
        pending_books=pending,
        model_differs=model_differs,
    )


def _collections(library: Library, query: SearchQuery) -> list[CollectionEntry]:
    if query.collection:
        return [library.collection(query.collection)]
    collections = [
        collection
        for collection in library.collections()
        if any(not query.lang or book.language in (None, *query.lang) for book in library.books(collection.id))
    ]
    if query.concept and len(collections) != 1:
        raise HTTPException(422, "A concept belongs to one collection. Give collection too.")
    if len(collections) > MAX_COLLECTIONS:
        raise HTTPException(422, f"More than {MAX_COLLECTIONS} collections cannot be searched at once. Choose one.")
    return collections


def _search(searcher: Searcher, collection_id: str, query: SearchQuery) -> _Part:
    concepts = tuple(concept_number(searcher.termbase, collection_id, id) for id in dict.fromkeys(query.concept))
    selection = Selection(concepts, query.match, query.widen)
    languages = query.lang or [shelf.language for shelf in searcher.shelves]
    if query.q:
        found = searcher.search(searcher.read(query.q, query.query_lang), languages, query.limit, selection)
    else:
        found = searcher.search_concepts(selection, languages, query.limit)
    return _Part(collection_id, searcher.termbase, selection, found)


def _matched_terms(part: _Part) -> dict[int, tuple[str | None, bool]]:
    """For each concept of the search, the words that name it and whether they are ambiguous."""
    query = part.found.query
    named: dict[int, tuple[str | None, bool]] = {}
    if query:
        for term in query.terms:
            for concept in term.concepts:
                named.setdefault(concept, (query.text[term.start : term.end], len(term.concepts) > 1))
    return named | {concept: (None, False) for concept in part.selection.concepts if concept not in named}


def _concepts(part: _Part, languages: tuple[str | None, ...]) -> Iterator[QueryConcept]:
    for concept, (matched, ambiguous) in _matched_terms(part).items():
        described = description_of(part.termbase, concept, part.collection, *languages)
        chosen = concept in part.selection.concepts
        yield QueryConcept(matched=matched, ambiguous=ambiguous, chosen=chosen, **dict(described))


def _shared(part: _Part, shown: list[Hit], languages: tuple[str | None, ...]) -> Iterator[SharedConcept]:
    places = [(hit.shelf, hit.section) for hit in shown if hit in part.found.hits]
    for concept, count in shared_concepts(places, _matched_terms(part)):
        yield SharedConcept(results=count, **dict(name_of(part.termbase, concept, part.collection, *languages)))


def _translations(part: _Part) -> Iterator[Translation]:
    query = part.found.query
    for language, chunks in part.found.translations.items():
        if query and any(chunk.origin for chunk in chunks):
            shown = [
                TranslatedChunk(source=query.text[chunk.start : chunk.end], target=chunk.target, origin=chunk.origin)
                for chunk in chunks
            ]
            text = as_translation(query, chunks)
            yield Translation(collection=part.collection, language=language, text=text, chunks=shown)
