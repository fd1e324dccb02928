"""A query, cut into the pieces that are looked for, and encoded."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import pairwise
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np
from cachetools import LRUCache

from crossbook.linking.default.arrays import Floats
from crossbook.search.years import with_years
from crossbook.text.analysis import analyzer_for
from crossbook.text.designators import NO_PAIRS, Pairs
from crossbook.translation.termbase import Termbase, TermMatch

if TYPE_CHECKING:
    from crossbook.encoder.encoder import Encoder

_MOST_WORDS = 48
_MOST_WORDS_FOR_PAIRS = 12
"""In a longer query the passages say more than pairs of words do, at a fraction of the cost."""
_MOST_TOKENS = 256
_REMEMBERED_PIECES = 10_000


@dataclass(frozen=True, slots=True)
class Piece:
    """A word, or two that may be one term."""

    text: str
    start: int
    end: int

    @property
    def is_symbol(self) -> bool:
        """A year, or the t of "t test": it has no translation. A Chinese character is a word."""
        return self.text.isdigit() or (len(self.text) == 1 and self.text.lower() != self.text.upper())


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    language: str | None
    words: list[Piece]
    pairs: list[Piece]
    terms: list[TermMatch]
    vector: Floats | None
    """None without a model, as is the next."""
    piece_vectors: Floats | None
    """Of the words and then the pairs. (piece x dimension)"""
    phrases: tuple[Piece, ...] = ()
    """The pairs that the books in the query's language use as one term."""

    def meaning(self, chosen: Collection[int]) -> "Query":
        """An ambiguous term keeps only its chosen concepts, if it has any."""
        senses = (tuple(filter(chosen.__contains__, term.concepts)) or term.concepts for term in self.terms)
        return replace(
            self, terms=[replace(term, concepts=kept) for term, kept in zip(self.terms, senses, strict=True)]
        )


class QueryEncoder:
    """Remembers vectors: students' queries share words, and one query may go to many collections. Thread-safe."""

    def __init__(self, encoder: "Encoder") -> None:
        self._encoder = encoder
        self._known: LRUCache[str, Floats] = LRUCache(_REMEMBERED_PIECES)
        self._lock = Lock()

    def encode(self, text: str, pieces: list[str]) -> Floats:
        """The text and then its pieces."""
        with self._lock:
            vectors = {piece: self._known[piece] for piece in (text, *pieces) if piece in self._known}
        if missing := [piece for piece in dict.fromkeys([text, *pieces]) if piece not in vectors]:
            vectors.update(zip(missing, map(np.copy, self._encoder.encode(missing, _MOST_TOKENS)), strict=True))
            with self._lock:
                self._known.update(vectors)
        return np.array([vectors[piece] for piece in (text, *pieces)])


def read_query(
    text: str, language: str | None, termbase: Termbase, encoder: QueryEncoder | None, designators: Pairs = NO_PAIRS
) -> Query:
    analyzer = analyzer_for(language or "und")
    every = analyzer.tokens(text, designators)
    # The 2 of "type 2" and the A of "vitamin A" mean nothing without their word.
    tokens = with_years([token for token in every if analyzer.is_word(token.spelling)], text)
    neighbours = [*pairwise(tokens), *(pair for pair in pairwise(every) if (pair[0].stem, pair[1].stem) in designators)]
    first_of_stem = {token.stem: token for token in reversed(tokens)}
    distinct = [token for token in tokens if first_of_stem[token.stem] is token]
    longest = sorted(distinct, key=lambda token: -len(token.spelling))[:_MOST_WORDS]
    words = [Piece(token.spelling, token.start, token.end) for token in sorted(longest, key=lambda token: token.start)]
    pairs = [
        Piece(text[one.start : other.end], one.start, other.end)
        for one, other in dict.fromkeys(neighbours if len(tokens) <= _MOST_WORDS_FOR_PAIRS else [])
        if not set(text[one.end : other.start]).intersection(".,;:!?()")
    ]
    terms = termbase.find(text, language) if language else []
    if encoder is None:
        return Query(text, language, words, pairs, terms, None, None)
    vectors = encoder.encode(text, [piece.text for piece in words + pairs])
    return Query(text, language, words, pairs, terms, vectors[0], vectors[1:])
