"""The profile of each section of a book: its keywords, the concepts that they name, and those that it implies."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from rapidfuzz.distance import Levenshtein, Prefix
from scipy import sparse

from crossbook.glossaries.types import Glossary
from crossbook.linking.default.arrays import best_columns
from crossbook.profiles.associates import Associates
from crossbook.profiles.keywords import keywords
from crossbook.profiles.types import Keyword, Profile
from crossbook.profiles.wording import Wording
from crossbook.text.analysis import without_accents

KEYWORDS = 25
_ENDING = 2
"""The most letters that inflection takes off the glossary's form: "stratum", "strata". More make another word."""
_IMPLIED = 3
_LEAST_COSINE = 0.14
_SHORTEST_TEXT = 25
_FEWEST_SECTIONS = 3
"""A list learnt from fewer describes those sections rather than the concept."""
_SECTIONS_AT_ONCE = 512


def profile_book(book: Wording, glossary: Glossary | None, associates: Associates | None) -> list[Profile]:
    @cache
    def named(term: int) -> tuple[int | None, str]:
        return (glossary and _named_concept(book, glossary, term)) or (None, book.spellings[term])

    implied = list(_implied(book, associates)) if associates else [[] for _ in range(len(book.outline))]
    profiles = []
    for section, terms in enumerate(keywords(book, KEYWORDS)):
        below = range(section, book.outline.end[section])
        found = [Keyword(term, *named(term), round(score, 1), book.main_sections(term, below)) for term, score in terms]
        profiles.append(Profile(found, implied[section]))
    return profiles


def _named_concept(book: Wording, glossary: Glossary, term: int) -> tuple[int, str] | None:
    """With its name. "Sample" and "sampling" have one stem, so the spelling decides; "exceed" is no "exceedance"."""
    spelling = book.spellings[term].casefold()
    named = book.concepts.indices[book.concepts.indptr[term] : book.concepts.indptr[term + 1]].tolist()
    names = sorted(
        (Levenshtein.distance(spelling, name.casefold()), rank, concept, name)
        for concept in named
        for rank, name in enumerate(glossary.concepts[concept].terms[book.language])
    )
    for _, _, concept, name in names[:1]:
        plain = without_accents(name.casefold())
        if book.is_phrase[term] or len(plain) - Prefix.similarity(plain, without_accents(spelling)) <= _ENDING:
            return concept, name
    return None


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
