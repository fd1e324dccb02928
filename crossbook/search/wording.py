"""What a student is told that a query was searched as."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from crossbook.search.expansion import SURE_TERM
from crossbook.search.query import Query
from crossbook.search.ranking import Ranking
from crossbook.text.analysis import analyzer_for
from crossbook.translation.translating import Chunk, recombine

_SURE_PHRASE = 0.9
_LEAST_TRANSLATED = 0.75
"""The share of the content words."""
_NUMBER = re.compile(r"\d+(?:[.,/]\d+)*(?: ?[%°])?")


def with_words_of_the_books(chunks: list[Chunk], ranking: Ranking) -> list[Chunk]:
    """What neither glossary nor memory knows is shown as the term that was looked for in its place, phrases first."""
    query, expansion = ranking.query, ranking.expansion
    for row, piece in reversed(list(enumerate(query.words + query.pairs))):
        least = _SURE_PHRASE if piece in query.phrases else SURE_TERM if row < len(query.words) else np.inf
        if expansion.sureness[row] < least or piece.is_symbol:
            continue
        own = [at for at, chunk in enumerate(chunks) if chunk.start < piece.end and piece.start < chunk.end]
        fits = own and (chunks[own[0]].start, chunks[own[-1]].end) == (piece.start, piece.end)
        if fits and not any(chunks[at].origin for at in own):
            best = slice(*expansion.terms.indptr[row : row + 2])
            term = expansion.terms.indices[best][expansion.terms.data[best].argmax()]
            found = Chunk(piece.start, piece.end, ranking.shelf.spellings[term], "books")
            chunks = [*chunks[: own[0]], found, *chunks[own[-1] + 1 :]]
    return chunks


def as_translation(query: Query, chunks: Sequence[Chunk]) -> str | None:
    """None if too few of the words were translated to call it one. "…" stands for function words that were not.

    The books' nearest terms are guesses, and several in a row make no phrase.
    """
    done = {at for chunk in chunks if chunk.origin for at in range(chunk.start, chunk.end)}
    translated = [done.issuperset(range(word.start, word.end)) for word in query.words if not word.is_symbol]
    guesses = sum(chunk.origin == "books" for chunk in chunks)
    if not any(translated) or sum(translated) < _LEAST_TRANSLATED * len(translated) or guesses > 1:
        return None
    spans = [(token.start, token.end) for token in analyzer_for(query.language or "und").tokens(query.text)]
    spans += [number.span() for number in _NUMBER.finditer(query.text)]
    content = {at for span in spans for at in range(*span)}
    parts = []
    for (is_translated, is_kept), group in groupby(chunks, lambda one: (bool(one.origin), one.start in content)):
        run = list(group)
        as_typed = query.text[run[0].start : run[-1].end]
        has_words = any(map(str.isalpha, as_typed))
        parts += run if is_translated else [replace(run[0], target="…" if has_words and not is_kept else as_typed)]
    return recombine(parts).strip("… ,.?!¿¡")
