"""The stored form of one section's links into one book: fixed-width records of little-endian 16-bit numbers.

A record is the score, the target's position, the flags, and the shared terms as pairs of indexes into the two
analyses' terms. The score is the confidence in ten-thousandths, plus `STRONG` unless the link is weak, so that
sorting by it puts weak links last.
"""

import struct
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from crossbook.linking.types import TERMS_PER_LINK, Links

CONFIDENCE_STEPS = 10_000
STRONG = 1 << 14
TRANSLATION = 1
NO_TERM = 0xFFFF
TERM_PLACES = tuple(range(3, 3 + 2 * TERMS_PER_LINK, 2))

_RECORD = struct.Struct(f"<{3 + 2 * TERMS_PER_LINK}H")


def pack(links: Links, flags: NDArray[np.integer] | int = 0) -> Iterator[tuple[int, bytes]]:
    """For each source section, its best score and its records."""
    scores = np.rint(links.confidence * CONFIDENCE_STEPS).astype(np.int32) + STRONG * ~links.weak
    head = np.stack(np.broadcast_arrays(scores, links.targets, flags), axis=-1)
    records = np.concatenate([head, links.terms.reshape(*scores.shape, -1)], axis=-1).astype("<u2")
    return zip(scores[:, 0].tolist(), map(np.ndarray.tobytes, records), strict=True)


def unpack(packed: bytes, lowest_score: int = 0) -> Iterator[tuple[int, ...]]:
    """Best first."""
    for record in _RECORD.iter_unpack(packed):
        if record[0] < lowest_score:
            return
        yield record
