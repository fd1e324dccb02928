import pytest

from crossbook.books.reading import read_book
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL
from tests.crossbook.search.library import COMPUTERS, GLOSSARY, Library
from tests.harness import demo_file


@pytest.fixture(scope="package")
def computers():
    return Library([COMPUTERS], GLOSSARY)


@pytest.fixture(scope="package")
def demo():
    """With the model and no glossary."""
    books = [read_book(demo_file(code)).book.model_copy(update={"id": code}) for code in ("en", "de", "fr")]
    return Library(books, encoder=load_encoder(DEFAULT_MODEL))
