"""Which of the glossary's names a book's terms are."""

from rapidfuzz.distance import Levenshtein, Prefix

from crossbook.glossaries.types import Glossary
from crossbook.profiles.wording import Wording
from crossbook.text.analysis import analyzer_for, without_accents
from crossbook.translation.tokens import capitals

_ENDING = 2
"""The most letters that inflection takes off the glossary's form: "stratum", "strata". More make another word."""

Names = dict[int, dict[int, str]]
"""By term and then by concept, starting with the concepts whose preferred name the term is."""


def names_in(book: Wording, glossary: Glossary | None) -> Names:
    if glossary is None:
        return {}
    terms = book.is_concept.nonzero()[0].tolist()
    return {term: names for term in terms if (names := _names_of(book, glossary, term))}


def _names_of(book: Wording, glossary: Glossary, term: int) -> dict[int, str]:
    """The spelling decides between "sample" and "sampling", which have one stem; "exceed" is no "exceedance"."""
    spelling, stems = book.spellings[term], analyzer_for(book.language).name_stems
    named = book.concepts.indices[book.concepts.indptr[term] : book.concepts.indptr[term + 1]].tolist()
    names = sorted(
        (_distance(spelling, name), rank, concept, name)
        for concept in named
        for rank, name in enumerate(glossary.concepts[concept].terms[book.language])
        if " ".join(stems(name)) == book.stems[term]
    )
    return {
        concept: name
        for distance, _, concept, name in names
        if distance == names[0][0] and (book.is_phrase[term] or _is_inflected(name, spelling))
    }


def usual_names(book: Wording, names: Names) -> dict[int, str]:
    """By concept, the one that the book uses most."""
    uses = book.counts.sum(axis=0)
    return {concept: name for term in sorted(names, key=uses.__getitem__) for concept, name in names[term].items()}


def _distance(spelling: str, name: str) -> tuple[int, bool]:
    """Of names that are spelt alike, the capitals decide: the "t-test" is no "T-test"."""
    return Levenshtein.distance(spelling.casefold(), name.casefold()), capitals(spelling) != capitals(name)


def _is_inflected(name: str, spelling: str) -> bool:
    plain = without_accents(name.casefold())
    return len(plain) - Prefix.similarity(plain, without_accents(spelling.casefold())) <= _ENDING
