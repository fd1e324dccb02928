"""All that the default method computes from one book alone."""

import hashlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import cached
from scipy import sparse

from crossbook.books.types import Book, Node
from crossbook.encoder.encoder import Encoder
from crossbook.linking.default import storage
from crossbook.linking.default.arrays import Positions, tally
from crossbook.linking.default.encodings import Encodings, Known, encode
from crossbook.linking.default.formulas import count_symbols
from crossbook.linking.default.outline import Outline
from crossbook.linking.default.passages import Passages, choose_passages, plain
from crossbook.linking.default.vocabulary import (
    TITLE_WEIGHT,
    TokenStream,
    Vocabulary,
    commonest_spelling,
    count_terms,
    find_terms,
    pairs_in_titles,
)
from crossbook.progress import Progress
from crossbook.text.analysis import analyzer_for
from crossbook.vsm.phrases import OTHER, Phrases

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Vectors:
    """Axes over sections are in reading order, as `Book.nodes` is."""

    digest: str
    """Of the book. It puts any two books in an order that does not depend on which came first."""
    language: str
    outline: Outline
    vocabulary: Vocabulary
    passages: Passages
    titles: Encodings
    paths: Encodings
    """Of each title after those of the sections above it."""
    title_repeats: Positions
    """How many sections of the book have each section's title."""
    symbols: sparse.csr_array
    """Of the formulas in each section's own text. (section x hash)"""

    @property
    def terms(self) -> list[str]:
        return self.vocabulary.spellings

    @cached_property
    def concept_counts(self) -> sparse.csr_array:
        """How often each section's own text and title name each concept of the glossary. (section x concept)"""
        return (self.vocabulary.counts + self.vocabulary.title_counts) @ self.vocabulary.concepts

    @cached_property
    def subtree_mentions(self) -> sparse.csr_array:
        """In each section and all below it. (section x term)"""
        return self.outline.within @ self.vocabulary.mentions

    def to_bytes(self) -> bytes:
        return storage.pack(self)

    def known(self) -> dict[int, bytes]:
        parts = (self.vocabulary.encodings, self.passages.encodings, self.titles, self.paths)
        return {key: row for part in parts for key, row in part.known()}


def once_per_book(derive: Callable[[Vectors], T]) -> Callable[[Vectors], T]:
    """Keeps the result as long as the vectors live. Callers must not change it."""
    return cached(WeakKeyDictionary[Vectors, T](), key=lambda book: book)(derive)


def build_vectors(
    book: Book, glossary: Phrases | None, encoder: Encoder | None, known: Known, progress: Progress
) -> Vectors:
    nodes = book.nodes()
    titles = [node.section.title for node in nodes]
    analyzer = analyzer_for(book.language)
    pairs = pairs_in_titles(titles, analyzer).union(glossary.pairs if glossary else ())
    tokens = TokenStream([node.section.text for node in nodes] + titles, analyzer, pairs)
    outline = Outline(
        parent=np.array([node.position if node.parent is None else node.parent for node in nodes], np.int32),
        end=np.array([node.end for node in nodes], np.int32),
        own_length=tokens.lengths[: len(nodes)],
    )
    titles = [plain(title) for title in titles]
    passages = [(at, f"{title}. {text}") for at, title in enumerate(titles) for text in choose_passages(tokens, at)]
    terms = find_terms(tokens, np.repeat(np.array([1, TITLE_WEIGHT], np.int32), len(nodes)), glossary)
    spellings = [commonest_spelling(tokens, term) for term in terms]
    texts = [spellings, [text for _, text in passages], titles, _paths(nodes, titles)]
    encoded = encode(list(chain(*texts)), encoder, known, progress)
    bounds = pairwise(accumulate(map(len, texts), initial=0))
    of_terms, of_passages, of_titles, of_paths = (encoded[start:stop] for start, stop in bounds)

    stems = [[tokens.stems[word] for word in term.words] for term in terms]
    counts = count_terms(tokens, terms)
    in_texts, in_titles = counts[: len(nodes)], counts[len(nodes) :]
    concepts, parts = _concepts(stems, spellings, glossary)
    return Vectors(
        digest=hashlib.sha256(ascii((book.language, tokens.texts, outline.parent.tolist())).encode()).hexdigest(),
        language=book.language,
        outline=outline,
        vocabulary=Vocabulary(list(map(" ".join, stems)), spellings, in_texts, in_titles, concepts, parts, of_terms),
        passages=Passages(np.array([section for section, _ in passages], np.int32), of_passages),
        titles=of_titles,
        paths=of_paths,
        title_repeats=_repeats(titles),
        symbols=count_symbols(tokens.texts[: len(nodes)]),
    )


def _repeats(titles: list[str]) -> Positions:
    """Numbers are left out, so that "Exercises 3" repeats "Exercises 2"."""
    letters = ["".join(filter(str.isalpha, title.casefold())) for title in titles]
    counts = Counter(letters)
    return np.array([counts[title] if title else 1 for title in letters], np.int32)


def _paths(nodes: list[Node], titles: list[str]) -> list[str]:
    paths: list[str] = []
    for node, title in zip(nodes, titles, strict=True):
        paths.append(title if node.parent is None else f"{paths[node.parent]} > {title}")
    return paths


def _concepts(
    stems: list[list[str]], spellings: list[str], glossary: Phrases | None
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """The concepts that each term names, and those whose names it is a word of."""
    if glossary is None:
        return (sparse.csr_array((len(stems), 0), dtype=np.float32),) * 2

    def through(numbers: list[int], concepts: sparse.csr_array) -> sparse.csr_array:
        rows = np.flatnonzero(np.array(numbers, int) != OTHER)
        return tally(rows, np.array(numbers)[rows], (len(stems), concepts.shape[1])) @ concepts.T.tocsr()

    runs = [tuple(glossary.words.get(stem, OTHER) for stem in run) for run in stems]
    phrase_of = {run: phrase for phrase, run in enumerate(glossary.word_runs)}
    phrases = zip((phrase_of.get(run, OTHER) for run in runs), spellings, strict=True)
    named = [phrase if glossary.may_be_spelt(phrase, spelling) else OTHER for phrase, spelling in phrases]
    return (
        through(named, glossary.concept_phrases),
        through([run[0] if len(run) == 1 else OTHER for run in runs], glossary.concept_words),
    )
