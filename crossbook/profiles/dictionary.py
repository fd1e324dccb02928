"""The translations of a book's terms, as far as the lexicon induced with another book is sure of them."""

from collections.abc import Callable, Mapping

import numpy as np

from crossbook.linking.default.lexicon import induce_lexicon
from crossbook.linking.default.vectors import Vectors
from crossbook.profiles.types import Dictionary, Translation
from crossbook.profiles.wording import Wording
from crossbook.text.designators import contradict, signatures

PARTNERS = 3
_EACH_OTHERS_BEST = 0.995
_LEAST_SURENESS = 0.25


def choose_partners(book: Wording, others: Mapping[int, Wording], last: Callable[[int], bool]) -> list[int]:
    """The keys of the books that are nearest in subject and have most words to offer."""

    def rank(key: int) -> tuple[bool, float]:
        other = others[key]
        nearness = book.gist @ other.gist / (np.linalg.norm(other.gist) + 1e-6)
        return last(key), -float(nearness * np.log(len(other.stems) + 1))

    return sorted(others, key=rank)[:PARTNERS]


def induce_dictionary(source: Vectors, target: Vectors) -> Dictionary:
    """Words that only look alike ("fish", "Fisher"), or that any text could use, stand in unlike sections."""
    ours, theirs = Wording.of(source), Wording.of(target)
    lexicon = induce_lexicon(source, target).tocoo()
    best = (lexicon.data >= _EACH_OTHERS_BEST) & ~ours.is_symbol[lexicon.row] & ~theirs.is_symbol[lexicon.col]
    best &= ~contradict(signatures(ours.stems)[lexicon.row], signatures(theirs.stems)[lexicon.col])
    terms, others = lexicon.row[best], lexicon.col[best]
    sureness = np.einsum("td,td->t", ours.contexts()[terms], theirs.contexts()[others])
    everywhere = range(len(theirs.outline))
    return {
        term: Translation(
            theirs.spellings[other], theirs.stems[other], round(sure, 2), theirs.main_sections(other, everywhere)
        )
        for sure, term, other in sorted(zip(sureness.tolist(), terms.tolist(), others.tolist(), strict=True))
        if sure >= _LEAST_SURENESS
    }
