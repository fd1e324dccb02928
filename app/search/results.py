"""Hits into results, with their titles and the places that matched."""

import re
from collections.abc import Sequence

from sqlalchemy import Integer, func, select, tuple_

from app.books.strays import loose_texts
from app.db.tables import SectionRow
from app.library import Library
from app.search.schemas import ConceptName, DescribedConcept, Result
from app.search.searchers import searchers_of
from crossbook.search.excerpts import matching_excerpt
from crossbook.search.searcher import Hit
from crossbook.translation.termbase import Termbase

_CHARACTERS_WEIGHED = 40_000
"""Of one section, sentence by sentence for its excerpt."""
_CHARACTERS_SKIMMED = 2_000_000
"""Of all the longer sections of one answer together, to find the stretch that is weighed."""
_PIECE = re.compile(r"\S(?:.{0,600}(?:[.!?]\s|[。！？]|\n\n|\Z)|.{0,600}\s|.{0,600})", re.DOTALL)
_NUMBER = re.compile(r"\d+")


async def results_of(library: Library, hits: Sequence[Hit]) -> list[Result]:
    if not hits:
        return []
    books = [library.book(hit.book) for hit in hits]
    cards = [
        (await library.service.outlines.of(book)).cards[hit.position] for book, hit in zip(books, hits, strict=True)
    ]
    places = [(book.edition_id, hit.quoted_position) for book, hit in zip(books, hits, strict=True)]
    key = SectionRow.edition_id, SectionRow.position
    long_ones = func.count().filter(func.octet_length(SectionRow.text) > _CHARACTERS_WEIGHED).over()
    share = func.greatest(_CHARACTERS_SKIMMED // func.greatest(long_ones, 1, type_=Integer), _CHARACTERS_WEIGHED)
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
            matching_excerpt(_best_stretch(texts.get(place, ""), hit), hit.stems, hit.shelf.analyzer)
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


def _best_stretch(text: str, hit: Hit) -> str:
    """Of a text too long to weigh, from the first few sentences that have the most of the hit's words."""
    if len(text) <= _CHARACTERS_WEIGHED:
        return text
    analyzer = hit.shelf.analyzer

    def worth(piece: re.Match[str]) -> float:
        words = analyzer.words(piece[0].replace("$", " "))  # Cut inside a formula, its prose would pass for one.
        stems = {*map(analyzer.stem, words), *_NUMBER.findall(piece[0])}
        return sum(weight for stem, weight in hit.stems.items() if stem in stems)

    best = max(_PIECE.finditer(text), key=worth, default=None)
    start = best.start() if best and worth(best) else 0
    # A piece may start inside a formula, which a paragraph does not.
    paragraph = text.rfind("\n\n", max(start - _CHARACTERS_WEIGHED // 2, 0), start)
    start = start if paragraph < 0 else paragraph + 2
    return text[start : start + _CHARACTERS_WEIGHED]


def name_of(termbase: Termbase, concept: int, collection_id: str, *languages: str | None) -> ConceptName:
    label, language = termbase.label(concept, *languages)
    return ConceptName(id=termbase.concepts[concept].id, collection=collection_id, label=label, language=language)


def description_of(termbase: Termbase, concept: int, collection_id: str, *languages: str | None) -> DescribedConcept:
    name = name_of(termbase, concept, collection_id, *languages)
    terms = {language: termbase.terms(concept, language) for language in termbase.concepts[concept].terms}
    return DescribedConcept(terms=terms, **dict(name))
