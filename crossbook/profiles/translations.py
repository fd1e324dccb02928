"""Translation spotting: which links lead from a section to its translation.

A translation is as long as its original, times a factor that is the same throughout the book. One pair of sections
may agree in length by chance, so a link is marked only where its whole chapter or book agrees.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from crossbook.linking.default.arrays import Floats, Positions
from crossbook.linking.default.similarity import centred_pair
from crossbook.linking.default.vectors import Vectors
from crossbook.linking.thesis.vectors import ThesisVectors
from crossbook.linking.types import Links

Marks = NDArray[np.bool_]

_RATIOS = np.linspace(-1.3, 1.3, 131, dtype=np.float32)
"""Logarithms. Scripts without spaces give several tokens for a word."""
_SPREAD = 0.12
"""Of the logarithm of the ratio, in a long section; a short one has more."""
_LEAST_FACTOR = 0.05
_REWORKED = 0.15
"""The share of a translation's sections that the translator has cut or added to."""
_LENGTH_EVIDENCE, _LEAST_LENGTH_EVIDENCE = 0.6, 5
"""Log-odds for a translation: for each pair of sections, and in all."""
_ENOUGH_PAIRS = 5
_SAME_OPENING, _LIKE_OPENING = 0.66, 0.5
"""Cosines of first passages: the median of a translated chapter, and the least of one of its sections."""


def length_factor(source_tokens: Floats, target_tokens: Floats, usual_ratio: float | Floats) -> Floats:
    """1 if the lengths have the usual ratio, and falling like a normal curve on either side."""
    spread = np.sqrt(_SPREAD**2 + 1 / source_tokens)
    deviation = (np.log(target_tokens / source_tokens) - usual_ratio) / spread
    return np.asarray(np.exp(-0.5 * deviation**2), np.float32)


def mark_translations(
    a: Vectors | ThesisVectors, b: Vectors | ThesisVectors, forward: Links, backward: Links
) -> tuple[Marks, Marks]:
    """For the links from a to b, and for those from b to a. (source section x rank)"""
    if a.language == b.language:
        return np.zeros_like(forward.weak), np.zeros_like(backward.weak)
    there, back = Spotting(a, b, forward, backward), Spotting(b, a, backward, forward)
    return there.marks(back), back.marks(there)


@dataclass(frozen=True)
class Spotting:
    """In one direction."""

    source: Vectors | ThesisVectors
    target: Vectors | ThesisVectors
    links: Links
    reverse: Links

    @cached_property
    def counterparts(self) -> Positions:
        """Of each section's links, the one that is most like a translation."""
        likeness = self.links.confidence if self._openings is None else self._openings * self.links.confidence**0.1
        best = (likeness * (self._factors + _LEAST_FACTOR) ** 0.25).argmax(axis=1)
        return np.take_along_axis(self.links.targets, best[:, None], axis=1)[:, 0]

    def marks(self, back: "Spotting") -> Marks:
        found = self.counterparts
        mutual = back.counterparts[found] == self.source.outline.positions
        marks = (self.links.targets == found[:, None]) & (self._factors > _LEAST_FACTOR) & ~self.links.weak
        if self._openings is not None:
            marks &= self._openings > _LIKE_OPENING
        return np.asarray(marks & (mutual & (self._translated | back._translated[found]))[:, None])

    @cached_property
    def _lengths(self) -> tuple[Floats, Floats]:
        """Of each section with all below it, and of the targets of its links. (source x 1), (source x rank)"""
        return np.exp(self.source.outline.size)[:, None], np.exp(self.target.outline.size)[self.links.targets]

    @cached_property
    def _paired(self) -> NDArray[np.bool_]:
        """The section and its first link are each other's best, which lengths have had little say in."""
        return np.asarray(self.reverse.targets[self.links.targets[:, 0], 0] == self.source.outline.positions)

    @cached_property
    def _usual_ratio(self) -> float:
        ours, theirs = (lengths[self._paired, :1] for lengths in self._lengths)
        return float(_RATIOS[length_factor(ours, theirs, _RATIOS).sum(axis=0).argmax()])

    @cached_property
    def _factors(self) -> Floats:
        return length_factor(*self._lengths, self._usual_ratio)

    @cached_property
    def _openings(self) -> Floats | None:
        """The cosine of the first passages of linked sections; None without a model. (source x rank)"""
        if not (isinstance(self.source, Vectors) and isinstance(self.target, Vectors)):
            return None
        passages = self.source.passages, self.target.passages
        if not passages[0].encodings.values.size:
            return None
        centred = centred_pair(passages[0].encodings, passages[1].encodings)
        ours, theirs = (
            vectors[np.unique(own.sections, return_index=True)[1]]
            for vectors, own in zip(centred, passages, strict=True)
        )
        return np.asarray(np.maximum(np.einsum("sd,srd->sr", ours, theirs[self.links.targets]), 0), np.float32)

    @cached_property
    def _length_evidence(self) -> Floats:
        """The log-odds that the first link's length is a translation's, against any section's. (source)

        It is near 0 in books whose sections are all of one length, where agreeing proves nothing.
        """
        ours, any_length = self._lengths[0], np.quantile(np.exp(self.target.outline.size), np.linspace(0, 1, 50))
        by_chance = length_factor(ours, any_length, self._usual_ratio).mean(axis=1) + 0.02
        return np.asarray(np.log(_REWORKED + (1 - _REWORKED) * self._factors[:, 0] / by_chance), np.float32)

    @cached_property
    def _translated(self) -> NDArray[np.bool_]:
        """The section's book or chapter reads like a translation. (source)"""
        chapters = self.source.outline.chapter
        agreeing = [chapter for chapter in np.unique(chapters) if self._agree(self._paired & (chapters == chapter))]
        # With the model's help a few sections are enough, so a longer chapter does not borrow its book's verdict.
        pairs = np.bincount(chapters, self._paired)[chapters]
        undecided = (pairs < _ENOUGH_PAIRS) | (self._openings is None)
        return np.asarray(np.isin(chapters, agreeing) | (undecided & self._agree(self._paired)))

    def _agree(self, sections: NDArray[np.bool_]) -> bool:
        count = int(sections.sum())
        if self._openings is not None and count:
            # The fewer the sections, the more alike they must be.
            alike = np.median(self._openings[sections, 0]) > _SAME_OPENING + 0.2 / count
            if alike and np.median(self._factors[sections, 0]) > 0.5:
                return True
        return bool(self._length_evidence[sections].sum() > _LEAST_LENGTH_EVIDENCE + _LENGTH_EVIDENCE * count)
