"""A book boiled down to its likely terms. Pairs of books are linked from this alone, which makes them cheap."""

import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.linking.default.arrays import Floats, Positions, unit
from crossbook.terms.arrays import Flags, Indexes, best_of_each, floats
from crossbook.terms.inventory import tidy
from crossbook.terms.links import LEAST_CONFIDENCE, Anchors
from crossbook.terms.ranker import TermRanker
from crossbook.terms.survey import Survey
from crossbook.text.analysis import Analyzer, analyzer_for, without_accents
from crossbook.text.designators import is_number, signatures

SCALE = 127
"""Of the unit vectors. Products of such small whole numbers are exact, in whatever order they are summed."""
_LEAST_TERMHOOD = 0.25
_MOST_TERMS = 2000
_PLACES_PER_TERM = 3
"""The others stand in where the best is hidden."""
_EARLY_BONUS = 0.1
_SHORTEST_ANCHOR = 2
_LETTER_BUCKETS = 256
_SOUND_ALIKE = str.maketrans("kzy-", "cci ")


@dataclass(frozen=True)
class Places:
    """The sections that are likeliest to explain each term, by term and then best first."""

    term: Positions
    section: Positions
    spelling: NDArray[np.bytes_]
    """As the section has it, in UTF-8."""
    chance: Floats


@dataclass(frozen=True)
class Entries:
    """Arrays are over the terms that were kept, and `term` numbers those."""

    termhood: Floats
    words: Floats
    letters: Floats
    """Their number's logarithm."""
    frequency: Floats
    """The logarithm of its share of the book's words."""
    designators: NDArray[np.str_]
    """Their signatures."""
    is_variant: Flags
    """A word and then its designator, as "vitamin A" is."""
    numbered: Indexes
    """The terms with a number, as "Peter I" is."""
    packed_names: NDArray[np.int8]
    """Of those without their numbers: the meaning, or without a model the spelling. (numbered term x dimension)"""
    concepts: sparse.csr_array
    """(term x concept)"""
    packed_meaning: NDArray[np.int8]
    packed_company: NDArray[np.int8]
    packed_spelling: NDArray[np.int8]
    places: Places

    @cached_property
    def meaning(self) -> Floats:
        return floats(self.packed_meaning)

    @cached_property
    def company(self) -> Floats:
        return floats(self.packed_company)

    @cached_property
    def spelling(self) -> Floats:
        return floats(self.packed_spelling)


def likely_terms(termhood: Floats) -> Indexes:
    best = np.argsort(-termhood, kind="stable")[:_MOST_TERMS]
    return np.sort(best[termhood[best] >= _LEAST_TERMHOOD])


def boil_down(survey: Survey, ranker: TermRanker, least: float = LEAST_CONFIDENCE) -> tuple[Entries, Anchors]:
    termhood = ranker.is_term.chance(survey.of_terms())
    kept = likely_terms(termhood)
    spellings = [survey.inventory.spellings[term] for term in kept]
    stems = [survey.inventory.stems[term] for term in kept]
    numbered = np.flatnonzero([any(map(is_number, run.split(" "))) for run in stems])
    bare = [_without_numbers(spellings[term], analyzer_for(survey.vectors.language)) for term in numbered]
    of_bare = survey.meanings_of(bare) if survey.meanings.shape[1] else _letter_runs(bare)
    vectors = survey.meanings[kept], survey.company[kept], _letter_runs(spellings), of_bare
    meaning, company, spelling, names = (np.rint(rows * SCALE).astype(np.int8) for rows in vectors)
    entries = Entries(
        termhood[kept],
        floats([run.count(" ") + 1 for run in stems]),
        floats(np.log([len(spelling) + 1 for spelling in spellings])),
        floats(np.log(survey.per_term(survey.is_plain)[kept] / (survey.vectors.outline.own_length.sum() + 1) + 1e-4)),
        signatures(stems),
        signatures([run.partition(" ")[2] if run.count(" ") == 1 else "" for run in stems]) != "",
        numbered,
        names,
        survey.concepts[kept],
        meaning,
        company,
        spelling,
        _places(survey, kept, ranker.explains.chance(survey.of_places(termhood))),
    )
    return entries, _anchors(survey, kept, ranker.used.chance(survey.of_anchors(termhood)), least)


def _without_numbers(spelling: str, analyzer: Analyzer) -> str:
    for token in reversed(analyzer.tokens(spelling, None)):
        if is_number(token.stem):
            spelling = spelling[: token.start] + spelling[token.end :].lstrip(".-")
    return tidy(spelling)


def _places(survey: Survey, kept: Indexes, chance: Floats) -> Places:
    outline, term, section = survey.vectors.outline, survey.cell_term, survey.cell_section
    has_text = (outline.within @ outline.own_length > 0)[section]
    cells = np.flatnonzero(np.isin(term, kept) & has_text & (survey.per_cell(survey.in_text | survey.in_title) > 0))
    cells = cells[best_of_each(term[cells], chance[cells], _PLACES_PER_TERM)]
    numbers = np.searchsorted(kept, term[cells]).astype(np.int32)
    return Places(numbers, section[cells].astype(np.int32), survey.spellings(cells), chance[cells])


def _anchors(survey: Survey, kept: Indexes, chance: Floats, least: float) -> Anchors:
    found, term, section = survey.found, survey.term, survey.section
    is_long_enough = found.end - found.start >= _SHORTEST_ANCHOR
    rows = np.flatnonzero(np.isin(term, kept) & survey.in_text & is_long_enough & (chance >= least))
    merit = chance[rows] - _EARLY_BONUS * found.start[rows] / survey.lengths[section[rows]]
    rows = rows[best_of_each(section[rows].astype(np.intp) * survey.term_count + term[rows], merit, 1)]
    numbers = np.searchsorted(kept, term[rows]).astype(np.int32)
    return Anchors(section[rows], numbers, found.start[rows], found.end[rows], chance[rows])


def _letter_runs(spellings: list[str]) -> Floats:
    """Unit vectors that are alike for words that sound alike in related languages. (term x hashed run of three)"""
    counts = np.zeros((len(spellings), _LETTER_BUCKETS), np.float32)
    for row, spelling in zip(counts, spellings, strict=True):
        text = f" {without_accents(spelling.casefold()).replace('ph', 'f').translate(_SOUND_ALIKE)}"
        for at in range(len(text) - 2):
            sign, bucket = divmod(zlib.crc32(text[at : at + 3].encode(errors="replace")), _LETTER_BUCKETS)
            row[bucket] += 1 if sign % 2 else -1
    return unit(counts)
