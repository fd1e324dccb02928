"""What term links need to know of one book alone: how term-like its terms are, where it uses and introduces them.

Each float field of the three tables is a feature of the ranker, under the field's name.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from crossbook.books.types import Book
from crossbook.linking.default.arrays import Floats, Positions
from crossbook.linking.default.vectors import Vectors
from crossbook.terms.arrays import best_of_each, floats, pick
from crossbook.terms.everyday import Examples
from crossbook.terms.occurrences import Flags, Occurrences

PLACES_PER_TERM = 4
_SHORTEST_ANCHOR = 2
_OPENING = 200
"""Characters."""
_STOCK_TITLE = 3
"""A title that a book has this often, such as "Exercises", names no topic."""


@dataclass(frozen=True)
class Terms:
    """Over the terms of the book's vocabulary."""

    titled: Floats
    """The greatest share of a title's topic that it makes up."""
    link_frequency: Floats
    """How often the book points at it: in titles and index entries."""
    in_glossary: Floats
    defined: Floats
    is_phrase: Floats
    letters: Floats
    generality: Floats
    """The share of the sections that use it."""
    frequency: Floats
    burstiness: Floats
    in_stock_titles: Floats
    modifies: Floats
    """The share of its uses that another word follows at once. With `is_modified`, it tells nouns from the rest."""
    is_modified: Floats
    in_phrases: Floats
    as_label: Floats
    """The share of its uses that open a sentence, as "Example" does."""
    on_topic: Floats
    """Its likeness, to the model, to the book's titles."""
    everyday: Floats
    technicality: Floats


@dataclass(frozen=True)
class Anchors:
    """One for each term in each section's own text: its first use on its own, or failing that its first."""

    section: Positions
    term: Positions
    start: Positions
    end: Positions
    first_use: Floats
    """From 0 at the start of the text to 1 at its end."""
    last_use: Floats
    this_use: Floats
    uses: Floats
    in_title: Floats
    in_phrase: Floats
    in_collocation: Floats
    hyphenated: Floats
    unusual_spelling: Floats
    after_word: Floats
    before_word: Floats


@dataclass(frozen=True)
class Places:
    """The few sections that are likeliest to introduce each term, ordered by term."""

    section: Positions
    term: Positions
    spelling: NDArray[np.bytes_]
    """As the section has it, in UTF-8."""
    title_share: Floats
    title_is_term: Floats
    indexed: Floats
    """Unless the title is the term, to which an index entry adds nothing."""
    named: Floats
    named_exactly: Floats
    opens_text: Floats
    """How near to the start of the section it first stands."""
    described: Floats
    in_definition: Floats
    first_in_book: Floats
    earliness: Floats
    """The share of the book's uses that come from here on."""
    uses: Floats
    share_of_uses: Floats
    density: Floats
    size: Floats
    stock_title: Floats
    behind_best: Floats
    """How much less promising it looks than the term's best place."""


@dataclass(frozen=True)
class Survey:
    terms: Terms
    anchors: Anchors
    places: Places


def survey_book(book: Book, vectors: Vectors, examples: Examples) -> Survey:
    sections = [node.section for node in book.nodes()]
    texts = [section.text for section in sections] + [section.title for section in sections]
    found = Occurrences(texts + [entry.term for entry in book.index], book.language, vectors.vocabulary)
    uses = _Uses(book, vectors, found)
    lengths = np.array([len(section.text) for section in sections])
    return Survey(uses.terms(examples), uses.anchors(lengths), uses.places())


class _Uses:
    """The occurrences in texts and titles, gathered into cells: one for each term and section that has any."""

    def __init__(self, book: Book, vectors: Vectors, found: Occurrences) -> None:
        self.vectors, self.found = vectors, found
        self.size = size = len(vectors.outline)
        self.term_count = len(vectors.terms)
        self.section = found.text % size
        self.in_text, in_title = found.text < size, (found.text >= size) & (found.text < 2 * size)
        self.is_stock = vectors.title_repeats >= _STOCK_TITLE
        self.in_stock_title = in_title & self.is_stock[self.section]
        self.in_title = in_title & ~self.in_stock_title
        self.in_glossary = np.diff(vectors.vocabulary.concepts.indptr) > 0
        self.indexed = _index_cells(book, found, size)
        self.title_share = self.in_title * found.share_of_topic * np.where(found.is_spelt_as_usual, 1, 0.5)

        self.keys, self.cell = np.unique(found.term * size + self.section, return_inverse=True)
        self.cell_term, self.cell_section = np.divmod(self.keys, size)
        self.inside = found.lies_inside(self._is_set_phrase()[found.term])
        self.alone = self.in_text & ~self.inside & ~found.is_hyphenated & found.is_spelt_as_usual

    def terms(self, examples: Examples) -> Terms:
        found, vectors = self.found, self.vectors
        count = self._per_term(self.in_text)
        sections = np.bincount(self.cell_term, self._per_cell(self.in_text) > 0, self.term_count)
        titled = np.zeros(self.term_count)
        np.maximum.at(titled, found.term, self.title_share)
        index_entries = np.bincount(self.indexed // self.size, minlength=self.term_count)

        def share(flags: Flags) -> Floats:
            return floats((self._per_term(flags & self.in_text) + 0.5) / (count + 2))

        return Terms(
            titled=floats(np.maximum(titled, index_entries > 0)),
            link_frequency=floats(np.log1p(self._per_term(self.in_title & ~self.inside) + index_entries)),
            in_glossary=floats(self.in_glossary),
            defined=floats(np.log1p(self._per_term(self.alone & self._defines)) / np.log(count + 3)),
            is_phrase=floats(vectors.vocabulary.is_phrase),
            letters=floats(np.log([len(spelling.encode(errors="replace")) + 1 for spelling in vectors.terms])),
            generality=floats(sections / (self.size + 5)),
            frequency=floats(np.log1p(count)),
            burstiness=floats(np.log((count + 1) / (sections + 1))),
            in_stock_titles=floats(self._per_term(self.in_stock_title) > 0),
            modifies=share(found.precedes_a_word),
            is_modified=share(found.follows_a_word),
            in_phrases=share(self.inside | found.is_hyphenated),
            as_label=share(found.opens_a_sentence),
            on_topic=floats(vectors.vocabulary.encodings.centred @ vectors.titles.mean),
            everyday=examples.likeness_to_everyday(vectors.vocabulary.encodings.vectors),
            technicality=examples.technicality(vectors.vocabulary.encodings.vectors),
        )

    def anchors(self, lengths: NDArray[np.intp]) -> Anchors:
        found = self.found
        usable = np.flatnonzero(self.in_text & (found.end - found.start >= _SHORTEST_ANCHOR))
        cells = self.cell[usable]
        merit = 4 * self.alone + 2 * ~self.inside + ~(found.follows_a_word | found.precedes_a_word)
        chosen = usable[best_of_each(cells, merit[usable], 1)]
        first, last = (usable[best_of_each(cells, sign * found.start[usable], 1)] for sign in (-1, 1))
        section, cell = self.section[chosen], self.cell[chosen]
        return Anchors(
            section=section.astype(np.int32),
            term=found.term[chosen].astype(np.int32),
            start=found.start[chosen],
            end=found.end[chosen],
            first_use=floats(found.start[first] / lengths[section]),
            last_use=floats(found.start[last] / lengths[section]),
            this_use=floats(found.start[chosen] / lengths[section]),
            uses=floats(np.log1p(self._per_cell(self.alone)[cell])),
            in_title=floats(self._per_cell(self.in_title)[cell] > 0),
            in_phrase=floats(self.inside[chosen]),
            in_collocation=floats(found.lies_inside(found.words > 1)[chosen]),
            hyphenated=floats(found.is_hyphenated[chosen]),
            unusual_spelling=floats(~found.is_spelt_as_usual[chosen]),
            after_word=floats(found.follows_a_word[chosen]),
            before_word=floats(found.precedes_a_word[chosen]),
        )

    def places(self) -> Places:
        found, outline = self.found, self.vectors.outline
        term, section = self.cell_term, self.cell_section
        own = self._per_cell(self.alone)
        so_far = np.append(0, np.cumsum(own))

        def uses_before(position: NDArray[np.integer] | int) -> Floats:
            return floats(so_far[np.searchsorted(self.keys, term * self.size + position)])

        earlier, total = so_far[:-1] - uses_before(0), uses_before(self.size) - uses_before(0)
        title_share = np.zeros(len(term))
        np.maximum.at(title_share, self.cell, self.title_share)
        # A title speaks for all below it; a section that merely uses the term, for its own text.
        is_titled = title_share > 0
        uses = np.where(is_titled, uses_before(outline.end[section]) - so_far[:-1], own)
        size = np.where(is_titled, outline.size[section], np.log(outline.own_length[section] + 10))
        named, named_exactly, described, in_definition = (
            self._per_cell(self.alone & flags) > 0
            for flags in (found.is_named, found.is_the_name, found.is_described, found.is_in_a_definition)
        )
        indexed, is_stock = np.isin(self.keys, self.indexed), self.is_stock[section]
        earliness = 1 - earlier / (total + 1)
        # "The normal distribution" is not where "distribution" is introduced.
        is_narrower = is_titled & (self._per_cell(self.in_title & ~self.inside) == 0)
        opens_text = np.zeros(len(term))
        np.maximum.at(opens_text, self.cell, self.alone * np.exp(-found.start / _OPENING))
        promise = 4 * title_share**2 + 3 * indexed + 0.5 * named + named_exactly + described + in_definition
        promise += 1.5 * earliness + 0.5 * np.log1p(np.minimum(uses, 20)) - 2 * is_stock - is_narrower
        is_introduced = is_titled | indexed | named | described | in_definition | self.in_glossary[term] | (uses > 2)
        is_real = self._per_cell(self.in_text | self.in_title) > 0
        candidates = np.flatnonzero(is_introduced & is_real & (outline.within @ outline.own_length > 0)[section])
        best = np.zeros(self.term_count)
        np.maximum.at(best, term[candidates], promise[candidates])
        every = Places(
            section=section.astype(np.int32),
            term=term.astype(np.int32),
            spelling=np.empty(len(term), np.bytes_),
            title_share=floats(title_share),
            title_is_term=floats(title_share == 1),
            indexed=floats(indexed & (title_share < 1)),
            named=floats(named),
            named_exactly=floats(named_exactly),
            opens_text=floats(opens_text),
            described=floats(described),
            in_definition=floats(in_definition),
            first_in_book=floats(earlier == 0),
            earliness=floats(earliness),
            uses=floats(np.log1p(np.minimum(uses, 30))),
            share_of_uses=floats(uses / (total + 2)),
            density=floats(np.log(uses + 0.5) - size),
            size=floats(size),
            stock_title=floats(is_stock),
            behind_best=floats(best[term] - promise),
        )
        cells = candidates[best_of_each(term[candidates], promise[candidates], PLACES_PER_TERM)]
        return replace(pick(every, cells), spelling=self._spellings(cells))

    def _spellings(self, cells: NDArray[np.intp]) -> NDArray[np.bytes_]:
        """A title or a definition tends to have the dictionary form, and the shortest form to be uninflected."""
        found = self.found
        merit = 2 * found.is_spelt_as_usual + (self.title_share == 1) + 0.5 * self._defines
        merit = merit - 4 * ~(self.in_text | self.in_title) - (found.end - found.start) / 100
        chosen = best_of_each(self.cell, merit, 1)[cells]
        spellings = map(found.tokens.spelling, found.first[chosen], found.last[chosen])
        return np.array([" ".join(text.replace("$", "").split()).encode(errors="replace") for text in spellings], "S")

    @property
    def _defines(self) -> Flags:
        return self.found.is_named | self.found.is_described | self.found.is_in_a_definition

    def _is_set_phrase(self) -> Flags:
        """Not "compute the mean", which is frequent too: a word inside that is still a term of its own. (term)"""
        vocabulary = self.vectors.vocabulary
        spellings = zip(vocabulary.spellings, vocabulary.stems, strict=True)
        is_tight = np.array([spelling.count(" ") <= stems.count(" ") for spelling, stems in spellings], bool)
        is_entry = np.isin(np.arange(self.term_count), self.indexed // self.size)
        return np.asarray(is_tight | is_entry | self.in_glossary | (self._per_term(self.title_share == 1) > 0))

    def _per_term(self, flags: Flags) -> NDArray[np.intp]:
        return np.bincount(self.found.term[flags], minlength=self.term_count)

    def _per_cell(self, flags: Flags) -> NDArray[np.intp]:
        return np.bincount(self.cell[flags], minlength=len(self.keys))


def _index_cells(book: Book, found: Occurrences, size: int) -> NDArray[np.intp]:
    """The keys of the cells that an index entry points to, where the entry is a term and nothing more."""
    position = {node.section.id: node.position for node in book.nodes()}
    is_entry = (found.text >= 2 * size) & (found.words == found.tokens.sizes[found.text])
    cells = [
        term * size + position[section]
        for term, text in zip(found.term[is_entry].tolist(), found.text[is_entry].tolist(), strict=True)
        for section in book.index[text - 2 * size].sections
        if section in position
    ]
    return np.array(cells, np.intp)
