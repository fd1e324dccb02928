"""What a student is told that a query was searched as."""

from collections.abc import Sequence

import numpy as np

from crossbook.search.expansion import SURE_TERM
from crossbook.search.query import Query
from crossbook.search.ranking import Ranking
from crossbook.text.analysis import analyzer_for
from crossbook.translation.translating import Chunk, recombine

_SURE_PHRASE = 0.9
_LEAST_TRANSLATED = 0.75
"""The share of the content words."""


def with_words_of_the_books(chunks: list[Chunk], ranking: Ranking) -> list[Chunk]:
    """What neither glossary nor memory knows is shown as the term that was looked for in its place, phrases first."""
    query, expansion = ranking.query, ranking.expansion
    for row, piece in reversed(list(enumerate(query.words + query.pairs))):
        least = _SURE_PHRASE if piece in query.phrases else SURE_TERM if row < len(query.words) else np.inf
        if expansion.sureness[row] < least or piece.is_letter:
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
    """None if too few of the words were translated to call it one. Function words that were not are left out."""
    done = {at for chunk in chunks if chunk.origin for at in range(chunk.start, chunk.end)}
    translated = [done.issuperset(range(word.start, word.end)) for word in query.words if not word.is_letter]
    if not any(translated) or sum(translated) < _LEAST_TRANSLATED * len(translated):
        return None
    tokens = analyzer_for(query.language or "und").tokens(query.text)
    content = {at for token in tokens for at in range(token.start, token.end)}
    return recombine([chunk for chunk in chunks if chunk.origin or chunk.start in content or chunk.target.isdigit()])
