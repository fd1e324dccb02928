"""The terms of a shelf that each piece of a query may stand for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel
from scipy import sparse

from crossbook.linking.default.arrays import Floats, best_columns
from crossbook.search.query import Piece, Query
from crossbook.search.shelf import Shelf
from crossbook.translation.tokens import fold
from crossbook.translation.translating import Chunk

SURE_TERM = 0.5
"""The weight from which a term is shown to the student."""
_MOST_CONCEPTS = 32
_NEIGHBOURS = 4
_LEAST_LIKENESS, _SURE_LIKENESS = 0.35, 0.8
_SOFTNESS = 0.06
_LEAST_SPELLING, _SURE_SPELLING = 0.65, 0.9
_LEAST_WEIGHT = 0.12
_BESIDE_ITSELF = 0.5
"""The weight of near terms when the books have the very word, in the query's language."""
_SAME_SPELLING = 0.6
"""In another language it may be a name, a loan or a false friend."""
_WORD_OF_A_CHUNK, _WORD_OF_AN_IDIOM = 0.4, 0.3

Weights = dict[int, float]
"""By term, up to 1."""


@dataclass(frozen=True, slots=True)
class Expansion:
    terms: sparse.csr_array
    """How surely a piece stands for a term. (piece x term)"""
    sureness: Floats
    """Of each piece's best term."""
    words: slice
    pairs: slice
    concepts: slice
    """The rows of the query's words, of its pairs, and of the glossary's terms in it."""


def expand(query: Query, translation: Sequence[Chunk], shelf: Shelf) -> Expansion:
    pieces = query.words + query.pairs
    rows = _near_in_meaning(query.piece_vectors, shelf) or _near_in_spelling(query, shelf)
    senses = list(dict.fromkeys(match.concepts for match in query.terms))[:_MOST_CONCEPTS]
    named = {concepts: [term for concept in concepts for term in shelf.terms_of(concept)] for concepts in senses}
    named_at = {(match.start, match.end): named.get(match.concepts, []) for match in query.terms}
    for piece, weights in zip(pieces, rows, strict=True):
        if piece.is_symbol:
            weights.clear()
        if (itself := shelf.term(piece.text)) is not None:
            if query.language == shelf.language:
                weights.update({term: weight * _BESIDE_ITSELF for term, weight in weights.items()})
            _raise(weights, [itself], 1 if query.language in (shelf.language, None) else _SAME_SPELLING)
        _raise(weights, named_at.get((piece.start, piece.end), []), 1)
    # If no term is like a phrase as a whole, it does not mean what its words do: "écart type" is no type of gap.
    idioms = [
        piece
        for piece, weights in zip(pieces, rows, strict=True)
        if piece in query.phrases and max(weights.values(), default=0) < SURE_TERM
    ]
    for piece, weights in zip(query.words, rows, strict=False):
        if any(idiom.start <= piece.start < idiom.end for idiom in idioms):
            weights.update({term: weight * _WORD_OF_AN_IDIOM for term, weight in weights.items()})
        if chunk := _chunk_around(piece, translation):
            stems = shelf.analyzer.stems(chunk.target)
            terms = [shelf.terms[stem] for stem in stems if stem in shelf.terms]
            _raise(weights, terms, 1 if len(stems) == 1 else min(_WORD_OF_A_CHUNK, 2 / max(len(stems), 1)))
    rows += [dict.fromkeys(terms, 1) for terms in named.values()]
    sureness = np.array([max(row.values(), default=0) for row in rows], np.float32)
    cuts = [0, len(query.words), len(pieces), len(rows)]
    return Expansion(_table(rows, shelf), sureness, *map(slice, cuts, cuts[1:]))


def _near_in_meaning(vectors: Floats | None, shelf: Shelf) -> list[Weights] | None:
    if vectors is None or not shelf.encoded_terms.vectors.size:
        return None
    return _nearest(shelf.encoded_terms.compare(vectors), _LEAST_LIKENESS, _SURE_LIKENESS)


def _near_in_spelling(query: Query, shelf: Shelf) -> list[Weights]:
    """Without a model, technical words are still often alike from language to language."""
    stems = [" ".join(shelf.analyzer.stems(fold(word.text))) for word in query.words]
    likeness = process.cdist(stems, shelf.stems or [""], scorer=Indel.normalized_similarity, dtype=np.float32)
    rows = _nearest(likeness, _LEAST_SPELLING, _SURE_SPELLING) if shelf.stems else [{} for _ in stems]
    return [row if len(stem) > 4 else {} for stem, row in zip(stems, rows, strict=True)] + [{} for _ in query.pairs]


def _nearest(likeness: Floats, least: float, sure: float) -> list[Weights]:
    terms = best_columns(likeness, _NEIGHBOURS)
    best = np.take_along_axis(likeness, terms, axis=1)
    weights = np.clip((best - least) / (sure - least), 0, 1) * np.exp((best - best[:, :1]) / _SOFTNESS)
    return [
        {term: weight for term, weight in zip(*row, strict=True) if weight > _LEAST_WEIGHT}
        for row in zip(terms.tolist(), weights.tolist(), strict=True)
    ]


def _chunk_around(piece: Piece, translation: Sequence[Chunk]) -> Chunk | None:
    around = [chunk for chunk in translation if chunk.origin and chunk.start <= piece.start < chunk.end]
    return min(around, key=lambda chunk: chunk.end - chunk.start, default=None)


def _raise(weights: Weights, terms: list[int], least: float) -> None:
    weights.update({term: max(weights.get(term, 0), least) for term in terms})


def _table(rows: list[Weights], shelf: Shelf) -> sparse.csr_array:
    values = np.array([weight for row in rows for weight in row.values()], np.float32)
    terms = np.array([term for row in rows for term in row], np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return sparse.csr_array((values, terms, starts), shape=(len(rows), len(shelf.terms)))
