"""The place in a section's text that matched."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import accumulate, pairwise
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached

from crossbook.books.excerpts import EXCERPT_CHARACTERS, excerpt
from crossbook.books.formulas import split_formulas
from crossbook.search.years import YEAR, with_years
from crossbook.text.analysis import Analyzer, Token
from crossbook.text.designators import NO_PAIRS, Pairs, is_number

CHARACTERS_WEIGHED = 40_000
"""Of one section, sentence by sentence."""
_CHARACTERS_REMEMBERED = 4_000_000
_PIECE = re.compile(r"\S(?:.{0,600}(?:[.!?]\s|[。！？]|\n\n|\Z)|.{0,600}\s|.{0,600})", re.DOTALL)
_MASK = "\0"
# It starts with a set of characters, which `re` finds several times faster than a look-behind.
_SENTENCE_END = re.compile(r"[.!?:。！？\n](?:(?<=[^\W\d]{2}[.!?:]|.\0[.!?])\s+(?=[\w\0])|(?<=[。！？])|(?<=\n)\n+)")
_LEAD = 60
_LATER = 0.2
"""What the last place loses against the first: a term is usually explained before it is used."""
_REPEAT = 0.1


@dataclass(frozen=True, slots=True)
class Excerpt:
    text: str
    highlights: list[tuple[int, int]]
    """The start and end of each word that matched."""


class _Prose(NamedTuple):
    cuts: list[int]
    """The start of each sentence, and the end of the last."""
    sentences: list[str]
    """Without their formulas."""
    stems: list[tuple[str, ...]]


def matching_excerpt(text: str, stems: Mapping[str, float], analyzer: Analyzer, pairs: Pairs = NO_PAIRS) -> Excerpt:
    """From the sentence on which most of the weighted `stems` follow; with none of them, the start of the text."""
    text = _best_stretch(text, stems, analyzer, pairs)
    cuts, sentences, words = _read(text, analyzer)
    found = _found_in(sentences, words, stems, analyzer, pairs)
    starts = [0, *accumulate(map(len, sentences))]

    def worth(first: int) -> float:
        seen = list(found[first])
        for later in range(first + 1, len(sentences)):
            if starts[later + 1] - starts[first] > EXCERPT_CHARACTERS:
                break
            seen += found[later]
        distinct = sum(stems[stem] * (1 + _REPEAT * (seen.count(stem) > 1)) for stem in dict.fromkeys(seen))
        return distinct * (1 - _LATER * first / len(sentences))

    first = max((at for at, some in enumerate(found) if some), key=worth, default=0)
    rest, length = text[cuts[first] :], cuts[first + 1] - cuts[first]
    if length > EXCERPT_CHARACTERS and found[first]:
        best = max(found[first], key=stems.__getitem__)
        rest = _from_the_match(excerpt(rest, length + EXCERPT_CHARACTERS), best, analyzer, pairs)
    shown = excerpt(rest)
    return Excerpt(shown, [(one.start, one.end) for one in _tokens(shown, analyzer, pairs) if one.stem in stems])


def _tokens(text: str, analyzer: Analyzer, pairs: Pairs) -> list[Token]:
    return with_years(analyzer.tokens(text, pairs, cased=True), text)


@cached(LRUCache(_CHARACTERS_REMEMBERED, lambda prose: prose.cuts[-1] + EXCERPT_CHARACTERS), lock=Lock())
def _read(text: str, analyzer: Analyzer) -> _Prose:
    """Remembered, because a class asks about the same few sections."""
    # Setting formulas is slow, so only those of the excerpt are set.
    masked = "".join(words + _MASK * len(formula) for words, formula in split_formulas(text))
    cuts = [0, *(end.end() for end in _SENTENCE_END.finditer(masked)), len(text)]
    sentences = [masked[start:end].replace(_MASK, "") for start, end in pairwise(cuts)]
    return _Prose(cuts, sentences, [_word_stems(sentence, analyzer) for sentence in sentences])


def _word_stems(text: str, analyzer: Analyzer) -> tuple[str, ...]:
    return tuple(filter(None, map(analyzer.stem, analyzer.words(text))))


def _found_in(
    texts: list[str], words: list[tuple[str, ...]], stems: Collection[str], analyzer: Analyzer, pairs: Pairs
) -> list[list[str]]:
    """The `stems` that each text has. Numbers and letters are slow to find, and sought only where they count."""
    found = [list(filter(stems.__contains__, some)) for some in words]
    symbols = [stem for stem in stems if len(stem) == 1 or is_number(stem)]
    years = list(filter(YEAR.fullmatch, symbols))
    for at, text in enumerate(texts if symbols else []):
        if found[at] or any(year in text for year in years):
            found[at] = [token.stem for token in _tokens(text, analyzer, pairs) if token.stem in stems]
    return found


def _best_stretch(text: str, stems: Mapping[str, float], analyzer: Analyzer, pairs: Pairs) -> str:
    """Of a text too long to weigh, from the first few sentences that have the most of the words."""
    if len(text) <= CHARACTERS_WEIGHED:
        return text
    matches = list(_PIECE.finditer(text))
    # Cut inside a formula, a piece's prose would pass for one.
    pieces = [match[0].replace("$", " ") for match in matches]
    found = _found_in(pieces, [_word_stems(piece, analyzer) for piece in pieces], stems, analyzer, pairs)
    worths = [sum(map(stems.__getitem__, sorted(set(some)))) for some in found]
    start = matches[worths.index(max(worths))].start() if any(worths) else 0
    # A piece may start inside a formula, which a paragraph does not.
    paragraph = text.rfind("\n\n", max(start - CHARACTERS_WEIGHED // 2, 0), start)
    start = start if paragraph < 0 else paragraph + 2
    return text[start : start + CHARACTERS_WEIGHED]


def _from_the_match(text: str, stem: str, analyzer: Analyzer, pairs: Pairs) -> str:
    """A sentence that is longer than an excerpt loses its beginning if need be."""
    start = next((token.start for token in _tokens(text, analyzer, pairs) if token.stem == stem), 0)
    if start < EXCERPT_CHARACTERS - _LEAD:
        return text
    space = text.find(" ", start - _LEAD, start)
    return "…" + text[space + 1 if space > 0 else start - _LEAD :]
