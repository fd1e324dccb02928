"""One translation from those that several books offer."""

from collections import Counter
from collections.abc import Sequence

from crossbook.profiles.types import Translation

_SURE = 0.4
_QUOTED = 0.75
"""A book may only be quoting the foreign word."""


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
