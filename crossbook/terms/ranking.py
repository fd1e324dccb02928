"""From the candidates between two books to their term links."""

from collections.abc import Collection

import numpy as np

from crossbook.linking.default.arrays import Floats
from crossbook.terms.arrays import best_of_each
from crossbook.terms.candidates import Candidates
from crossbook.terms.links import LEAST_CONFIDENCE, TermLinks
from crossbook.terms.survey import Survey


def best_links(
    source: Survey,
    target: Survey,
    candidates: Candidates,
    confidence: Floats,
    *,
    book: int,
    hidden: Collection[int] = (),
    least: float = LEAST_CONFIDENCE,
) -> TermLinks:
    """One for each anchor. `book` is the target's number, and `hidden` the positions that nothing may link to."""
    anchors, places = source.anchors, target.places
    section = places.section[candidates.place]
    kept = np.flatnonzero((confidence >= least) & ~np.isin(section, list(hidden)))
    kept = kept[best_of_each(candidates.anchor[kept], confidence[kept], 1)]
    anchor = candidates.anchor[kept]
    return TermLinks(
        section=anchors.section[anchor],
        start=anchors.start[anchor],
        end=anchors.end[anchor],
        term=anchors.term[anchor],
        book=np.full(len(kept), book, np.int32),
        target=section[kept],
        translation=places.spelling[candidates.place[kept]],
        confidence=confidence[kept],
        best_dropped=np.zeros(len(kept), np.float32),
    )
