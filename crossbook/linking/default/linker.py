"""The default method behind the `Linker` contract."""

import hashlib
from collections import ChainMap
from contextlib import nullcontext, suppress
from threading import Lock
from zipfile import BadZipFile

import numpy as np

from crossbook.books.types import Book
from crossbook.encoder.encoder import Encoder
from crossbook.glossaries.types import Glossary
from crossbook.linking.default import storage
from crossbook.linking.default.arrays import Floats, Positions, best_columns
from crossbook.linking.default.candidates import Signals
from crossbook.linking.default.lexicon import induce_lexicon
from crossbook.linking.default.parts import from_both, halves, into_both
from crossbook.linking.default.ranker import Ranker, shipped_weights
from crossbook.linking.default.shared_terms import SharedTerms
from crossbook.linking.default.signals import gather_signals
from crossbook.linking.default.vectors import Vectors, build_vectors
from crossbook.linking.types import LINKS_PER_BOOK, Links
from crossbook.progress import Progress, unwatched
from crossbook.vsm.phrases import CompiledGlossary

_VERSION = 8
"""Raise it with any change to the code that changes vectors or links."""
MOST_SECTIONS_AT_ONCE = 3200
_MOST_REMEMBERED_TERMS = 100_000
_HUGE_PAIR = 2_000_000
"""Sections of one book times those of the other. Such pairs take turns, since each needs up to 500 MB."""
_huge_pairs = Lock()


class DefaultLinker:
    def __init__(self, glossary: Glossary | None, encoder: Encoder | None, weights: str | None = None) -> None:
        """`weights` are refitted ones. Those that were fitted with a model are of no use without one, or vice versa."""
        self._glossary = CompiledGlossary(glossary) if glossary else None
        self._encoder = encoder
        self.ranker = Ranker.model_validate_json(weights or shipped_weights(encoder is not None))
        if self.ranker.with_model != (encoder is not None):
            self.ranker = Ranker.model_validate_json(shipped_weights(encoder is not None))
        terms = [concept.terms for concept in glossary.concepts] if glossary else None
        parts = (_VERSION, terms, encoder and encoder.fingerprint, self.ranker.model_dump_json())
        self.fingerprint = hashlib.sha256(ascii(parts).encode()).hexdigest()
        # Books of one subject and language share most of their terms.
        self._remembered_terms: dict[int, bytes] = {}

    def prepare(self, book: Book, previous: bytes | None = None, progress: Progress = unwatched) -> Vectors:
        phrases = self._glossary.phrases(book.language) if self._glossary else None
        known = ChainMap(_encoded_in(previous), self._remembered_terms)
        vectors = build_vectors(book, phrases, self._encoder, known, progress)
        if len(self._remembered_terms) > _MOST_REMEMBERED_TERMS:
            self._remembered_terms = {}
        self._remembered_terms.update(vectors.vocabulary.encodings.known())
        progress(1)
        return vectors

    def load(self, data: bytes) -> Vectors:
        return storage.unpack(Vectors, data)

    def link(self, a: Vectors, b: Vectors) -> tuple[Links, Links]:
        # Sums of floats depend on their order, so a pair is always worked out the same way round.
        if b.digest < a.digest:
            return self.link(b, a)[::-1]
        with _huge_pairs if len(a.outline) * len(b.outline) > _HUGE_PAIR else nullcontext():
            from_a, from_b = self._link(a, b)
        return from_a, from_a if a.digest == b.digest else from_b

    def _link(self, a: Vectors, b: Vectors) -> tuple[Links, Links]:
        if len(a.outline) > MOST_SECTIONS_AT_ONCE:
            first, second = halves(a)
            (from_first, to_first), (from_second, to_second) = self._link(first, b), self._link(second, b)
            return from_both(from_first, from_second), into_both(to_first, to_second, len(first.outline))
        if len(b.outline) > MOST_SECTIONS_AT_ONCE:
            return self._link(b, a)[::-1]
        lexicon = induce_lexicon(a, b)
        (in_b, sure_of_b), (in_a, sure_of_a) = (rank(self.ranker, signals) for signals in gather_signals(a, b, lexicon))
        terms, weak_below = SharedTerms(a, b, lexicon), self.ranker.calibration.weak_below
        return (
            Links(in_b, sure_of_b, sure_of_b < weak_below, terms.from_a(in_b)),
            Links(in_a, sure_of_a, sure_of_a < weak_below, terms.from_b(in_a)),
        )


def rank(ranker: Ranker, signals: Signals) -> tuple[Positions, Floats]:
    """The best targets of each source section, and the confidence in them. (source x rank)"""
    scores = ranker.scores(signals.values)
    best = best_columns(scores, LINKS_PER_BOOK)
    confidence = np.take_along_axis(ranker.calibration.confidence(scores, signals.values), best, axis=1)
    return np.take_along_axis(signals.targets, best, axis=1), np.minimum.accumulate(confidence, axis=1)


def _encoded_in(previous: bytes | None) -> dict[int, bytes]:
    # Another method's or version's vectors are simply of no help.
    with suppress(KeyError, ValueError, EOFError, BadZipFile):
        return storage.unpack(Vectors, previous).known() if previous else {}
    return {}
