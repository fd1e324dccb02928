"""What the thesis method keeps of one book. Scores come later, because idf depends on the pair."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from crossbook.books.types import Book
from crossbook.linking.default.arrays import Positions, tally
from crossbook.linking.default.outline import Outline
from crossbook.linking.default.storage import pack
from crossbook.progress import Progress
from crossbook.text.analysis import Token, analyzer_for
from crossbook.vsm.documents import Documents
from crossbook.vsm.phrases import Phrases

MAX_TERMS = 65_535
_BREAK = re.compile(r"[.,;:!?()\[\]$\\|\d]|\n\s*\n")


@dataclass(frozen=True)
class ThesisVectors:
    language: str
    outline: Outline
    bodies: Documents
    titles: Documents
    terms: list[str]
    """The book's commonest spelling of each glossary phrase that it uses."""
    term_phrases: Positions
    term_counts: sparse.csr_array
    """In the section's own title and text. (section x term)"""

    def to_bytes(self) -> bytes:
        return pack(self)


def build_vectors(book: Book, phrases: Phrases, progress: Progress) -> ThesisVectors:
    nodes, analyzer = book.nodes(), analyzer_for(book.language)
    titles: list[list[str]] = []
    bodies: list[list[str]] = []
    spellings: defaultdict[int, Counter[str]] = defaultdict(Counter)
    uses = []
    for node in nodes:
        for text, field in ((node.section.title, titles), (node.section.text, bodies)):
            tokens = analyzer.tokens(text, phrases.pairs, cased=True)
            field.append([token.stem for token in tokens])
            for phrase, spelling in _terms_in(text, tokens, phrases):
                spellings[phrase][spelling] += 1
                uses.append((node.position, phrase))
        progress((node.position + 1) / len(nodes))

    ends = [node.end for node in nodes]
    body_documents = Documents.of(phrases, bodies, ends)
    parents = np.array([node.position if node.parent is None else node.parent for node in nodes], np.int32)
    cited = sorted(spellings, key=lambda phrase: -spellings[phrase].total())[:MAX_TERMS]
    sections, used = np.array(uses, np.int32).reshape(-1, 2).T
    return ThesisVectors(
        language=book.language,
        outline=Outline(parents, body_documents.ends, body_documents.sizes.astype(np.float32)),
        bodies=body_documents,
        titles=Documents.of(phrases, titles),
        terms=[spellings[phrase].most_common(1)[0][0] for phrase in cited],
        term_phrases=np.array(cited, np.int32),
        term_counts=tally(sections, used, (len(nodes), len(phrases.word_runs)))[:, cited],
    )


def _terms_in(text: str, tokens: list[Token], phrases: Phrases) -> list[tuple[int, str]]:
    """Stricter than FindPhrase, since a student reads these: the longest phrase, unbroken by punctuation."""
    found = phrases.find(phrases.number(token.stem for token in tokens)).without_overlaps()
    return [
        (phrase, " ".join(text[tokens[start].start : tokens[end - 1].end].split()))
        for start, end, phrase in zip(found.start.tolist(), found.end.tolist(), found.phrase.tolist(), strict=True)
        if not any(_BREAK.search(text, left.end, right.start) for left, right in pairwise(tokens[start:end]))
    ]
