"""The demo books as Book JSON, for tests that edit them."""

from copy import deepcopy
from functools import cache

from crossbook.books.reading import read_book
from tests.harness import demo_file


def sample(language, chapters=slice(None)):
    book = deepcopy(_read(language))
    book["sections"] = book["sections"][chapters]
    return book


def sections_of(book):
    for section in book["sections"]:
        yield section
        yield from sections_of(section)


def renamed(book, prefix):
    for section in sections_of(book):
        section["id"] = prefix + section["id"]
    return book


@cache
def _read(language):
    return read_book(demo_file(language)).book.model_dump(mode="json", exclude_none=True)
