"""Translation by example: match the text against the examples, take the longest chunks, and put them together."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from rapidfuzz.distance import Levenshtein

from crossbook.linking.default.arrays import Positions
from crossbook.translation.memory import Examples
from crossbook.translation.similarity import angle_of_similarity
from crossbook.translation.termbase import Termbase, TermMatch
from crossbook.translation.tokens import Token, tokenize

Origin = Literal["glossary", "memory", "books"]

_LONGEST_CHUNK = 12
_EXAMPLES_PER_CHUNK = 12
_CANDIDATE_SENTENCES = 10
_MOST_EDITED = 0.4
"""The share of words in which an example may differ from a sentence and still be its pattern."""
_SENTENCE_ENDS = frozenset(".!?。")
_LETTER = re.compile(r"\b[a-z](?=-)")
_SPACE_TO_CLOSE = re.compile(r" (?=[.,)\]-])|(?<=[(\['’-]) ")


@dataclass(frozen=True, slots=True)
class Chunk:
    start: int
    end: int
    """In the source text."""
    target: str
    origin: Origin | None
    """None for words that stay as they are."""


def recombine(chunks: Sequence[Chunk]) -> str:
    return _SPACE_TO_CLOSE.sub("", " ".join(chunk.target for chunk in chunks if chunk.target))


def translate(
    text: str, language: str, termbase: Termbase, terms: Sequence[TermMatch], examples: Examples | None
) -> list[Chunk]:
    """Into `language`, in the order of the translation. `terms` are those of the text."""
    chunks = []
    targets = {
        (term.start, term.end): target
        for term in terms
        if (target := _counterpart(text[term.start : term.end], term, language, termbase))
    }
    tokens = tokenize(text)
    ends = [
        at + 1
        for at, token in enumerate(tokens[:-1])
        if token.key in _SENTENCE_ENDS
        and text[token.end] == " "
        and not any(start < token.end < end for start, end in targets)
    ]
    for first, last in zip([0, *ends], [*ends, len(tokens)], strict=True):
        if first < last:
            chunks += _Sentence(text, tokens[first:last], targets, examples).translate()
    return chunks


def _counterpart(typed: str, term: TermMatch, language: str, termbase: Termbase) -> str | None:
    """The preferred term, unless it has another synonym's letter: "s-Test" is for "s-test", not "chi-squared test"."""
    for concept in term.concepts:
        if names := termbase.terms(concept, language):
            of_others = _letters(" ".join(termbase.terms(concept, term.language))) - _letters(typed)
            return min(names, key=lambda name: not of_others.isdisjoint(_letters(name)))
    return None


def _letters(text: str) -> set[str]:
    return set(_LETTER.findall(text.lower()))


class _Sentence:
    def __init__(
        self, text: str, tokens: list[Token], targets: dict[tuple[int, int], str], examples: Examples | None
    ) -> None:
        self._text, self._tokens, self._examples = text, tokens, examples
        self._words = [examples.source.number(token.key) for token in tokens] if examples else []
        firsts = {token.start: at for at, token in enumerate(tokens)}
        stops = {token.end: at + 1 for at, token in enumerate(tokens)}
        self._terms = {
            range(firsts[start], stops[end]): target
            for (start, end), target in targets.items()
            if start in firsts and end in stops
        }

    def translate(self) -> list[Chunk]:
        whole = range(len(self._tokens))
        if self._examples and whole not in self._terms:
            for sentence in self._near_sentences(self._examples):
                if chunks := self._after_pattern(self._examples, sentence):
                    return chunks
        return self._in_chunks(whole)

    def _near_sentences(self, examples: Examples) -> list[int]:
        """Of those that share the most words, the ones that few edits turn into this one; the nearest first."""
        source = examples.source
        shared = np.zeros(len(source.sentences.bounds) - 1, np.float32)
        for word in set(self._words):
            shared[source.sentence_of[source.places(word)]] += 1
        shared /= np.maximum(np.diff(source.sentences.bounds), len(self._words))
        likely = np.flatnonzero(shared >= (1 - _MOST_EDITED) / 2)
        likely = likely[np.argsort(-shared[likely], kind="stable")[:_CANDIDATE_SENTENCES]]
        words = {sentence: source.words_of(source.tokens_of(sentence)) for sentence in likely.tolist()}
        edits = {sentence: Levenshtein.normalized_distance(self._words, own) for sentence, own in words.items()}
        return sorted((sentence for sentence in edits if edits[sentence] <= _MOST_EDITED), key=edits.__getitem__)

    def _after_pattern(self, examples: Examples, sentence: int) -> list[Chunk] | None:
        """The example's translation with the parts that differ exchanged, if the alignment tells where they are."""
        source, whole = examples.source.tokens_of(sentence), examples.target.tokens_of(sentence)
        changes: list[tuple[range, range]] = []
        for edit in Levenshtein.opcodes(examples.source.words_of(source), self._words):
            if edit.tag == "equal":
                continue
            theirs, ours = source[edit.src_start : edit.src_end], range(edit.dest_start, edit.dest_end)
            if not theirs:  # An insertion goes with a neighbour, which has a place in the translation.
                before = int(edit.src_start > 0)
                theirs = range(theirs.start - before, theirs.start + 1 - before)
                ours = range(ours.start - before, ours.stop + 1 - before)
            if (old := examples.counterpart(theirs)) is None:
                return None
            changes.append((old, ours))
        start, end = self._tokens[0].start, self._tokens[-1].end
        chunks, done = [], whole.start
        for old, ours in sorted(changes, key=lambda change: change[0].start):
            if old.start < done:
                return None
            chunks.append(Chunk(start, end, examples.target.spelling(range(done, old.start)), "memory"))
            chunks += self._in_chunks(ours)
            done = old.stop
        chunks.append(Chunk(start, end, examples.target.spelling(range(done, whole.stop)), "memory"))
        return [chunk for chunk in chunks if chunk.target]

    def _in_chunks(self, part: range) -> list[Chunk]:
        """The longest chunk that can be translated is detached first. A term goes before an example of its length."""
        matches = dict(self._matches(self._examples, part)) if self._examples else {}
        terms = [span for span in self._terms if span.start in part and span.stop <= part.stop]
        free = set(part)
        chunks = []
        for span in sorted([*terms, *matches], key=len, reverse=True):
            if not free.issuperset(span) or any(_cuts(span, term) for term in terms):
                continue
            target = self._terms.get(span) or (self._examples and self._vote(self._examples, matches[span], len(span)))
            if target:
                chunks.append(self._chunk(span, target, "glossary" if span in self._terms else "memory"))
                free.difference_update(span)
        chunks += [self._chunk(range(at, at + 1), self._text[slice(*self._tokens[at][1:])], None) for at in free]
        return sorted(chunks, key=lambda chunk: chunk.start)

    def _matches(self, examples: Examples, part: range) -> Iterator[tuple[range, Positions]]:
        """Every run of words that stands in an example too, and the tokens at which it starts there."""
        source = examples.source
        for first in part:
            places = source.places(self._words[first])
            for length in range(1, _LONGEST_CHUNK + 1):
                if not len(places):
                    break
                yield range(first, first + length), places
                if first + length == part.stop:
                    break
                places = places[places + length < source.sentences.bounds[source.sentence_of[places] + 1]]
                places = places[source.sentences.words[places + length] == self._words[first + length]]

    def _vote(self, examples: Examples, places: Positions, length: int) -> str | None:
        """What most examples make of a chunk. Those at a narrow angle to the sentence count for more."""
        source = examples.source
        votes: defaultdict[str, float] = defaultdict(float)
        spellings: dict[str, str] = {}
        asked = places[:: -(-len(places) // _EXAMPLES_PER_CHUNK)].tolist()
        for place in asked:
            if found := examples.counterpart(range(place, place + length)):
                example = source.words_of(source.tokens_of(source.sentence_of[place]))
                spelling = examples.target.spelling(found)
                spellings.setdefault(key := spelling.casefold(), spelling)
                votes[key] += 1 / (0.2 + angle_of_similarity(self._words, example))
        return spellings[max(votes, key=votes.__getitem__)] if votes else None

    def _chunk(self, span: range, target: str, origin: Origin | None) -> Chunk:
        return Chunk(self._tokens[span.start].start, self._tokens[span.stop - 1].end, target, origin)


def _cuts(span: range, term: range) -> bool:
    """Whether it takes a part of the term and leaves the rest."""
    return term.start < span.start < term.stop or term.start < span.stop < term.stop
