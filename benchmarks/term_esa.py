"""Cross-lingual explicit semantic analysis. Each pair of confidently linked sections is one concept.

A term of either book is a vector of its weights in that book's half of each concept, and a text is the sum of its
terms. Vectors of the two books can then be compared with no dictionary. The service does without: see docs/terms.md.
"""

from dataclasses import dataclass, replace

import numpy as np

from crossbook.linking.default.arrays import Floats, Positions, raised, scale_columns, sparse_unit, tally, unit
from crossbook.linking.types import Links
from crossbook.terms.arrays import Indexes, best_of_each
from crossbook.terms.entries import Entries
from crossbook.terms.matching import Matches, match
from crossbook.terms.survey import Survey

_LEAST_TO_PROPOSE = 0.6


@dataclass(frozen=True, slots=True)
class Meanings:
    """Unit vectors over the concepts, for the terms of a book's entries. (term x concept)"""

    terms: Floats
    places: Floats
    """Of the text of each term's best place."""


def aligned_sections(there: Links, back: Links) -> Positions:
    """(concept x 2: its position in the source book, and in the target book)"""
    ours, theirs = (np.column_stack([np.arange(len(links.weak)), links.targets[:, 0]]) for links in (there, back))
    return np.unique(np.concatenate([ours[~there.weak[:, 0]], theirs[~back.weak[:, 0], ::-1]]), axis=0).astype(np.int32)


def interpret(survey: Survey, kept: Indexes, entries: Entries, halves: Positions) -> Meanings:
    """`kept` are the survey's terms that the entries hold, and `halves` the book's section of each concept."""
    own = tally(survey.section, survey.term, (survey.size, survey.term_count))
    rarity = np.log((survey.size + 1) / (np.bincount(own.indices, minlength=survey.term_count) + 0.5))
    weights = sparse_unit(scale_columns(raised(survey.vectors.outline.within @ own, 0.75), np.sqrt(rarity)))
    sections = (weights @ weights[halves].T).toarray()
    best = best_of_each(entries.places.term, entries.places.chance, 1)
    places = np.zeros((len(kept), len(halves)), np.float32)
    # Every section resembles the broad concepts; what tells sections apart is the rest.
    places[entries.places.term[best]] = unit(sections - sections.mean(axis=0))[entries.places.section[best]]
    return Meanings(unit(raised(weights[halves], 0.5).T.toarray()[kept]), places)


def match_with_esa(source: Entries, target: Entries, ours: Meanings, theirs: Meanings) -> Matches:
    """With three more features, and for each term the one that stands in the same concepts, however unlike it is."""
    alike = ours.terms @ theirs.terms.T
    found, _ = match(source, target, alike >= alike.max(axis=1, keepdims=True, initial=_LEAST_TO_PROPOSE))
    tables = {
        "esa_translation": alike,
        "esa_target": ours.terms @ theirs.places.T,
        "esa_places": ours.places @ theirs.places.T,
    }
    features = {name: table[found.term, found.translation] for name, table in tables.items()}
    return replace(found, features=found.features | features)
