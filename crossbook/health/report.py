"""The health of a collection's books."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.health.relatedness import relatedness
from crossbook.health.types import BookHealth, ChapterHealth, Finding, Relatedness
from crossbook.linking.default.arrays import Positions, scale_columns, sparse_unit
from crossbook.profiles.wording import SharedStems, Wording

_LINKED_SHARE = 0.2
_WORD_COSINE = 0.4
_FEWEST_RELATED = 1 / 3
_LEAST_COVERAGE = 0.1
_SUBJECT_WORDS = 100
_FEWEST_TOKENS, _ENOUGH_TOKENS = 50, 300
"""Between the two, a chapter is judged unless it is short for its book, as a list of authors is."""
_MOST_OF_A_BOOK = 0.8

Linked = Mapping[tuple[int, int], int]
"""For two places in a list of books, the sections of the first that have a link into the second that is not weak."""


def assess(books: Sequence[Wording], linked: Linked, glossary_languages: frozenset[str] | None) -> list[BookHealth]:
    by_language = defaultdict(list)
    for number, book in enumerate(books):
        by_language[book.language].append(number)
    report = {}
    for numbers in by_language.values():
        shelf = [books[number] for number in numbers]
        words = _word_counts(shelf, [sparse.csr_array(np.ones((1, len(book.outline)), np.float32)) for book in shelf])
        # Without a model, links are ranked well but join books of any subject, so the words must tell.
        kinship = list(_kin_by_links(books, linked, numbers) if shelf[0].with_model else _kin_by_words(words))
        on_topic = np.array([not _is_off_topic(kin) for kin in kinship])
        wholes: Sequence[Relatedness | None] = relatedness(words, on_topic) if len(shelf) > 1 else [None]
        for number, whole, kin, chapters in zip(numbers, wholes, kinship, _rank_chapters(shelf, on_topic), strict=True):
            coverage = None if glossary_languages is None else glossary_coverage(books[number])
            findings = list(_findings(books[number], kin, coverage, glossary_languages))
            if len(books) > 1 and not len(kin):
                findings.insert(0, "not_checked")
            report[number] = BookHealth(findings, whole, int(kin.sum()), len(kin), coverage, chapters)
    return [report[number] for number in range(len(books))]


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
    return np.flatnonzero(is_chapter & (lengths >= shortest)).astype(np.int32)


def _rank_chapters(shelf: Sequence[Wording], on_topic: NDArray[np.bool_]) -> list[list[ChapterHealth]]:
    """Among all chapters of the language, for each book."""
    positions = [chapters_of(book) for book in shelf]
    words = _word_counts(shelf, [book.outline.within[found] for book, found in zip(shelf, positions, strict=True)])
    if words.shape[0] < 2:
        return [[] for _ in shelf]
    measured = iter(relatedness(words, np.repeat(on_topic, list(map(len, positions)))))
    return [[ChapterHealth(position, next(measured)) for position in found.tolist()] for found in positions]


def _word_counts(shelf: Sequence[Wording], parts: Sequence[sparse.csr_array]) -> sparse.csr_array:
    """`parts` has, for each book, a 1 for the sections that each of its documents holds. (document x word)"""
    stems = SharedStems(shelf)
    counts = [
        scale_columns(held @ book.counts, (~book.is_phrase & ~book.is_symbol).astype(np.float32)) @ stems.of(book)
        for book, held in zip(shelf, parts, strict=True)
    ]
    return sparse.vstack(counts, format="csr")


def _kin_by_links(books: Sequence[Wording], linked: Linked, numbers: list[int]) -> Iterator[NDArray[np.bool_]]:
    """For each of these books, whether each other book shares its subject. A small one may lie within a large one."""

    def covered(a: int, b: int) -> bool:
        return linked.get((a, b), 0) >= _LINKED_SHARE * len(books[a].outline)

    for a in numbers:
        yield np.array([covered(a, b) or covered(b, a) for b in range(len(books)) if b != a], bool)


def _kin_by_words(words: sparse.csr_array) -> Iterator[NDArray[np.bool_]]:
    """The same within one language."""
    directions = sparse_unit(words)
    for number, cosines in enumerate((directions @ directions.T).toarray()):
        yield np.delete(cosines, number) >= _WORD_COSINE


def _is_off_topic(kin: NDArray[np.bool_]) -> bool:
    return bool(kin.sum() < _FEWEST_RELATED * len(kin))


def _findings(
    book: Wording, kin: NDArray[np.bool_], coverage: float | None, glossary_languages: frozenset[str] | None
) -> Iterator[Finding]:
    if _is_off_topic(kin):
        yield "off_topic"
    if glossary_languages is not None and book.language not in glossary_languages:
        yield "glossary_lacks_language"
    elif coverage is not None and coverage < _LEAST_COVERAGE:
        yield "glossary_barely_covers"
