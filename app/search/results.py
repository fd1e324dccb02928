"""Hits into results, with their titles and the places that matched."""

from collections.abc import Sequence

from app.books.strays import loose_texts
from app.library import Library
from app.search.schemas import ConceptName, DescribedConcept, Result
from app.search.searchers import searchers_of
from crossbook.search.excerpts import CHARACTERS_WEIGHED, matching_excerpt
from crossbook.search.searcher import Hit
from crossbook.translation.termbase import Termbase

_CHARACTERS_SKIMMED = 2_000_000
"""Of all the longer sections of one answer together, to find the stretch that is weighed."""
_TEXTS = """
SELECT edition_id, position, left(text, greatest(
    skimmed / greatest(count(*) FILTER (WHERE octet_length(text) > weighed) OVER (), 1), weighed
)::int)
FROM unnest(%s::int[], %s::int[]) AS asked(edition_id, position) JOIN sections USING (edition_id, position),
     (VALUES (%s::int, %s::int)) AS characters(skimmed, weighed)
"""


async def results_of(library: Library, hits: Sequence[Hit]) -> list[Result]:
    if not hits:
        return []
    books = [library.book(hit.book) for hit in hits]
    cards = [
        (await library.service.outlines.of(book)).cards[hit.position] for book, hit in zip(books, hits, strict=True)
    ]
    places = [(book.edition_id, hit.quoted_position) for book, hit in zip(books, hits, strict=True)]
    editions, positions = map(list, zip(*set(places), strict=True))
    rows = await library.service.search_reader.rows(
        _TEXTS, editions, positions, _CHARACTERS_SKIMMED, CHARACTERS_WEIGHED
    )
    loose = {book.edition_id: await loose_texts(library.as_student(), book) for book in set(books)}
    texts: dict[tuple[int | None, int], str] = {
        (edition, position): loose[edition].after(text, position) for edition, position, text in rows
    }
    excerpts = await searchers_of(library.service).pool.run(
        lambda: [
            matching_excerpt(texts.get(place, ""), hit.stems, hit.shelf.analyzer, hit.shelf.designators)
            for place, hit in zip(places, hits, strict=True)
        ]
    )
    return [
        Result(
            book=book.id,
            section=card.id,
            title=card.title,
            excerpt=excerpt.text,
            score=round(hit.score, 3),
            highlights=excerpt.highlights,
            collection=book.collection_id,
            book_title=book.title,
            language=hit.shelf.language,
            path=card.path,
            url=card.url or book.url,
            pages=card.pages,
        )
        for hit, book, card, excerpt in zip(hits, books, cards, excerpts, strict=True)
    ]


def name_of(termbase: Termbase, concept: int, collection_id: str, *languages: str | None) -> ConceptName:
    label, language = termbase.label(concept, *languages)
    return ConceptName(id=termbase.concepts[concept].id, collection=collection_id, label=label, language=language)


def description_of(termbase: Termbase, concept: int, collection_id: str, *languages: str | None) -> DescribedConcept:
    name = name_of(termbase, concept, collection_id, *languages)
    terms = {language: termbase.terms(concept, language) for language in termbase.concepts[concept].terms}
    return DescribedConcept(terms=terms, **dict(name))
