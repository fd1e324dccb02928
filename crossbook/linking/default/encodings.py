"""Encoded texts, kept so that no text is encoded twice."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from crossbook.encoder.encoder import Encoder
from crossbook.linking.default.arrays import Floats, unit
from crossbook.progress import Progress

_MAX_TOKENS = 160
Known = Mapping[int, bytes]
"""Rows of `Encodings.values` by their key."""


@dataclass(frozen=True)
class Encodings:
    """Without a model, the dimension axis is empty."""

    keys: NDArray[np.uint64]
    """Hashes of the model and the text. (text)"""
    values: NDArray[np.int8]
    """Each vector at a scale of its own. (text x dimension)"""

    @property
    def vectors(self) -> Floats:
        """As the encoder gives them, to within rounding. (text x dimension)"""
        return unit(self.values.astype(np.float32))

    @cached_property
    def mean(self) -> Floats:
        """What all the texts have in common: their language, subject and style."""
        return np.asarray(self.vectors.sum(axis=0) / max(len(self.keys), 1), np.float32)

    @cached_property
    def centred(self) -> Floats:
        """Unit vectors of what sets each text apart from the others. (text x dimension)"""
        return unit(self.vectors - self.mean)

    def __getitem__(self, rows: slice) -> "Encodings":
        return Encodings(self.keys[rows], self.values[rows])

    def known(self) -> Iterable[tuple[int, bytes]]:
        return zip(self.keys.tolist(), map(bytes, self.values), strict=True)


def encode(texts: Sequence[str], encoder: Encoder | None, known: Known, progress: Progress) -> Encodings:
    if encoder is None:
        return Encodings(np.zeros(len(texts), np.uint64), np.zeros((len(texts), 0), np.int8))
    keys = [_key(f"{encoder.fingerprint} {_MAX_TOKENS} {text}") for text in texts]
    missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
    vectors = encoder.encode(list(missing.values()), _MAX_TOKENS, progress)
    rounded = np.rint(vectors * (127 / np.abs(vectors).max(axis=1, keepdims=True))).astype(np.int8)
    fresh = dict(zip(missing, map(bytes, rounded), strict=True))
    values = np.frombuffer(b"".join(fresh.get(key) or known[key] for key in keys), np.int8)
    return Encodings(np.array(keys, np.uint64), values.reshape(len(texts), encoder.dimensions))


def _key(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest())
