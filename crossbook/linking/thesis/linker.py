import hashlib

import numpy as np
import Stemmer

from crossbook.books.types import Book
from crossbook.errors import InputError
from crossbook.glossaries.types import Glossary
from crossbook.languages import language_name
from crossbook.linking.default.arrays import Positions
from crossbook.linking.default.storage import unpack
from crossbook.linking.thesis.confidence import WEAK_BELOW, confidence, evidence
from crossbook.linking.thesis.config import ThesisMethod, Transformation
from crossbook.linking.thesis.shared_terms import shared_terms
from crossbook.linking.thesis.similarity import Similarity, cosine, with_parent_baseline
from crossbook.linking.thesis.space import Corpus, Engine, sparse_engine
from crossbook.linking.thesis.transformations import transform
from crossbook.linking.thesis.vectors import ThesisVectors, build_vectors
from crossbook.linking.types import LINKS_PER_BOOK, Links
from crossbook.progress import Progress, unwatched
from crossbook.vsm.phrases import CompiledGlossary

MAX_SECTIONS = 5000
"""Every section of one book is compared with every section of the other, in memory."""

_REVISION = 4
"""Raise it with any change that alters vectors or links, one to text analysis included."""


class ThesisLinker:
    """Its corpus is the pair of books, so that a third book changes nothing."""

    def __init__(self, method: ThesisMethod, glossary: Glossary | None) -> None:
        if glossary is None:
            raise InputError(
                "The thesis method compares sections by a glossary's concepts, and there is no glossary. "
                "Give one, or use the default method, which needs none."
            )
        self.method = method
        self.glossary = CompiledGlossary(glossary)
        self._engine: Engine = sparse_engine
        if method.engine == "lucene":
            from crossbook.vsm.lucene import LuceneIndex

            self._engine = LuceneIndex
        inputs = f"{_REVISION} {Stemmer.version()} {method.model_dump_json()} {glossary.model_dump_json()}"
        self.fingerprint = hashlib.sha256(inputs.encode()).hexdigest()

    def prepare(self, book: Book, previous: bytes | None = None, progress: Progress = unwatched) -> ThesisVectors:
        if (sections := len(book.nodes())) > MAX_SECTIONS:
            raise InputError(
                f"{book.title or book.id} has {sections:,} sections, and the thesis method takes {MAX_SECTIONS:,}. "
                "Split the book, or use the default method."
            )
        phrases = self.glossary.phrases(book.language)
        if not phrases.words:
            raise InputError(
                f"The glossary has no terms in {language_name(book.language, 'en')}, the language of "
                f"{book.title or book.id}, so the thesis method cannot link it. Add some, or use the default method."
            )
        return build_vectors(book, phrases, progress)

    def load(self, data: bytes) -> ThesisVectors:
        return unpack(ThesisVectors, data)

    def link(self, a: ThesisVectors, b: ThesisVectors) -> tuple[Links, Links]:
        # Sums over the corpus round differently in another order.
        if a.to_bytes() > b.to_bytes():
            return self.link(b, a)[::-1]
        scores = similarity(Corpus([a, b], self.glossary, self._engine), self.method)
        return self._links(a, b, scores), self._links(b, a, scores.T)

    def _links(self, source: ThesisVectors, target: ThesisVectors, scores: Similarity) -> Links:
        targets = best_targets(scores)
        shared = shared_terms(source, target, targets, self.glossary)
        chances = confidence(evidence(scores, targets, shared))
        return Links(targets, chances, chances < WEAK_BELOW, shared.best)


def similarity(corpus: Corpus, method: ThesisMethod) -> Similarity:
    """Between the two books of a corpus."""
    a, b = (book.outline for book in corpus.books)
    space = corpus.space(method)

    def cosines(steps: tuple[Transformation, ...]) -> Similarity:
        return cosine(transform(space, steps, corpus.parents).values, len(a))

    own = cosines(method.transformations)
    if not method.parent_weight:
        return own
    of_parents = own if method.parent_transformations is None else cosines(method.parent_transformations)
    return with_parent_baseline(own, of_parents, a, b, method.parent_weight)


def best_targets(scores: Similarity) -> Positions:
    """Among equals, the earlier section. (source section x rank)"""
    return np.argsort(-scores, axis=1, kind="stable")[:, :LINKS_PER_BOOK].astype(np.int32)
