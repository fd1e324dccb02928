"""The health of a collection's books."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from crossbook.health.relatedness import relatedness
from crossbook.health.types import BookHealth, ChapterHealth, Finding, Relatedness
from crossbook.linking.default.arrays import Floats, Positions, scale_columns
from crossbook.profiles.wording import SharedStems, Wording

RELATED = 0.2
"""Two books share a subject if this share of the sections of either has a link into the other that is not weak."""
_FEWEST_RELATED = 1 / 3
LEAST_COVERAGE = 0.1
_SUBJECT_WORDS = 100
_FEWEST_TOKENS, _ENOUGH_TOKENS = 50, 400
"""Between the two, a chapter is judged unless it is short for its book, as a preface or a list of authors is."""
_MOST_OF_A_BOOK = 0.8


@dataclass(frozen=True, slots=True)
class Documents:
    counts: sparse.csr_array
    """(document x word of the language)"""
    meaning: Floats
    """(document x dimension)"""


def assess(
    books: Sequence[Wording], linked: Mapping[tuple[int, int], int], glossary_languages: frozenset[str] | None
) -> list[BookHealth]:
    """`linked` counts, for two places in `books`, the sections of the first with a link into the second."""
    by_language = defaultdict(list)
    for number, book in enumerate(books):
        by_language[book.language].append(number)
    whole: dict[int, Relatedness] = {}
    chapters: defaultdict[int, list[ChapterHealth]] = defaultdict(list)
    for numbers in by_language.values():
        shelf = [books[number] for number in numbers]
        everything = [sparse.csr_array(np.ones((1, len(book.outline)), np.float32)) for book in shelf]
        whole.update(zip(numbers, _judge(shelf, everything), strict=False))
        positions = [chapters_of(book) for book in shelf]
        places = [(number, at) for number, found in zip(numbers, positions, strict=True) for at in found.tolist()]
        parts = [book.outline.within[found] for book, found in zip(shelf, positions, strict=True)]
        for (number, position), related in zip(places, _judge(shelf, parts), strict=False):
            chapters[number].append(ChapterHealth(position, related))

    def can_be_linked(a: Wording, b: Wording) -> bool:
        if glossary_languages is None:
            return a.with_model or a.language == b.language
        return a.with_model or {a.language, b.language} <= glossary_languages

    report = []
    for number, book in enumerate(books):
        others = [other for other in range(len(books)) if other != number and can_be_linked(book, books[other])]
        related = sum(
            any(linked.get((a, b), 0) >= RELATED * len(books[a].outline) for a, b in ((number, other), (other, number)))
            for other in others
        )
        coverage = None if glossary_languages is None else glossary_coverage(book)
        findings = list(_findings(book, related, len(others), coverage, glossary_languages))
        report.append(BookHealth(findings, whole.get(number), related, len(others), coverage, chapters[number]))
    return report


def glossary_coverage(book: Wording) -> float:
    """The share of the book's commonest terms that the glossary has."""
    uses = book.counts.sum(axis=0) * ~book.is_symbol
    commonest = np.argsort(-uses, kind="stable")[:_SUBJECT_WORDS]
    return round(float(book.is_concept[commonest].sum() / max(len(commonest), 1)), 3)


def chapters_of(book: Wording) -> Positions:
    """The top sections that are long enough. One that wraps nearly the whole book stands for those below it."""
    outline = book.outline
    lengths = outline.within @ outline.own_length
    wraps = (lengths > _MOST_OF_A_BOOK * outline.own_length.sum()) & (outline.end > outline.positions + 1)
    is_chapter = ((outline.depth == 0) | wraps[outline.parent]) & ~wraps
    shortest = np.clip(np.median(lengths[is_chapter]) / 2, _FEWEST_TOKENS, _ENOUGH_TOKENS)
    return outline.positions[is_chapter & (lengths >= shortest)]


def documents(books: Sequence[Wording], parts: Sequence[sparse.csr_array]) -> Documents:
    """`parts` has, for each book, a 1 for the sections that each of its documents holds."""
    stems = SharedStems(books)
    counts, meaning = [], []
    for book, held in zip(books, parts, strict=True):
        words = (~book.is_phrase & ~book.is_symbol).astype(np.float32)
        counts.append(scale_columns(held @ book.counts, words) @ stems.of(book))
        encoded = book.meaning if book.with_model else book.meaning[:, :0]
        meaning.append(scale_columns(held, np.sqrt(book.outline.own_length)) @ encoded.astype(np.float32))
    return Documents(sparse.vstack(counts, format="csr"), np.vstack(meaning))


def _judge(books: Sequence[Wording], parts: Sequence[sparse.csr_array]) -> list[Relatedness]:
    """Nothing for a single document."""
    found = documents(books, parts)
    return relatedness(found.counts, found.meaning) if len(found.meaning) > 1 else []


def _findings(
    book: Wording, related: int, compared: int, coverage: float | None, glossary_languages: frozenset[str] | None
) -> Iterator[Finding]:
    if related < _FEWEST_RELATED * compared:
        yield "off_topic"
    if glossary_languages is not None and book.language not in glossary_languages:
        yield "glossary_lacks_language"
    elif coverage is not None and coverage < LEAST_COVERAGE:
        yield "glossary_barely_covers"
