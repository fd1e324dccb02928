"""The profile of each section of a book: its keywords, the concepts that they name, and those that it implies."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from crossbook.glossaries.types import Glossary
from crossbook.linking.default.arrays import best_columns
from crossbook.profiles.associates import Associates
from crossbook.profiles.keywords import keywords
from crossbook.profiles.naming import names_in, usual_names
from crossbook.profiles.types import Implied, Keyword, Profile
from crossbook.profiles.wording import Wording

KEYWORDS = 25
_IMPLIED = 3
_LEAST_COSINE = 0.14
_SHORTEST_TEXT = 25
_FEWEST_SECTIONS = 3
"""A list learnt from fewer describes those sections rather than the concept."""
_SECTIONS_AT_ONCE = 512


def profile_book(book: Wording, glossary: Glossary | None, associates: Associates | None) -> list[Profile]:
    names = names_in(book, glossary)
    usual = usual_names(book, names)

    def named(term: int) -> tuple[list[int], str]:
        own = names.get(term, {})
        return list(own), next(iter(own.values()), book.spellings[term])

    implied = list(_implied(book, associates)) if associates else [[] for _ in range(len(book.outline))]
    profiles = []
    for section, terms in enumerate(keywords(book, KEYWORDS)):
        below = range(section, book.outline.end[section])
        found = [Keyword(term, *named(term), round(score, 1), book.main_sections(term, below)) for term, score in terms]
        profiles.append(Profile(found, [Implied(concept, usual.get(concept)) for concept in implied[section]]))
    return profiles


def _implied(book: Wording, associates: Associates) -> Iterator[list[int]]:
    # A glossary also lists everyday words, such as "support". Those that head no section are no topics.
    is_topic = associates.in_a_title & (associates.sections >= _FEWEST_SECTIONS)
    subtrees: sparse.csr_array = book.outline.within @ book.counts
    for start in range(0, subtrees.shape[0], _SECTIONS_AT_ONCE):
        counts = subtrees[start : start + _SECTIONS_AT_ONCE]
        named = (counts @ book.concepts)[:, associates.concepts].toarray() > 0
        likely = associates.scores(book, counts, "cosine") >= _LEAST_COSINE
        likely &= is_topic & (counts.sum(axis=1) >= _SHORTEST_TEXT)[:, None]
        scores = np.where(likely & ~named, associates.scores(book, counts, "mix"), np.float32(0))
        best = best_columns(scores, _IMPLIED) if scores.size else np.empty((len(scores), 0), int)
        for row, lists in zip(scores, best, strict=True):
            yield [int(associates.concepts[at]) for at in lists if row[at]]
