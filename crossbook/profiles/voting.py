"""One translation from those that the glossary and several books offer."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rapidfuzz import fuzz

from crossbook.glossaries.types import Concept
from crossbook.profiles.types import Keyword, Translation, Usage
from crossbook.translation.tokens import fold

_SURE = 0.4
_QUOTED = 0.75
"""A book may only be quoting the foreign word."""
_LEAST_FIT = 0.2
_SPELT_ALIKE = 60


@dataclass
class Offers:
    """What the books of the student's language say of one term."""

    learnt: list[Translation] = field(default_factory=list)
    listed: list[Usage] = field(default_factory=list)


class Choice(NamedTuple):
    translation: str
    concept: int | None
    """None if it was learnt."""


def choose_translation(
    keyword: Keyword, concepts: Mapping[int, Concept], offers: Offers | None, source: str, target: str
) -> Choice | None:
    """`offers` is None if there is no book to ask."""
    names = [
        Choice(name, number)
        for number in keyword.concepts
        if number in concepts
        for name in concepts[number].terms.get(target, [])
    ]
    if offers is None:
        return next(iter(names), None)
    fits: defaultdict[Choice, float] = defaultdict(float)
    for usage in offers.listed:
        fits[Choice(usage.name, usage.concept)] += usage.fit
    best = max(names, key=lambda name: fits.get(name, -1), default=None)
    if best and fits[best] >= _LEAST_FIT:
        return best
    learnt = agreed_translation(keyword.spelling, offers.learnt)
    if learnt and (not best or _corrects(learnt, names, keyword, offers)):
        return Choice(learnt, None)
    # One word that only abridges a term, as "centre" does "centre of a range", mostly means something else.
    preferred = [concepts[number].terms[source][0] for number in keyword.concepts if number in concepts]
    abridges = " " not in keyword.spelling and not keyword.spelling.isupper() and any(" " in name for name in preferred)
    return None if abridges else best


def _corrects(learnt: str, names: list[Choice], keyword: Keyword, offers: Offers) -> bool:
    """Books that lack a concept offer its neighbour instead: another term, a related word, or the foreign word."""
    if any(offer.is_listed for offer in offers.learnt if offer.spelling == learnt):
        return False
    is_quoted = fold(learnt).startswith(fold(keyword.spelling))
    return not is_quoted and all(fuzz.ratio(fold(learnt), fold(name)) < _SPELT_ALIKE for name, _ in names)


def agreed_translation(spelling: str, offered: Sequence[Translation]) -> str | None:
    """None unless one book is very sure or several agree, and no other is as sure of something else."""
    votes = Counter[str]()
    for offer in offered:
        quoted = offer.spelling.casefold() == spelling.casefold()
        votes[offer.stem] += round(100 * offer.sureness * (_QUOTED if quoted else 1))
    for stem, count in votes.most_common(1):
        if count >= 100 * _SURE and 2 * count > votes.total():
            # Of a word's forms, the shortest is most often the one that a dictionary would give.
            return min((offer.spelling for offer in offered if offer.stem == stem), key=len)
    return None
