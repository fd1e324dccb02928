"""Hits into results, with their titles and the places that matched."""

from collections.abc import Sequence

from sqlalchemy import Integer, func, select, tuple_

from app.books.strays import loose_texts
from app.db.tables import SectionRow
from app.library import Library
from app.search.schemas import ConceptName, DescribedConcept, Result
from app.search.searchers import searchers_of
from crossbook.search.excerpts import CHARACTERS_WEIGHED, matching_excerpt
from crossbook.search.searcher import Hit
from crossbook.translation.termbase import Termbase

_CHARACTERS_SKIMMED = 2_000_000
"""Of all the longer sections of one answer together, to find the stretch that is weighed."""


async def results_of(library: Library, hits: Sequence[Hit]) -> list[Result]:
    if not hits:
        return []
    books = [library.book(hit.book) for hit in hits]
    cards = [
        (await library.service.outlines.of(book)).cards[hit.position] for book, hit in zip(books, hits, strict=True)
    ]
    places = [(book.edition_id, hit.quoted_position) for book, hit in zip(books, hits, strict=True)]
    key = SectionRow.edition_id, SectionRow.position
    long_ones = func.count().filter(func.octet_length(SectionRow.text) > CHARACTERS_WEIGHED).over()
    share = func.greatest(_CHARACTERS_SKIMMED // func.greatest(long_ones, 1, type_=Integer), CHARACTERS_WEIGHED)
    async with library.service.sessions() as db:
        rows = await db.execute(
            select(*key, func.left(SectionRow.text, share.cast(Integer))).where(tuple_(*key).in_(places))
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
