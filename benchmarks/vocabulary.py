"""How many entries of the sections' vocabulary lists are right, with the ISI glossary.

python -m benchmarks.vocabulary DATA

The choice of translations was tuned on en-openintro into German and de-wrstat into English, which are left out.
"""

import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.labelled_set import isi_glossary
from benchmarks.ranking_examples import Shelf
from benchmarks.subjects import read_subject
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL
from crossbook.profiles.dictionary import induce_dictionary
from crossbook.profiles.profiling import profile_book
from crossbook.profiles.voting import Offers, choose_translation
from crossbook.profiles.wording import Wording

LABELS = Path(__file__).parent / "labels" / "vocabulary.json"
LANGUAGES = ("en", "de", "fr")
TUNED_ON = {("en-openintro", "de"), ("de-wrstat", "en")}
SHOWN, SAMPLE = 15, 400


class Entry(NamedTuple):
    book: str
    section: str
    language: str
    term: str
    translation: str
    from_glossary: bool


def entries(shared: Path) -> Iterator[Entry]:
    """As the service lists them. No book learns from its own translation."""
    books = [book for book in read_subject(shared, "statistics").values() if book.language in LANGUAGES]
    shelf, glossary = Shelf(shared, load_encoder(DEFAULT_MODEL)), isi_glossary(shared)
    concepts = dict(enumerate(glossary.concepts))
    for book in books:
        vectors = shelf.whole(book, True)
        profiles = profile_book(Wording.of(vectors), glossary, None)
        for language in LANGUAGES:
            if language == book.language or (book.id, language) in TUNED_ON:
                continue
            partners = [other for other in books if other.language == language and other.id[3:] != book.id[3:]]
            dictionaries = [induce_dictionary(vectors, shelf.whole(other, True), glossary) for other in partners]
            for node, profile in zip(book.nodes(), profiles, strict=True):
                listed: dict[str, Entry] = {}
                for keyword in profile.keywords:
                    offers = Offers(
                        [one.learnt[keyword.term] for one in dictionaries if keyword.term in one.learnt],
                        [usage for one in dictionaries for usage in one.listed.get(keyword.term, [])],
                    )
                    if choice := choose_translation(keyword, concepts, offers, book.language, language):
                        name, concept = choice
                        entry = Entry(book.id, node.section.id, language, keyword.spelling, name, concept is not None)
                        listed.setdefault(name.casefold(), entry)
                yield from list(listed.values())[:SHOWN]


def drawn(listed: list[Entry]) -> list[Entry]:
    """By a lot for each place, so that a change to a few lists leaves the rest of the sample as it is."""
    return sorted(listed, key=lambda entry: random.Random(ascii(entry[:4]).casefold()).random())[:SAMPLE]


def main(shared: Path) -> None:
    verdicts = {tuple(row[:-1]): row[-1] for row in json.loads(LABELS.read_bytes())["entries"]}
    listed = list(entries(shared))
    sample = drawn(listed)
    print(f"{len(listed)} entries. One without a label counts as wrong.")
    kinds = {"all": (True, False), "from the glossary": (True,), "learnt": (False,)}
    for kind, origins in kinds.items():
        found = [
            verdicts.get((e.book, e.term, e.language, e.translation)) for e in sample if e.from_glossary in origins
        ]
        right = found.count(True)
        print(f"{kind}: {right} of {len(found)} right ({right / len(found):.3f}), {found.count(None)} without a label")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
