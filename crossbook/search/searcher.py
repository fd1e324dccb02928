"""Search in the books of one collection."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
from scipy import sparse

from crossbook.linking.default.arrays import Floats
from crossbook.search.concepts import LIKELY, NO_CONCEPTS, ConceptMatcher, Selection, usual_terms
from crossbook.search.expansion import SURE_TERM, expand
from crossbook.search.feedback import LinksOf
from crossbook.search.query import Query, QueryEncoder, read_query
from crossbook.search.ranking import Ranking, best_sections, rank
from crossbook.search.shelf import Shelf
from crossbook.search.spelling import Speller
from crossbook.search.wording import with_words_of_the_books
from crossbook.text.designators import NO_PAIRS
from crossbook.translation.memory import Examples
from crossbook.translation.termbase import Termbase
from crossbook.translation.translating import Chunk, translate

_CHOSEN_CONCEPT = 1.5
_CONCEPT_SCALE = 1.5
_SHORT_TEXT = 25
_CLOSE = 0.1
"""A result that is further behind the best must be likely in its own right."""
_AS_GOOD = 0.7
_SECTIONS_PER_BOOK = 2


@dataclass(frozen=True, slots=True, eq=False)
class Hit:
    shelf: Shelf
    section: int
    score: float
    """From 0 to 1."""
    quoted: int
    """The section to take an excerpt from: itself, or the best one below it if it has little text of its own."""
    stems: dict[str, float]
    """What to look for there, and how much each is worth."""

    @property
    def book(self) -> str:
        return self.shelf.places[self.section][0]

    @property
    def position(self) -> int:
        return self.shelf.places[self.section][1]

    @property
    def quoted_position(self) -> int:
        return self.shelf.places[self.quoted][1]


@dataclass(frozen=True, slots=True)
class Found:
    hits: list[Hit]
    query: Query | None = None
    translations: dict[str, list[Chunk]] = field(default_factory=dict)
    """By wanted language, other than the query's."""


class Searcher:
    """Thread-safe."""

    def __init__(
        self,
        shelves: Sequence[Shelf],
        termbase: Termbase,
        memory: Iterable[Examples],
        encoder: QueryEncoder | None,
        links_of: LinksOf,
    ) -> None:
        self.shelves, self._encoder, self.links_of = shelves, encoder, links_of
        self.termbase = termbase.preferring(dict(term for shelf in shelves for term in usual_terms(shelf, termbase)))
        both_ways = [way for examples in memory for way in (examples, examples.reversed())]
        self._memory = {(way.source.language, way.target.language): way for way in both_ways}
        words = defaultdict(list, {shelf.language: list(shelf.forms) for shelf in shelves})
        for way in both_ways:
            words[way.source.language] += way.source.spellings()
        terms = {
            language: [term for concept in termbase.concepts for term in concept.terms.get(language, ())]
            for language in termbase.languages
        }
        phrases = {shelf.language: shelf.spellings for shelf in shelves}
        self._speller = Speller(words, terms, phrases)
        named = np.concatenate([np.empty(0, int), *(shelf.concept_counts.indices for shelf in shelves)])
        self.sections_per_concept: list[int] = np.bincount(named, minlength=len(termbase.concepts)).tolist()

    def read(self, text: str, language: str | None = None) -> Query:
        text = " ".join(text.split())
        language = language or self._speller.language_of(text)
        own = [shelf for shelf in self.shelves if shelf.language == language]
        designators = NO_PAIRS.union(*(shelf.designators for shelf in own))
        query = read_query(self._speller.respell(text, language), language, self.termbase, self._encoder, designators)
        phrases = (pair for shelf in own for pair in query.pairs if shelf.term(pair.text) is not None)
        return replace(query, phrases=tuple(phrases))

    def search(self, query: Query, languages: Collection[str], limit: int, selection: Selection = NO_CONCEPTS) -> Found:
        """Selected concepts that are senses of an ambiguous term count for more; the others must be there."""
        translations, rankings = self.rank(query.meaning(selection.concepts))
        senses = {concept for term in query.terms if len(term.concepts) > 1 for concept in term.concepts}
        required = replace(selection, concepts=tuple(c for c in selection.concepts if c not in senses))
        preferred = replace(selection, concepts=tuple(c for c in selection.concepts if c in senses), match="any")
        matcher = ConceptMatcher(self.termbase, self._rank_label)
        hits: list[Hit] = []
        shown = {}
        for ranking in rankings:
            shelf, scores = ranking.shelf, ranking.scores
            if shelf.language not in languages:
                continue
            if shelf.language != query.language:
                shown[shelf.language] = with_words_of_the_books(translations[shelf.language], ranking)
            if preferred.concepts:
                scores = scores + _CHOSEN_CONCEPT * matcher.scores(preferred, shelf)
            if required.concepts:
                matched = matcher.scores(required, shelf)
                scores = np.where(matched > 0, scores + matched, -np.inf)
            best = list(islice(best_sections(scores, shelf), limit))
            if chance := max((float(ranking.chances[section]) for section, _ in best[:3]), default=0):
                stems = _stems(shelf, ranking.expansion.terms, *matcher.terms(selection, shelf))
                hits += [
                    _hit(shelf, section, chance * share, scores, stems)
                    for section, share in best
                    if share >= _CLOSE or ranking.chances[section] >= LIKELY
                ]
        return Found(_best(hits, limit), query, shown)

    def search_concepts(self, selection: Selection, languages: Collection[str], limit: int) -> Found:
        matcher = ConceptMatcher(self.termbase, self._rank_label)
        hits = []
        for shelf in self.shelves:
            if shelf.language in languages:
                scores = matcher.scores(selection, shelf)
                stems = _stems(shelf, *matcher.terms(selection, shelf))
                best = np.argsort(-scores, kind="stable")[: min(limit, np.count_nonzero(scores))].tolist()
                hits += [
                    _hit(shelf, at, float(scores[at] / (scores[at] + _CONCEPT_SCALE)), scores, stems) for at in best
                ]
        return Found(_best(hits, limit))

    def explanations(self, concept: int) -> list[Hit]:
        """Where each book explains it, book by book."""
        matcher, selection = ConceptMatcher(self.termbase, self._rank_label), Selection((concept,))
        hits = []
        for shelf, ranking in matcher.rankings(concept).items():
            scores = np.where(matcher.scores(selection, shelf) > 0, ranking.scores, -np.inf)
            stems = _stems(shelf, *matcher.terms(selection, shelf))
            for book in range(len(shelf.book_ids)):
                best = best_sections(np.where(shelf.books == book, scores, -np.inf), shelf)
                hits += [
                    _hit(shelf, section, float(ranking.chances[section]), scores, stems)
                    for section, share in islice(best, _SECTIONS_PER_BOOK)
                    if share >= _AS_GOOD
                ]
        return hits

    def rank(self, query: Query) -> tuple[dict[str, list[Chunk]], list[Ranking]]:
        """On every shelf, wanted or not, since each helps the others."""
        shelves = [shelf for shelf in self.shelves if len(shelf) and query.words]
        translations = {shelf.language: self._translate(query, shelf) for shelf in shelves}
        expansions = [expand(query, translations[shelf.language], shelf) for shelf in shelves]
        return translations, rank(query, shelves, expansions, self.links_of) if shelves else []

    def _rank_label(self, concept: int) -> list[Ranking]:
        label, language = self.termbase.label(concept, *(shelf.language for shelf in self.shelves))
        return self.rank(self.read(label, language).meaning([concept]))[1]

    def _translate(self, query: Query, shelf: Shelf) -> list[Chunk]:
        """An ambiguous term is translated in the sense that the books name most often."""
        if shelf.language == query.language:
            return []
        terms = [
            replace(term, concepts=tuple(sorted(term.concepts, key=lambda concept: -shelf.concept_totals[concept])))
            for term in query.terms
        ]
        examples = self._memory.get((query.language or "", shelf.language))
        return translate(query.text, shelf.language, self.termbase, terms, examples)


def _stems(shelf: Shelf, *tables: sparse.csr_array) -> dict[str, float]:
    """The words of the terms that the tables are sure of, weighted by their rarity."""
    stems: dict[str, float] = {}
    for table in tables:
        for term, weight in zip(table.indices.tolist(), table.data.tolist(), strict=True):
            if weight >= SURE_TERM:
                for stem in shelf.stems[term].split():
                    word = shelf.terms.get(stem, term)
                    sections = shelf.counts.indptr[word + 1] - shelf.counts.indptr[word]
                    stems[stem] = max(stems.get(stem, 0), weight * float(np.log((len(shelf) + 1) / (sections + 0.5))))
    return stems


def _hit(shelf: Shelf, section: int, score: float, scores: Floats, stems: dict[str, float]) -> Hit:
    below = slice(section, shelf.outline.end[section])
    has_text = shelf.outline.own_length[below] >= _SHORT_TEXT
    quoted = 0 if has_text[0] else int(np.lexsort((-scores[below], shelf.outline.own_length[below] == 0))[0])
    return Hit(shelf, section, score, section + quoted, stems)


def _best(hits: list[Hit], limit: int) -> list[Hit]:
    return sorted(hits, key=lambda hit: -hit.score)[:limit]
