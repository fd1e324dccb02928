"""Which terms of two books mean the same, and the links that follow from that."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from crossbook.linking.default.arrays import Floats
from crossbook.terms.arrays import Features, Flags, Indexes, best_of_each, cosines, floats
from crossbook.terms.entries import SCALE, Entries
from crossbook.terms.links import LEAST_CONFIDENCE, TermLinks
from crossbook.terms.ranker import TermRanker
from crossbook.text.designators import contradict

_LEAST_LIKENESS = 0.4
_LEAST_LIKENESS_OF_NAMES = 0.25
_MOST_BEHIND = 0.15
_COMPANY, _SAME_CONCEPT = 0.5, 0.4
"""What each adds to the likeness of two terms."""
_SOFTNESS = 0.07


@dataclass(frozen=True, slots=True)
class Matches:
    """Term `term[i]` of the source may be term `translation[i]` of the target."""

    term: Indexes
    translation: Indexes
    features: Features


def match(a: Entries, b: Entries, proposed: Flags | None = None) -> tuple[Matches, Matches]:
    """From a into b, and from b into a. Swapping the books swaps the results, bit for bit.

    `proposed` are pairs to consider however unlike they are. (term of a x term of b)
    """
    has_model = a.meaning.shape[1] > 0
    table = a.meaning @ b.meaning.T + _COMPANY * (a.company @ b.company.T) if has_model else a.spelling @ b.spelling.T
    table /= SCALE**2
    # The model hardly tells "type 1" from "type 2", or "vitamin A" from "vitamin".
    marked = np.ix_(np.flatnonzero(a.designators), np.flatnonzero(b.designators))
    table[marked] *= ~contradict(a.designators[marked[0]], b.designators[marked[1]])
    table[np.ix_(a.is_variant, b.words == 1)] = table[np.ix_(a.words == 1, b.is_variant)] = 0
    named = (a.concepts @ b.concepts.T).tocoo()
    # A shared number makes "Peter I" look like "Elizabeth I", so the rest has to agree too, unless the glossary knows.
    numbered = np.ix_(a.numbered, b.numbered)
    are_alike = floats(a.packed_names) @ floats(b.packed_names).T >= _LEAST_LIKENESS_OF_NAMES * SCALE**2
    table[numbered] *= are_alike | (a.concepts[a.numbered] @ b.concepts[b.numbered].T).toarray().astype(bool)
    table[named.row, named.col] += _SAME_CONCEPT * (1 if has_model else 2)
    best_of_a, best_of_b = (table.max(axis=axis, initial=0) for axis in (1, 0))
    floor_a, floor_b = (np.maximum(best - _MOST_BEHIND, _LEAST_LIKENESS) for best in (best_of_a, best_of_b))
    is_close = (table > floor_a[:, None]) | (table > floor_b)
    rows, columns = np.divmod(np.flatnonzero(is_close if proposed is None else is_close | proposed), table.shape[1])

    likeness, spelling = table[rows, columns], cosines(a.spelling, rows, b.spelling, columns) / SCALE**2
    is_named = np.zeros(table.shape, bool)
    is_named[named.row, named.col] = True
    same_concept = is_named[rows, columns]
    in_glossary = (np.diff(a.concepts.indptr) > 0)[rows] & (np.diff(b.concepts.indptr) > 0)[columns]
    shared = {
        "meaning": cosines(a.meaning, rows, b.meaning, columns) / SCALE**2,
        "company": cosines(a.company, rows, b.company, columns) / SCALE**2,
        "spelling": spelling,
        "spelt_alike": np.maximum(spelling - 0.5, 0),
        "same_concept": same_concept,
        "other_concept": in_glossary & ~same_concept,
        "unequal_words": a.words[rows] != b.words[columns],
        # More words that are also more letters say more, unlike the parts of a compound.
        "says_more": np.maximum(np.sign(a.words[rows] - b.words[columns]) * (a.letters[rows] - b.letters[columns]), 0),
        "unequal_frequency": abs(a.frequency[rows] - b.frequency[columns]),
    }
    ours, theirs = _side(a, rows, likeness, best_of_a), _side(b, columns, likeness, best_of_b)
    return Matches(rows, columns, shared | _facing(ours, theirs)), Matches(
        columns, rows, shared | _facing(theirs, ours)
    )


def _side(book: Entries, terms: Indexes, likeness: Floats, best: Floats) -> Features:
    """Of one book's term in each pair, and of how the pair stands among that term's others."""
    behind = best[terms] - likeness
    weights = np.exp(-behind / _SOFTNESS)
    return {
        "termhood": book.termhood[terms],
        "frequency": book.frequency[terms],
        "behind": behind,
        "share": floats(weights / np.bincount(terms, weights)[terms]),
    }


def _facing(source: Features, target: Features) -> Features:
    return {f"term.{name}": source[name] for name in source} | {f"translation.{name}": target[name] for name in target}


def best_links(
    matches: Matches,
    target: Entries,
    ranker: TermRanker,
    *,
    book: int,
    hidden: Collection[int] = (),
    least: float = LEAST_CONFIDENCE,
) -> TermLinks:
    """At most one for each term. `book` is the target's number, and `hidden` the positions that nothing may link to."""
    places = target.places
    shown = np.flatnonzero(~np.isin(places.section, list(hidden)))
    explained, best = np.unique(places.term[shown], return_index=True)
    place_of = np.full(len(target.termhood), -1)
    place_of[explained] = shown[best]
    place = place_of[matches.translation]
    confidence = ranker.same.chance(matches.features) * np.append(places.chance, np.float32(-1))[place]
    kept = np.flatnonzero((confidence >= least) & (place >= 0))
    kept = kept[best_of_each(matches.term[kept], confidence[kept], 1)]
    return TermLinks(
        term=matches.term[kept].astype(np.int32),
        book=np.full(len(kept), book, np.int32),
        target=places.section[place[kept]],
        translation=places.spelling[place[kept]],
        confidence=confidence[kept],
        best_dropped=np.zeros(len(kept), np.float32),
    )
