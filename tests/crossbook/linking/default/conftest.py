from importlib.resources import files
from pathlib import Path

import pytest

from crossbook.books.reading import read_book
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL
from crossbook.glossaries.reading import read_glossary
from crossbook.linking.default.linker import DefaultLinker

DEMO = Path(str(files("app.demo")))


@pytest.fixture(scope="session")
def books():
    return {language: read_book(DEMO / f"demo-{language}.md").book for language in ("en", "de")}


@pytest.fixture(scope="session")
def glossary():
    return read_glossary(DEMO / "glossary.csv").glossary


@pytest.fixture(scope="session")
def encoder():
    return load_encoder(DEFAULT_MODEL)


@pytest.fixture(scope="session")
def linker(encoder):
    """With the model and no glossary."""
    return DefaultLinker(None, encoder)


@pytest.fixture(scope="session")
def vectors(linker, books):
    return {language: linker.prepare(book) for language, book in books.items()}
