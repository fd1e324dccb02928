"""The terms of a glossary, found in a query."""

import re
from collections import defaultdict
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from crossbook.glossaries.types import Glossary
from crossbook.text.analysis import analyzer_for
from crossbook.translation.tokens import capitals, fold, tokenize
from crossbook.vsm.phrases import CompiledGlossary

_BREAK = re.compile(r"[,;:!?()]|(?<![\dI])\.")
"""Not the stop of an ordinal, as in "Fehler 1. Art"."""


@dataclass(frozen=True, slots=True)
class TermMatch:
    start: int
    end: int
    concepts: tuple[int, ...]
    """Positions in the glossary; several if the term is ambiguous, starting with those whose preferred term it is."""
    language: str


class Termbase:
    """Concepts are numbered as in the glossary. Threads may share it."""

    def __init__(self, glossary: Glossary | None) -> None:
        glossary = glossary or Glossary(concepts=[])
        self.concepts = glossary.concepts
        self.languages = list(glossary.concepts_per_language())
        self.numbers = {concept.id: number for number, concept in enumerate(self.concepts)}
        self.phrases = CompiledGlossary(glossary).phrases
        self._usual: Mapping[tuple[int, str], str] = {}

    def find(self, text: str, language: str) -> list[TermMatch]:
        """The longest terms, from left to right, in any inflection. An acronym needs its capitals."""
        if language not in self.languages:
            return []
        phrases = self.phrases(language)
        tokens = analyzer_for(language).tokens(text, phrases.pairs)
        found = phrases.find(phrases.number(token.stem for token in tokens))
        matches: list[TermMatch] = []
        for first, last, phrase in zip(found.start, found.end - 1, found.phrase, strict=True):
            start, end = tokens[first].start, tokens[last].end
            if matches and start < matches[-1].end:
                continue
            if not phrases.may_be_spelt(phrase, text[start:end]):
                continue
            concepts = phrases.concepts_of_phrases[phrase]
            # "Sample" and "sampling" share a stem, but are not one ambiguous term.
            spelt = _words(text[start:end])
            names = ((number, list(map(_words, self.terms(number, language)))) for number in concepts)
            ranked = sorted((own.index(spelt), number) for number, own in names if spelt in own)
            exact = [number for _, number in ranked]
            if exact or not _BREAK.search(text, start, end):
                senses = self._in_the_same_case(text[start:end], exact or concepts, language)
                matches.append(TermMatch(start, end, senses, language))
        return matches

    def _in_the_same_case(self, spelling: str, concepts: list[int], language: str) -> tuple[int, ...]:
        """If any are: the "t-test" is no "T-test", and "blue" no "BLUE"."""
        stems, wanted = analyzer_for(language).name_stems, capitals(spelling)
        same = (
            number
            for number in concepts
            for name in self.terms(number, language)
            if capitals(name) == wanted and stems(name) == stems(spelling)
        )
        return tuple(dict.fromkeys(same) or concepts)

    def containing(self, text: str) -> list[int]:
        """The concepts with this in a term of any language, whatever its accents and case."""
        wanted = fold(" ".join(text.split()))
        return [number for number, terms in enumerate(self._folded_terms) if wanted in terms]

    def terms(self, concept: int, language: str) -> list[str]:
        """The preferred one first."""
        terms, usual = self.concepts[concept].terms.get(language, []), self._usual.get((concept, language))
        return sorted(terms, key=lambda term: term != usual)

    def preferring(self, usual: Mapping[tuple[int, str], str]) -> "Termbase":
        """The same glossary, with these terms first for their concept and language."""
        other = copy(self)
        other._usual = usual
        return other

    def label(self, concept: int, *languages: str | None) -> tuple[str, str]:
        """The preferred term and its language: the first of these that has one, else English, else any."""
        terms = self.concepts[concept].terms
        language = next(code for code in (*languages, "en", *terms) if code and terms.get(code))
        return self.terms(concept, language)[0], language

    def broader(self, concept: int) -> list[int]:
        known = (self.numbers[id] for id in self.concepts[concept].broader if id in self.numbers)
        return [number for number in known if number != concept]

    def narrower(self, concept: int) -> list[int]:
        return self._narrower.get(concept, [])

    @cached_property
    def _folded_terms(self) -> list[str]:
        # Past the cache of `fold`, which is for words.
        return [fold.__wrapped__("\n".join(chain(*concept.terms.values()))) for concept in self.concepts]

    @cached_property
    def _narrower(self) -> dict[int, list[int]]:
        below = defaultdict(list)
        for concept in range(len(self.concepts)):
            for above in self.broader(concept):
                below[above].append(concept)
        return below


def _words(term: str) -> list[str]:
    return [token.key for token in tokenize(term) if token.key[:1].isalnum() or _BREAK.match(token.key)]
