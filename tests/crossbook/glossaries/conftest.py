import pytest

from crossbook.glossaries.reading import read_glossary


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes as an upload arrives: in a file whose own name says nothing."""

    def read(content, name="terms", language=None):
        path = tmp_path / "upload"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_glossary(path, name=name, language=language)

    return read


@pytest.fixture
def terms(read):
    return lambda content, **options: [concept.terms for concept in read(content, **options).glossary.concepts]
