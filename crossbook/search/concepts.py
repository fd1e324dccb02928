"""Sections by the concepts that they name, and the concepts that sections share."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from crossbook.linking.default.arrays import Floats
from crossbook.search.ranking import Ranking, best_sections
from crossbook.search.shelf import Shelf
from crossbook.search.signals import mentions, prominence
from crossbook.translation.termbase import Termbase
from crossbook.translation.tokens import fold

Match = Literal["all", "any"]

LIKELY = 0.6
"""The chance from which a section is taken to be about something."""
_MOST_LABELS = 6
"""That are searched for among the narrower or the broader concepts of a search, which may be hundreds."""
_LIKELY_MATCH = 2.0
"""Puts a certain match on the scale of a section that names the concept."""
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


class ConceptMatcher:
    """For one search. A section must name a concept; where the glossary lacks its language, a likely match will do."""

    def __init__(self, termbase: Termbase, rank_label: Callable[[int], list[Ranking]]) -> None:
        self._termbase, self._rank_label = termbase, rank_label
        self._rankings: dict[int, dict[Shelf, Ranking]] = {}

    def rankings(self, concept: int) -> dict[Shelf, Ranking]:
        """Of a search for its label."""
        if concept not in self._rankings:
            self._rankings[concept] = {ranking.shelf: ranking for ranking in self._rank_label(concept)}
        return self._rankings[concept]

    def scores(self, selection: Selection, shelf: Shelf) -> Floats:
        """0 for a section that does not match. (section)"""
        rows = np.zeros((len(selection.concepts), len(shelf)), np.float32)
        for row, weight, terms, stand_ins in self._groups(selection, shelf):
            named = prominence(mentions(terms, shelf)[0], shelf).max(axis=0, initial=0)
            rows[row] = np.maximum(rows[row], weight * np.max([named, *map(_likely_matches, stand_ins)], axis=0))
        # The geometric mean is 0 if one is missing, and prefers a section about all to one that only names some.
        combined = np.prod(rows ** (1 / len(rows)), axis=0) if selection.match == "all" else rows.sum(axis=0)
        return np.asarray(combined / shelf.title_repeats**_REPEATED_TITLE, np.float32)

    def terms(self, selection: Selection, shelf: Shelf) -> Iterator[sparse.csr_array]:
        """Those that the selection looks for. (any x term)"""
        for _, _, terms, stand_ins in self._groups(selection, shelf):
            yield terms
            yield from (ranking.expansion.terms for ranking in stand_ins)

    def _groups(
        self, selection: Selection, shelf: Shelf
    ) -> Iterator[tuple[int, float, sparse.csr_array, list[Ranking]]]:
        """For each concept and its neighbours: its place, their weight and terms, and searches for those with none."""
        termbase, most = self._termbase, _MOST_LABELS // max(len(selection.concepts), 1)
        for row, concept in enumerate(selection.concepts):
            groups = [([concept], 1.0, 1)]
            if selection.widen:
                groups += [(termbase.narrower(concept), _NARROWER, most), (termbase.broader(concept), _BROADER, most)]
            for group, weight, searches in groups:
                if group:
                    terms = shelf.concept_terms[np.compress(shelf.concept_totals[group], group)]
                    lacking = [one for one in group if not termbase.terms(one, shelf.language)][:searches]
                    yield row, weight, terms, [found for one in lacking if (found := self.rankings(one).get(shelf))]


def _likely_matches(ranking: Ranking) -> Floats:
    matches = np.zeros_like(ranking.scores)
    for section, share in best_sections(np.where(ranking.chances >= LIKELY, ranking.scores, -np.inf), ranking.shelf):
        matches[section] = _LIKELY_MATCH * share * ranking.chances[section]
    return matches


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
