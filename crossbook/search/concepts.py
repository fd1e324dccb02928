"""Sections by the concepts that they name, and the concepts that sections share."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from crossbook.linking.default.arrays import Floats
from crossbook.search.shelf import Shelf
from crossbook.search.signals import mentions, prominence
from crossbook.translation.termbase import Termbase
from crossbook.translation.tokens import fold

Match = Literal["all", "any"]

_NARROWER, _BROADER = 0.6, 0.35
_MOST_SHARED = 8
_FAR_MORE = 4
_OTHER_SPELLING = 0.2
_REPEATED_TITLE = 0.2
"""As an exponent: "Exercises" and "Summary" name many concepts and explain none."""


@dataclass(frozen=True, slots=True)
class Selection:
    concepts: tuple[int, ...] = ()
    match: Match = "all"
    widen: bool = False


NO_CONCEPTS = Selection()


def weighted_concepts(concept: int, widen: bool, termbase: Termbase) -> list[tuple[list[int], float]]:
    wider = [(termbase.narrower(concept), _NARROWER), (termbase.broader(concept), _BROADER)] if widen else []
    return [([concept], 1.0), *(group for group in wider if group[0])]


def score_concepts(selection: Selection, shelf: Shelf, termbase: Termbase) -> Floats:
    """0 for a section that does not match. (section)"""
    rows = np.zeros((len(selection.concepts), len(shelf)), np.float32)
    for row, concept in zip(rows, selection.concepts, strict=True):
        for group, weight in weighted_concepts(concept, selection.widen, termbase):
            counts, _ = mentions(shelf.concept_terms[np.compress(shelf.concept_totals[group], group)], shelf)
            np.maximum(row, weight * prominence(counts, shelf).max(axis=0, initial=0), out=row)
    # The geometric mean is 0 if one is missing, and prefers a section that is about all to one that only names some.
    combined = np.prod(rows ** (1 / len(rows)), axis=0) if selection.match == "all" else rows.sum(axis=0)
    return np.asarray(combined / shelf.title_repeats**_REPEATED_TITLE, np.float32)


def concept_terms(selection: Selection, shelf: Shelf, termbase: Termbase) -> sparse.csr_array:
    """The terms that a selection looks for. (concept x term)"""
    groups = (
        group for concept in selection.concepts for group in weighted_concepts(concept, selection.widen, termbase)
    )
    return shelf.concept_terms[np.array([concept for group, _ in groups for concept in group], int)]


def usual_terms(shelf: Shelf, termbase: Termbase) -> Iterator[tuple[tuple[int, str], str]]:
    """By concept and language, a synonym that the books use far more than the glossary's first."""
    totals = (shelf.counts + shelf.title_counts).sum(axis=1)

    def uses(name: str) -> float:
        """Synonyms may share a stem, as "standard deviate" and "standard deviation" do."""
        term = shelf.term(name)
        if term is None:
            return 0
        return float(totals[term]) * (1 if fold(shelf.spellings[term]) == fold(name) else _OTHER_SPELLING)

    for concept in np.flatnonzero(shelf.concept_totals).tolist():
        if len(terms := termbase.concepts[concept].terms[shelf.language]) > 1:
            counts = list(map(uses, terms))
            if max(counts) > _FAR_MORE * counts[0] + _FAR_MORE:
                yield (concept, shelf.language), terms[int(np.argmax(counts))]


def shared_concepts(results: Sequence[tuple[Shelf, int]], known: Collection[int]) -> list[tuple[int, int]]:
    """Those, not yet `known`, that at least half of the sections name, and how many do. The most telling first."""
    sections: Counter[int] = Counter()
    weight: defaultdict[int, float] = defaultdict(float)
    for shelf, section in results:
        counts = shelf.concept_counts
        within = slice(counts.indptr[section], counts.indptr[shelf.outline.end[section]])
        shares = np.bincount(counts.indices[within], counts.data[within] / shelf.concept_totals[counts.indices[within]])
        for concept in np.flatnonzero(shares).tolist():
            sections[concept] += 1
            weight[concept] += math.sqrt(shares[concept])
    shared = [concept for concept, count in sections.items() if count >= max(len(results) / 2, 2)]
    shelves = list(dict.fromkeys(shelf for shelf, _ in results))

    def terms(concept: int) -> set[tuple[str, int]]:
        return {(shelf.language, term) for shelf in shelves for term in shelf.terms_of(concept)}

    # Of concepts that the books name with one term, one will do.
    taken = set().union(*map(terms, known))
    chosen: list[tuple[int, int]] = []
    for concept in sorted(shared, key=lambda concept: -weight[concept]):
        if len(chosen) < _MOST_SHARED and taken.isdisjoint(terms(concept)):
            chosen.append((concept, sections[concept]))
            taken |= terms(concept)
    return chosen
