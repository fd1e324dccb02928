"""A large library, made by perturbing the statistics books so that no text of one copy is in another."""

import random
import re
from functools import cache
from itertools import count
from pathlib import Path

from crossbook.books.types import Book, Section

ORIGINALS = (
    *("en-openintro", "de-lsj", "fr-bolr", "en-openstax", "de-wrstat"),
    *("fr-marchand", "es-openstax", "en-lsj", "de-gerber", "fr-epfl"),
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


@cache
def original(shared: Path, name: str) -> Book:
    return Book.model_validate_json((shared / f"bench/books/{name}.json").read_bytes())


def perturbed_book(shared: Path, number: int) -> Book:
    """Chapters and sentences are shuffled, a tenth of the words dropped, and a word is added to each title."""
    chance = random.Random(number)
    book = original(shared, ORIGINALS[number % len(ORIGINALS)]).model_copy(deep=True)
    book.id = f"book-{number:03}"
    chance.shuffle(book.sections)
    for node in book.nodes():
        sentences = _SENTENCE_END.split(node.section.text)
        chance.shuffle(sentences)
        words = [word for word in " ".join(sentences).split(" ") if "$" in word or chance.random() > 0.1]
        node.section.text = " ".join(words)
        node.section.title += f" {chance.choice([word for word in words if word.isalpha()] or [str(number)])}"
    return book


def large_book(shared: Path, seed: int = 1, times: int = 10) -> Book:
    """That many perturbed English books as the parts of one."""
    english = (number for number in count(1000 * seed) if ORIGINALS[number % len(ORIGINALS)].startswith("en"))
    parts = [perturbed_book(shared, next(english)) for _ in range(times)]
    for part in parts:
        for node in part.nodes():
            node.section.id = f"{part.id}-{node.section.id}"
    sections = [Section(id=part.id, title=part.title, sections=part.sections) for part in parts]
    return Book(id=f"large-{seed}", title="Large", language="en", sections=sections)


def as_upload(book: Book) -> tuple[str, bytes]:
    return f"{book.id}.json", book.model_dump_json(exclude_none=True).encode()
