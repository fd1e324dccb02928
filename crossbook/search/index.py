"""What search keeps of one book. It depends on nothing but that book's analysis."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.books.types import Book
from crossbook.linking.default.arrays import Positions, tally
from crossbook.linking.default.outline import Outline
from crossbook.search.years import words_and_years
from crossbook.text.analysis import analyzer_for

if TYPE_CHECKING:
    from crossbook.linking.default.vectors import Vectors

VERSION = 3
"""Raise it with any change to `BookIndex` or to how it is built."""

Codes = NDArray[np.int8]
"""The model's vectors, each at a scale of its own. Without a model they have no dimensions."""


@dataclass(frozen=True)
class BookIndex:
    language: str
    outline: Outline
    stems: list[str]
    """Of its terms: first the words and phrases that linking knows, then all the rarer words."""
    spellings: list[str]
    """The commonest of each term."""
    counts: sparse.csr_array
    """In each section's own text. (section x term)"""
    title_counts: sparse.csr_array
    """(section x term)"""
    term_codes: Codes
    """Of the terms that linking knows."""
    forms: list[str]
    """Every word as it is spelt, function words and inflections too, and every year."""
    form_counts: sparse.csr_array
    """(section x form)"""
    passage_sections: Positions
    """Sorted; every section has a passage."""
    passage_codes: Codes
    title_codes: Codes
    title_repeats: Positions
    """How many sections of the book have each section's title."""

    def without_model(self) -> "BookIndex":
        terms, passages, titles = (codes[:, :0] for codes in (self.term_codes, self.passage_codes, self.title_codes))
        return replace(self, term_codes=terms, passage_codes=passages, title_codes=titles)

    def with_texts(self, texts: Mapping[int, str]) -> "BookIndex":
        """With more words in the sections at these positions. Phrases and vectors stay those of the book's own text."""
        if not texts:
            return self
        analyzer = analyzer_for(self.language)
        words = [words_and_years(texts.get(position, ""), analyzer) for position in range(len(self.title_repeats))]
        forms, form_counts = _counted(words, self.forms)
        stems, counts = _counted((filter(None, map(analyzer.stem, some)) for some in words), self.stems)
        spellings = {analyzer.stem(word): word for word in chain(*words)}
        return replace(
            self,
            outline=replace(self.outline, own_length=self.outline.own_length + counts.sum(axis=1)),
            stems=stems,
            spellings=[*self.spellings, *(spellings[stem] for stem in stems[len(self.stems) :])],
            counts=_widened(self.counts, len(stems)) + counts,
            title_counts=_widened(self.title_counts, len(stems)),
            forms=forms,
            form_counts=_widened(self.form_counts, len(forms)) + form_counts,
        )


def build_index(book: Book, vectors: "Vectors") -> BookIndex:
    analyzer, vocabulary = analyzer_for(book.language), vectors.vocabulary
    sections = [node.section for node in book.nodes()]
    texts = chain((section.text for section in sections), (section.title for section in sections))
    forms, of_forms = _counted(words_and_years(text, analyzer) for text in texts)
    in_texts, in_titles = of_forms[: len(sections)], of_forms[len(sections) :]

    known = set(vocabulary.stems)
    rare: dict[str, list[int]] = {}
    for number, form in enumerate(forms):
        if (stem := analyzer.stem(form)) and stem not in known:
            rare.setdefault(stem, []).append(number)
    columns = np.repeat(np.arange(len(rare)), [len(of_stem) for of_stem in rare.values()])
    stemming = tally(np.fromiter(chain(*rare.values()), np.int32), columns, (len(forms), len(rare)))
    return BookIndex(
        language=book.language,
        outline=vectors.outline,
        stems=[*vocabulary.stems, *rare],
        spellings=[*vocabulary.spellings, *(forms[of_stem[0]] for of_stem in rare.values())],
        counts=sparse.hstack([vocabulary.counts, in_texts @ stemming], format="csr"),
        title_counts=sparse.hstack([vocabulary.title_counts, in_titles @ stemming], format="csr"),
        term_codes=vocabulary.encodings.values,
        forms=forms,
        form_counts=in_texts + in_titles,
        passage_sections=vectors.passages.sections,
        passage_codes=vectors.passages.encodings.values,
        title_codes=vectors.titles.values,
        title_repeats=vectors.title_repeats,
    )


def _counted(texts: Iterable[Iterable[str]], known: Iterable[str] = ()) -> tuple[list[str], sparse.csr_array]:
    """The `known` words followed by the texts' others, and how often each text has each. (text x word)"""
    numbers: defaultdict[str, int] = defaultdict(lambda: len(numbers), {word: at for at, word in enumerate(known)})
    words = [[numbers[word] for word in text] for text in texts]
    rows = np.repeat(np.arange(len(words)), list(map(len, words)))
    return list(numbers), tally(rows, np.fromiter(chain(*words), np.int32), (len(words), len(numbers)))


def _widened(counts: sparse.csr_array, columns: int) -> sparse.csr_array:
    return sparse.csr_array((counts.data, counts.indices, counts.indptr), shape=(counts.shape[0], columns))
