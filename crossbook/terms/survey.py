"""What one book shows by itself: which of its words are terms, where it uses them, and where it explains them."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.books.types import Book
from crossbook.encoder.encoder import Encoder
from crossbook.linking.default.arrays import Floats, unit
from crossbook.linking.default.encodings import encode
from crossbook.linking.default.vectors import Vectors
from crossbook.linking.default.vocabulary import pairs_in_titles
from crossbook.progress import unwatched
from crossbook.terms.arrays import Features, Flags, Indexes, best_of_each, cosines, floats
from crossbook.terms.everyday import examples_for
from crossbook.terms.inventory import take_inventory, tidy
from crossbook.terms.occurrences import Occurrences, Prose
from crossbook.text.analysis import analyzer_for
from crossbook.text.designators import pairs_in

_SAME_WORD = 0.85
"""To the model, a word is at least this like its translation."""
_ON_TOPIC_SCALE = 5
"""Fitting holds back the weights of features that vary little."""
_STOCK_TITLE = 3
"""A title that a book has this often, such as "Exercises", names no topic."""


class Survey:
    """The occurrences in texts and titles, gathered into cells: one for each term and section that has any."""

    def __init__(self, book: Book, vectors: Vectors, encoder: Encoder | None) -> None:
        sections = [node.section for node in book.nodes()]
        texts = [section.text for section in sections] + [section.title for section in sections]
        texts += [entry.term for entry in book.index]
        self.vectors, self.size = vectors, len(sections)
        self.lengths = np.array([len(section.text) for section in sections])
        self.is_stock = vectors.title_repeats >= _STOCK_TITLE
        is_heading = np.concatenate([np.zeros(self.size, bool), ~self.is_stock, np.ones(len(book.index), bool)])
        vocabulary = vectors.vocabulary
        pairs = pairs_in((stems.split(" ") for stems in vocabulary.stems), vocabulary.spellings)
        pairs |= pairs_in_titles([section.title for section in sections], analyzer_for(book.language))
        self.inventory = inventory = take_inventory(Prose(texts, book.language, pairs), vocabulary, is_heading)
        self.found, self.term, self.term_count = inventory.found, inventory.term, len(inventory.stems)

        self._encoder = encoder
        added = encode(inventory.spellings[len(vocabulary.stems) :], encoder, {}, unwatched)
        encodings = np.concatenate([vocabulary.encodings.vectors, added.vectors])
        self.meanings = unit(encodings - vocabulary.encodings.mean)
        self.examples = examples = examples_for(encoder)
        self.everyday, self.technicality = examples.likeness_to_everyday(encodings), examples.technicality(encodings)
        self.is_everyday = np.maximum(self.everyday - _SAME_WORD, 0) / (1 - _SAME_WORD)
        concepts = vocabulary.concepts.copy()
        concepts.resize((self.term_count, concepts.shape[1]))
        self.concepts = concepts[inventory.kin]

        found = self.found
        self.section = found.text % self.size
        self.in_text = found.text < self.size
        self.in_title = is_heading[found.text] & (found.text < 2 * self.size)
        self.is_plain = self.in_text & ~found.is_hyphenated
        self.title_share = self.in_title * found.share_of_topic
        self.indexed = _index_cells(book, self.term, found)
        self.keys, self.cell = np.unique(self.term * self.size + self.section, return_inverse=True)
        self.cell_term, self.cell_section = np.divmod(self.keys, self.size)

    def of_terms(self) -> Features:
        found, spellings, stems = self.found, self.inventory.spellings, self.inventory.stems
        count = self.per_term(self.in_text)
        sections = np.bincount(self.cell_term, self.per_cell(self.in_text) > 0, self.term_count)
        index_entries = np.bincount(self.indexed // self.size, minlength=self.term_count)
        words = np.array([stem.count(" ") + 1 for stem in stems])
        everyday, share = self.everyday, self._share
        number = dict(zip(stems, self.inventory.kin.tolist(), strict=True))
        # Of a phrase's first and last word. A word that is too rare to be a term stands in with the phrase.
        ends = np.array(
            [[number.get(stem.split(" ")[at], term) for term, stem in enumerate(stems)] for at in (0, -1)], np.intp
        )
        inside = found.cover(floats((count > 2)[self.term])) > 0
        defines = self.is_plain & (found.is_named | found.is_described | found.is_in_a_definition)
        titled = np.maximum(_greatest(self.term, self.title_share, self.term_count), index_entries > 0)
        is_phrase = words > 1
        return {
            "titled": titled,
            "in_a_title": titled > 0,
            "is_rarer_word": self.inventory.kin != np.arange(self.term_count),
            # How often the book points at it.
            "link_frequency": np.log1p(self.per_term(self.in_title & ~inside) + index_entries),
            "in_glossary": np.diff(self.concepts.indptr) > 0,
            "defined": np.log1p(self.per_term(defines & ~inside)) / np.log(count + 3),
            "named": self.per_term(self.is_plain & found.is_the_name) > 0,
            "set_off": share(found.is_set_off),
            "is_phrase": is_phrase,
            "stop_words": np.array([text.count(" ") for text in spellings]) >= words,
            "is_a_list": self.per_term(~found.is_a_list) == 0,
            "letters": np.log([len(text.encode(errors="replace")) + 1 for text in spellings]) * ~is_phrase,
            "generality": sections / (self.size + 5),
            "frequency": np.log1p(count),
            # A short book has less room to show that a word is a term.
            "book_size": np.full(self.term_count, np.log(np.clip(self.vectors.outline.own_length.sum(), 1e3, 1e5))),
            "burstiness": np.log((count + 1) / (sections + 1)),
            "in_stock_titles": self.per_term(~self.in_text & ~self.in_title & (found.text < 2 * self.size)) > 0,
            "after_article": share(found.follows_an_article),
            "modifies": share(found.precedes_a_word),
            "is_modified": share(found.follows_a_word),
            "in_phrases": share(inside),
            "hyphenated": share(found.is_hyphenated),
            "opens_sentences": share(found.opens_a_sentence),
            "on_topic": _ON_TOPIC_SCALE * self.meanings @ self.vectors.titles.mean,
            "like_a_title": (self.meanings @ self.vectors.titles.centred.T).max(axis=1),
            "everyday": everyday,
            "very_everyday": self.is_everyday,
            "has_everyday_word": self.is_everyday[ends].max(axis=0) * is_phrase,
            "technicality": self.technicality,
            "most_everyday_word": everyday[ends].max(axis=0) * is_phrase,
            "least_everyday_word": everyday[ends].min(axis=0) * is_phrase,
            "least_titled_word": (titled > 0)[ends].min(axis=0) * is_phrase,
            "cohesion": np.log((count + 1) / (count[ends].min(axis=0) + 1)) * is_phrase,
        }

    def of_anchors(self, termhood: Floats) -> Features:
        """Over the occurrences."""
        found, cell, term = self.found, self.cell, self.term
        cover = found.cover(termhood[term])
        place = found.start / np.maximum(self.lengths[self.section], 1) * self.in_text
        first_use = 1 - _greatest(cell, (1 - place) * self.in_text, len(self.keys))
        is_word, nounness = found.words == 1, self._share(found.follows_an_article)
        is_term, is_noun = (
            _greatest(found.first[is_word], values[term[is_word]], len(found.prose.starts) + 1)
            for values in (termhood, nounness)
        )
        sticks_after = found.stickiness()
        return {
            "termhood": termhood[term],
            "is_phrase": ~is_word,
            "first_use": first_use[cell],
            "last_use": _greatest(cell, place, len(self.keys))[cell],
            "uses": np.log1p(self.per_cell(self.is_plain & (cover < 0.5)))[cell],
            "in_title": self.per_cell(self.in_title)[cell] > 0,
            "in_longer_term": cover,
            "hyphenated": found.is_hyphenated,
            "after_article": found.follows_an_article,
            "after_word": found.follows_a_word,
            "before_word": found.precedes_a_word,
            "after_term": found.follows_a_word * is_term[found.first - 1],
            "before_term": found.precedes_a_word * is_term[found.last + 1],
            "after_noun": found.follows_a_word * is_noun[found.first - 1],
            "before_noun": found.precedes_a_word * is_noun[found.last + 1],
            "sticks_after": sticks_after,
            "sticks_to_next_word": sticks_after * found.precedes_a_word,
            "in_sure_term": np.maximum(cover - 0.5, 0),
            "everyday": self.everyday[term],
            "very_everyday": self.is_everyday[term],
            "technicality": self.technicality[term],
            "letters": np.log(found.end - found.start),
            "nounness": nounness[term],
            "fits_section": cosines(self.company, self.cell_term, self.topics, self.cell_section)[cell],
        }

    def of_places(self, termhood: Floats) -> Features:
        """Over the cells."""
        found, outline = self.found, self.vectors.outline
        term, section = self.cell_term, self.cell_section
        # "The normal distribution" is not where "distribution" is introduced.
        is_free = found.cover(termhood[self.term]) < 0.5
        alone = self.is_plain & is_free
        own = self.per_cell(alone)
        so_far = np.append(0, np.cumsum(own))

        def uses_before(position: NDArray[np.integer] | int) -> Floats:
            return floats(so_far[np.searchsorted(self.keys, term * self.size + position)])

        earlier, total = so_far[:-1] - uses_before(0), uses_before(self.size) - uses_before(0)
        title_share = _greatest(self.cell, self.title_share, len(term))
        # A title speaks for all below it; a section that merely uses the term, for its own text.
        is_titled = title_share > 0
        uses = np.where(is_titled, uses_before(outline.end[section]) - so_far[:-1], own)
        cues = {
            "named": found.is_named,
            "named_exactly": found.is_the_name,
            "described": found.is_described,
            "in_definition": found.is_in_a_definition,
            "set_off": found.is_set_off,
            "as_label": found.is_a_label,
        }
        flags = {name: self.per_cell(alone & cue) > 0 for name, cue in cues.items()}
        is_indexed = np.isin(self.keys, self.indexed)
        promise = (
            3 * np.maximum(title_share, is_indexed) ** 2 + sum(flags.values()) + 0.5 * np.log1p(np.minimum(uses, 20))
        )
        is_promising = np.append(0, np.cumsum(promise >= 1.5))
        earlier_places = is_promising[:-1] - is_promising[np.searchsorted(term, term)]
        # Mere use before it does not count against the place that the author has set aside for a term.
        forestalled = earlier * ((earlier_places > 0) | ~(is_indexed | (title_share == 1)))
        defined = np.append(0, np.cumsum(flags["named"] | flags["described"] | flags["in_definition"]))
        below = np.searchsorted(self.keys, term * self.size + outline.end[section])
        _, kin_cell = np.unique(self.inventory.kin[term] * self.size + section, return_inverse=True)
        is_foretaste = (earlier == 0) & (own > 0) & (promise < _greatest(term, promise, self.term_count)[term] - 0.5)
        return flags | {
            # An overview mentions many terms before their time.
            "foretastes": np.log1p(np.bincount(section, is_foretaste * termhood[term] ** 2))[section],
            "defined_here_or_below": np.where(is_titled, defined[below], defined[1:]) > defined[:-1],
            # "Continuity" speaks for "continuous".
            "title_share": _greatest(kin_cell, title_share, len(term))[kin_cell],
            "title_is_term": title_share == 1,
            "title_is_narrower": is_titled & (self.per_cell(self.in_title & is_free) == 0),
            # An index entry adds nothing to a title that is the term.
            "indexed": is_indexed & (title_share < 1),
            "title_likeness": cosines(self.meanings, term, self.vectors.titles.centred, section),
            "topic_likeness": cosines(self.meanings, term, self.topics, section),
            "everyday_title": self.examples.likeness_to_everyday(self.vectors.titles.vectors)[section],
            "stock_title": self.is_stock[section],
            # The share of the book's uses that come from here on.
            "earliness": 1 - forestalled / (total + 1),
            "earlier_uses": np.log1p(forestalled),
            "earlier_places": np.log1p(earlier_places),
            "uses": np.log1p(np.minimum(uses, 30)),
            "share_of_uses": uses / (total + 2),
            "termhood": termhood[term],
        }

    @cached_property
    def topics(self) -> Floats:
        """What each section is about, to the model. (section x dimension)"""
        passages = self.vectors.passages
        return unit(floats(unit(passages.of_sections @ passages.encodings.centred) + self.vectors.paths.centred / 2))

    @cached_property
    def company(self) -> Floats:
        """The topics of the sections that use each term, which tell its senses apart. (term x dimension)"""
        uses = self.per_cell(self.in_text) + 3 * self.per_cell(self.in_title)
        weights = floats(uses / (self.vectors.outline.own_length[self.cell_section] + 50))
        table = sparse.csr_array((weights, (self.cell_term, self.cell_section)), shape=(self.term_count, self.size))
        return unit(table @ self.topics)

    def meanings_of(self, texts: list[str]) -> Floats:
        """Like `meanings`, of texts that are not terms. (text x dimension)"""
        return unit(encode(texts, self._encoder, {}, unwatched).vectors - self.vectors.vocabulary.encodings.mean)

    def spellings(self, cells: Indexes) -> NDArray[np.bytes_]:
        """A title or a definition tends to have the dictionary form, and the shortest form to be uninflected."""
        found = self.found
        merit = (self.title_share == 1) + 0.5 * found.is_the_name
        merit = merit - 4 * ~(self.in_text | self.in_title) - (found.end - found.start) / 100
        rows = best_of_each(self.cell, merit, 1)[cells]
        chosen = Occurrences(found.prose, found.first[rows], found.words[rows])
        return np.array([tidy(text).encode(errors="replace") for text in chosen.spellings], "S")

    def _share(self, flags: Flags) -> Floats:
        """Of each term's uses."""
        return floats((self.per_term(flags & self.in_text) + 0.5) / (self.per_term(self.in_text) + 2))

    def per_term(self, flags: Flags) -> Indexes:
        return np.bincount(self.term[flags], minlength=self.term_count)

    def per_cell(self, flags: Flags) -> Indexes:
        return np.bincount(self.cell[flags], minlength=len(self.keys))


def _greatest(groups: Indexes, values: NDArray[np.floating], size: int) -> Floats:
    greatest = np.zeros(size, np.float32)
    np.maximum.at(greatest, groups, floats(values))
    return greatest


def _index_cells(book: Book, term: Indexes, found: Occurrences) -> Indexes:
    """The keys of the cells that an index entry points to, where the entry is a term and nothing more."""
    position = {node.section.id: node.position for node in book.nodes()}
    size = len(book.nodes())
    is_entry = (found.text >= 2 * size) & (found.words == found.prose.tokens.sizes[found.text])
    cells = [
        entry * size + position[section]
        for entry, text in zip(term[is_entry].tolist(), found.text[is_entry].tolist(), strict=True)
        for section in book.index[text - 2 * size].sections
        if section in position
    ]
    return np.array(cells, np.intp)
