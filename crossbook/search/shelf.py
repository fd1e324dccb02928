"""The indexes of a collection's books in one language, joined so that a query is a few array operations.

Hidden sections are taken out first. They leave no trace in frequencies, spellings or means.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.linking.default.arrays import Floats, Positions, tally, unit
from crossbook.linking.default.outline import Outline
from crossbook.search.index import BookIndex, Codes
from crossbook.search.spelling import script_of
from crossbook.text.analysis import Analyzer, analyzer_for
from crossbook.text.designators import pairs_in
from crossbook.translation.termbase import Termbase

_LEAST_SPREAD = 0.01
"""A lone text is its own mean."""
_WORDS_TO_TELL_A_SCRIPT = 100

Place = tuple[str, int]
"""A book's id, and the position of a section in it."""


@dataclass(frozen=True, slots=True)
class Volume:
    """A book as students see it."""

    id: str
    index: BookIndex
    visible: NDArray[np.bool_]
    """What is below a hidden section is hidden too. (section)"""


class Space:
    """Encoded texts of one kind."""

    def __init__(self, codes: Codes) -> None:
        vectors = unit(codes.astype(np.float32))
        self.mean: Floats = vectors.sum(axis=0) / np.float32(max(len(codes), 1))
        self._lengths = np.sqrt(np.maximum(1 - 2 * (vectors @ self.mean) + self.mean @ self.mean, _LEAST_SPREAD))
        # A product with a few queries takes half as long this way round.
        self.vectors = np.asfortranarray(vectors)

    def compare(self, queries: Floats) -> Floats:
        """The cosines of what sets queries and texts apart from the mean. (query x text)"""
        apart = unit(queries - self.mean)
        return np.asarray((apart @ self.vectors.T - (apart @ self.mean)[:, None]) / self._lengths)

    def centred(self) -> Floats:
        return np.asarray((self.vectors - self.mean) / self._lengths[:, None])


class Shelf:
    """Sections are numbered through all the books, and so are terms."""

    def __init__(self, language: str, volumes: Sequence[Volume], termbase: Termbase) -> None:
        self.language = language
        self.analyzer = analyzer_for(language)
        self.book_ids = [volume.id for volume in volumes]
        self.books = np.repeat(np.arange(len(volumes)), [volume.visible.sum() for volume in volumes])
        self.places = [(volume.id, at) for volume in volumes for at in np.flatnonzero(volume.visible).tolist()]
        self.numbers = {place: section for section, place in enumerate(self.places)}
        self.outline = _forest(volumes)
        self.title_repeats = np.concatenate([volume.index.title_repeats[volume.visible] for volume in volumes])
        self.titles = Space(np.concatenate([volume.index.title_codes[volume.visible] for volume in volumes]))
        shown = [(volume.index, volume.visible, volume.visible[volume.index.passage_sections]) for volume in volumes]
        self.passages = Space(np.concatenate([index.passage_codes[kept] for index, _, kept in shown]))
        sizes = np.concatenate([np.bincount(index.passage_sections)[visible] for index, visible, _ in shown])
        self.first_passages = np.cumsum(sizes) - sizes
        """(section)"""
        self.topics = unit(self.outline.within @ np.add.reduceat(self.passages.centred(), self.first_passages))
        """Of each section with all below it. (section x dimension)"""

        self.terms, self.spellings, codes = _merged_terms(volumes)
        self.forms = _forms(volumes)
        if not all(volume.visible.all() for volume in volumes):
            self.spellings = _in_forms(self.spellings, self.forms, self.analyzer)
        self.encoded_terms = Space(codes)
        """Of the first so many terms."""
        self.stems = list(self.terms)
        self.designators = pairs_in((stems.split(" ") for stems in self.stems), self.spellings)
        numbers = [np.array([self.terms.get(stem, -1) for stem in volume.index.stems], np.int32) for volume in volumes]
        self.counts = self._by_term((v.index.counts[v.visible] for v in volumes), numbers)
        """In own text. (term x section)"""
        self.title_counts = self._by_term((v.index.title_counts[v.visible] for v in volumes), numbers)
        """(term x section)"""
        self.title_lengths = np.array([" " not in stem for stem in self.stems], np.float32) @ self.title_counts
        self.concept_terms = self._concept_terms(termbase)
        """1 where the term names the concept. (concept x term)"""
        self.concept_counts = (self.concept_terms @ (self.counts + self.title_counts)).T.tocsr()
        """In own text and title. (section x concept)"""
        self.concept_totals = self.concept_counts.sum(axis=0)
        self.script = script_of("".join(self.forms[:_WORDS_TO_TELL_A_SCRIPT]))

    def __len__(self) -> int:
        return len(self.places)

    def term(self, text: str) -> int | None:
        return self.terms.get(" ".join(self.analyzer.name_stems(text)) or text)

    def terms_of(self, concept: int) -> list[int]:
        first, last = self.concept_terms.indptr[concept : concept + 2]
        return list(self.concept_terms.indices[first:last].tolist())

    def _by_term(self, counts: Iterable[sparse.csr_array], numbers: list[Positions]) -> sparse.csr_array:
        parts = [
            sparse.csr_array((part.data, number[part.indices], part.indptr), shape=(part.shape[0], len(self.terms)))
            for part, number in zip(counts, numbers, strict=True)
        ]
        return sparse.vstack(parts, format="csr").T.tocsr()

    def _concept_terms(self, termbase: Termbase) -> sparse.csr_array:
        phrases = termbase.phrases(self.language)
        words = list(phrases.words)
        terms = np.array([self.terms.get(" ".join(words[word] for word in run), -1) for run in phrases.word_runs], int)
        used = np.flatnonzero(terms >= 0).tolist()
        known = np.array(
            [phrase for phrase in used if phrases.may_be_spelt(phrase, self.spellings[terms[phrase]])], int
        )
        return phrases.concept_phrases @ tally(known, terms[known], (len(terms), len(self.terms)))


def _forest(volumes: Sequence[Volume]) -> Outline:
    parents, ends, offset = [], [], 0
    for volume in volumes:
        before = offset + np.cumsum([0, *volume.visible], dtype=np.int32)
        parents.append(before[volume.index.outline.parent[volume.visible]])
        ends.append(before[volume.index.outline.end[volume.visible]])
        offset = before[-1]
    lengths = [volume.index.outline.own_length[volume.visible] for volume in volumes]
    return Outline(np.concatenate(parents), np.concatenate(ends), np.concatenate(lengths))


def _merged_terms(volumes: Sequence[Volume]) -> tuple[dict[str, int], list[str], Codes]:
    """Those with a vector come first. The book that uses a term most gives its spelling and its vector."""
    best: defaultdict[str, tuple[bool, float, int, int]] = defaultdict(lambda: (False, 0, 0, 0))
    for book, volume in enumerate(volumes):
        index = volume.index
        uses = volume.visible.astype(np.float32) @ (index.counts + index.title_counts)
        for term, count in zip(np.flatnonzero(uses).tolist(), uses[uses > 0].tolist(), strict=True):
            stem = index.stems[term]
            best[stem] = max(best[stem], (term < len(index.term_codes), count, book, term))
    stems = sorted(best, key=lambda stem: not best[stem][0])
    sources = [(volumes[book].index, term) for _, _, book, term in map(best.__getitem__, stems)]
    codes = [index.term_codes[term] for index, term in sources if term < len(index.term_codes)]
    return (
        {stem: number for number, stem in enumerate(stems)},
        [index.spellings[term] for index, term in sources],
        np.array(codes, np.int8).reshape(len(codes), volumes[0].index.term_codes.shape[1]),
    )


def _in_forms(spellings: list[str], forms: list[str], analyzer: Analyzer) -> list[str]:
    """A book's commonest spelling of a term may stand only in a hidden section."""
    seen, by_stem = set(forms), {analyzer.stem(form): form for form in reversed(forms)}

    def respelt(spelling: str) -> str:
        for word in analyzer.words(spelling):
            if word not in seen and (stem := analyzer.stem(word)):
                spelling = spelling.replace(word, by_stem.get(stem, stem))
        return spelling

    return list(map(respelt, spellings))


def _forms(volumes: Sequence[Volume]) -> list[str]:
    """Every word as it is spelt, the commonest first."""
    counts: Counter[str] = Counter()
    for volume in volumes:
        uses = volume.visible.astype(np.int32) @ volume.index.form_counts
        counts.update({form: count for form, count in zip(volume.index.forms, uses.tolist(), strict=True) if count})
    return [form for form, _ in counts.most_common()]
