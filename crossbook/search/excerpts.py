"""The place in a section's text that matched."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate, pairwise

from crossbook.books.excerpts import EXCERPT_CHARACTERS, excerpt
from crossbook.books.formulas import split_formulas
from crossbook.text.analysis import Analyzer

_MASK = "\0"
_SENTENCE_END = re.compile(r"(?<=[^\W\d]{2}[.!?:]|.\0[.!?])\s+(?=[\w\0])|(?<=[。！？])|\n\n+")
_LEAD = 60
_LATER = 0.2
"""What the last place loses against the first: a term is usually explained before it is used."""
_REPEAT = 0.1


@dataclass(frozen=True, slots=True)
class Excerpt:
    text: str
    highlights: list[tuple[int, int]]
    """The start and end of each word that matched."""


def matching_excerpt(text: str, stems: Mapping[str, float], analyzer: Analyzer) -> Excerpt:
    """From the sentence on which most of the weighted `stems` follow; with none of them, the start of the text."""
    # Setting formulas is slow, so only those of the excerpt are set.
    masked = "".join(words + _MASK * len(formula) for words, formula in split_formulas(text))
    cuts = [0, *(end.end() for end in _SENTENCE_END.finditer(masked)), len(text)]
    sentences = [masked[start:end].replace(_MASK, "") for start, end in pairwise(cuts)]
    found = [[stem for stem in analyzer.stems(sentence) if stem in stems] for sentence in sentences]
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
        rest = _from_the_match(excerpt(rest, length + EXCERPT_CHARACTERS), best, analyzer)
    shown = excerpt(rest)
    return Excerpt(shown, [(token.start, token.end) for token in analyzer.tokens(shown) if token.stem in stems])


def _from_the_match(text: str, stem: str, analyzer: Analyzer) -> str:
    """A sentence that is longer than an excerpt loses its beginning if need be."""
    start = next((token.start for token in analyzer.tokens(text) if token.stem == stem), 0)
    if start < EXCERPT_CHARACTERS - _LEAD:
        return text
    space = text.find(" ", start - _LEAD, start)
    return "…" + text[space + 1 if space > 0 else start - _LEAD :]
