"""The few stretches of each section that the model reads."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.linking.default.arrays import Positions, tally
from crossbook.linking.default.encodings import Encodings
from crossbook.linking.default.vocabulary import TokenStream
from crossbook.text.formulas import FORMULA

_PASSAGE_WORDS = 27
"""Without stop words; about 90 of the model's tokens. Longer ones cost more and link no better."""
_MOST_PASSAGES = 3
_SHORT_FORMULA = 16
_TEX = re.compile(r"\\[a-zA-Z]+|[$\\{}^_]")


@dataclass(frozen=True)
class Passages:
    """In reading order. Every section has at least one, if only of its title."""

    sections: Positions
    """(passage)"""
    encodings: Encodings

    @property
    def of_sections(self) -> sparse.csr_array:
        """1 where the passage is from the section's own text. (section x passage)"""
        return tally(self.sections, np.arange(len(self.sections)), (self.sections[-1] + 1, len(self.sections)))


def choose_passages(tokens: TokenStream, text: int) -> list[str]:
    """The opening of one of the texts, and the stretches that say most of what the rest of it says.

    The choice looks at that text alone, so that editing one section leaves the passages of the others as they are.
    """
    first, last = np.searchsorted(tokens.text, [text, text + 1])
    count = max(1, round(tokens.lengths[text] / _PASSAGE_WORDS))
    words = first + np.flatnonzero(tokens.is_word[first:last])
    bounds = np.linspace(0, len(words), count + 1).astype(int)
    cuts = [0, *tokens.start[words[bounds[1:-1]]].tolist(), None]
    chosen = range(count) if count <= _MOST_PASSAGES else _most_telling(tokens.word[words], bounds)
    return [plain(tokens.texts[text][cuts[number] : cuts[number + 1]]) for number in chosen]


def plain(text: str) -> str:
    """Without TeX, which costs the model many tokens and tells it little."""
    text = FORMULA.sub(lambda formula: formula[0] if len(formula[0]) < _SHORT_FORMULA else " ", text)
    return " ".join(_TEX.sub(" ", text).split())


def _most_telling(tokens: Positions, bounds: NDArray[np.intp]) -> list[int]:
    """Greedily, by how often the section uses a passage's words; a word that is covered counts for less."""
    _, words, counts = np.unique(tokens, return_inverse=True, return_counts=True)
    passage = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    passage, words = np.divmod(np.unique(passage * len(counts) + words), len(counts))
    worth = np.log(counts)
    chosen = [0]
    while len(chosen) < _MOST_PASSAGES:
        worth[words[passage == chosen[-1]]] /= 2
        gains = np.bincount(passage, worth[words]).round(6)
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
    return sorted(chosen)
