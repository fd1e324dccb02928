"""How often associates recover a masked concept, how right learnt translations are, and how well the map groups.

python -m benchmarks.profiles DATA

The associates were tuned on the German books, so the English and French figures are the ones that count.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import get_args

import numpy as np
from scipy import sparse

from benchmarks.labelled_set import LabelledSet, isi_glossary
from benchmarks.ranking_examples import Shelf
from benchmarks.subjects import read_subject
from crossbook.books.types import Book
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL
from crossbook.evaluation.books import section_ids
from crossbook.evaluation.types import MATCH
from crossbook.glossaries.types import Glossary
from crossbook.linking.default.arrays import Floats, tally
from crossbook.profiles.associates import Associates, Formula, key_concepts
from crossbook.profiles.dictionary import induce_dictionary
from crossbook.profiles.profiling import profile_book
from crossbook.profiles.topics import draw_map
from crossbook.profiles.voting import agreed_translation
from crossbook.profiles.wording import Wording
from crossbook.text.analysis import Analyzer

TOP = 10
VOCABULARIES = (("en-openintro", "fr"), ("fr-marchand", "de"), ("de-gerber", "en"))


def masked_sections(book: Wording, sections: np.ndarray, concepts: np.ndarray) -> sparse.csr_array:
    """Each section without any term that shares a word with a name of the concept. (case x term)"""
    words: defaultdict[str, int] = defaultdict(lambda: len(words))
    pairs = np.array([(term, words[word]) for term, stem in enumerate(book.stems) for word in stem.split()])
    made_of = tally(pairs[:, 0], pairs[:, 1], (len(book.stems), len(words)))
    masks = (book.concepts.T.tocsr()[concepts] @ made_of @ made_of.T).sign()
    counts = book.counts[sections]
    counts = counts - counts * masks
    counts.eliminate_zeros()
    return counts


def recovered(books: Sequence[Wording]) -> dict[str, np.ndarray]:
    """For each way of ranking, whether each case is in the top. A book is never among those learnt from."""
    hits = defaultdict(list)
    for book in books:
        associates = Associates.learn([other for other in books if other is not book])
        sections, concepts = key_concepts(book).nonzero()
        texts = masked_sections(book, sections, concepts)
        still_named = (texts @ book.concepts)[:, associates.concepts].toarray() > 0
        wanted = associates.concepts == concepts[:, None]
        hits["has a list"].append(wanted.any(axis=1))
        for name, scores in _rankings(associates, book, texts):
            scores = np.where(still_named, -1, scores)
            own = np.where(wanted, scores, -1).max(axis=1, keepdims=True)
            hits[name].append((own[:, 0] > 0) & ((scores >= own).sum(axis=1) <= TOP))
    return {name: np.concatenate(parts) for name, parts in hits.items()}


def _rankings(associates: Associates, book: Wording, texts: sparse.csr_array) -> Iterator[tuple[str, Floats]]:
    yield "most frequent", associates.sections + np.linspace(0, 0.5, len(associates.sections), dtype=np.float32)
    for formula in get_args(Formula):
        yield formula, associates.scores(book, texts, formula)


def report_vocabulary(shelf: Shelf, books: dict[str, Book], glossary: Glossary, source: str, language: str) -> None:
    """Learnt without the glossary, and checked against it where it has the term."""
    vectors, partners = (
        shelf.whole(books[source], False),
        [book for book in books.values() if book.language == language],
    )
    dictionaries = [induce_dictionary(vectors, shelf.whole(partner, False), None).learnt for partner in partners]
    lists = [
        {
            keyword.spelling: agreed_translation(
                keyword.spelling, [entries[keyword.term] for entries in dictionaries if keyword.term in entries]
            )
            for keyword in profile.keywords
        }
        for profile in profile_book(Wording.of(vectors), None, None)
    ]
    learnt = {term: translation for entries in lists for term, translation in entries.items() if translation}
    ours, theirs = Analyzer(vectors.language), Analyzer(language)
    listed: defaultdict[tuple[str, ...], set[tuple[str, ...]]] = defaultdict(set)
    for concept in glossary.concepts:
        for name in concept.terms.get(vectors.language, []):
            listed[*ours.name_stems(name),].update(
                tuple(theirs.name_stems(other)) for other in concept.terms.get(language, [])
            )
    checked = {
        (term, translation): tuple(theirs.name_stems(translation)) in expected
        for term, translation in learnt.items()
        if (expected := listed[*ours.name_stems(term),])
    }
    length = np.median([sum(map(bool, entries.values())) for entries in lists])
    print(f"{source} into {language}: {len(learnt)} terms, {length:.0f} in the median section;", end=" ")
    print(f"{sum(checked.values())} of {len(checked)} as in the glossary. The others:")
    print("  " + ", ".join(f"{term} = {translation}" for (term, translation), same in checked.items() if not same))


def report_map(shelf: Shelf, books: dict[str, Book], labelled: LabelledSet) -> None:
    ids = [(id, section_ids(book)) for id, book in books.items()]
    topics = draw_map({number: Wording.of(shelf.whole(book, False)) for number, book in enumerate(books.values())})
    topic_of = {
        (ids[book][0], ids[book][1][at]): number for number, topic in enumerate(topics) for book, at in topic.spots
    }
    matches = [
        ((query.book, query.section), (query.target, section))
        for query, grades in labelled.labels.grades.items()
        for section, grade in grades.items()
        if grade >= MATCH
    ]
    together = [topic_of[a] == topic_of[b] for a, b in matches if a in topic_of and b in topic_of]
    chance = sum((len(topic.spots) / len(topic_of)) ** 2 for topic in topics)
    print(f"Map: {np.mean(together):.0%} of {len(together)} labelled matches share a topic; by chance {chance:.0%}")


def main(shared: Path) -> None:
    books, shelf = read_subject(shared, "statistics"), Shelf(shared, load_encoder(DEFAULT_MODEL))
    for language in ("de", "en", "fr"):
        hits = recovered([Wording.of(shelf.whole(book, True)) for book in books.values() if book.language == language])
        print(
            f"{language}, {len(hits['mix'])} masked:",
            ", ".join(f"{name} {hit.mean():.1%}" for name, hit in hits.items()),
        )
    for source, language in VOCABULARIES:
        report_vocabulary(shelf, books, isi_glossary(shared), source, language)
    report_map(shelf, books, LabelledSet.read(shared, "statistics"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
