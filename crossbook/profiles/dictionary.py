"""What another book says of a book's terms: the translations that it teaches, and the glossary's that it uses."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from crossbook.glossaries.types import Glossary
from crossbook.linking.default.lexicon import induce_lexicon
from crossbook.linking.default.vectors import Vectors
from crossbook.profiles.naming import Names, names_in, usual_names
from crossbook.profiles.types import Dictionary, Translation, Usage
from crossbook.profiles.wording import Wording
from crossbook.text.designators import contradict, signatures

PARTNERS = 3
_EACH_OTHERS_BEST = 0.995
_LEAST_SURENESS = 0.25
_LEXICON_SHARE = 0.3


def choose_partners(book: Wording, others: Mapping[int, Wording], last: Callable[[int], bool]) -> list[int]:
    """The keys of the books that are nearest in subject and have most words to offer."""

    def rank(key: int) -> tuple[bool, float]:
        other = others[key]
        nearness = book.gist @ other.gist / (np.linalg.norm(other.gist) + 1e-6)
        return last(key), -float(nearness * np.log(len(other.stems) + 1))

    return sorted(others, key=rank)[:PARTNERS]


def induce_dictionary(source: Vectors, target: Vectors, glossary: Glossary | None) -> Dictionary:
    """Words that only look alike ("fish", "Fisher"), or that any text could use, stand in unlike sections."""
    ours, theirs = Wording.of(source), Wording.of(target)
    our_contexts, their_contexts = ours.contexts(), theirs.contexts()
    our_names, their_names = names_in(ours, glossary), names_in(theirs, glossary)
    lexicon = induce_lexicon(source, target).tocoo()
    best = (lexicon.data >= _EACH_OTHERS_BEST) & ~ours.is_symbol[lexicon.row] & ~theirs.is_symbol[lexicon.col]
    best &= ~contradict(signatures(ours.stems)[lexicon.row], signatures(theirs.stems)[lexicon.col])
    terms, others = lexicon.row[best], lexicon.col[best]
    sureness = np.einsum("td,td->t", our_contexts[terms], their_contexts[others])
    everywhere = range(len(theirs.outline))
    learnt = {
        term: Translation(
            theirs.spellings[other],
            theirs.stems[other],
            round(sure, 2),
            theirs.main_sections(other, everywhere),
            other in their_names,
        )
        for sure, term, other in sorted(zip(sureness.tolist(), terms.tolist(), others.tolist(), strict=True))
        if sure >= _LEAST_SURENESS
    }
    weights = dict(
        zip(zip(lexicon.row.tolist(), lexicon.col.tolist(), strict=True), lexicon.data.tolist(), strict=True)
    )
    listed = defaultdict(list)
    for term, other, concept in _synonyms(our_names, their_names):
        fit = float(our_contexts[term] @ their_contexts[other]) + _LEXICON_SHARE * weights.get((term, other), 0)
        listed[term].append(Usage(concept, their_names[other][concept], round(max(fit, 0), 2)))
    return Dictionary(learnt, dict(listed), usual_names(theirs, their_names))


def _synonyms(ours: Names, theirs: Names) -> Iterator[tuple[int, int, int]]:
    """A term of each book, and the concept that both name."""
    by_concept = defaultdict(list)
    for other, concepts in theirs.items():
        for concept in concepts:
            by_concept[concept].append(other)
    return ((term, other, concept) for term in ours for concept in ours[term] for other in by_concept[concept])
