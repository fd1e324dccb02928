import gzip
from importlib.resources import files

import pytest

from crossbook.errors import InputError
from crossbook.glossaries import entries
from crossbook.glossaries.entries import Entry, Tagged, build_glossary
from crossbook.glossaries.limits import MAX_FILE_BYTES
from crossbook.glossaries.reading import read_glossary


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"%PDF-1.7", "is a PDF"),
        (gzip.compress(b"en,de", mtime=0), "unpack it"),
        ("<!DOCTYPE html><html><p>Sign in", "is a web page"),
        ('<?xml version="1.0"?><tmx/>', "root element <tmx>"),
        ("<martif><text>\n<term></text>", "not well-formed XML.*line 2"),
        ('{"sections": []}', "no usable terms"),
    ],
)
def test_a_file_that_is_no_glossary_is_refused_by_its_name_and_cause(read, content, cause):
    with pytest.raises(InputError, match=f"^terms.rdf .*{cause}"):
        read(content, name="terms.rdf")


def test_a_missing_or_oversized_file_is_refused(tmp_path):
    path = tmp_path / "huge.ttl"
    with pytest.raises(InputError, match="is not a file"):
        read_glossary(path)
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="larger than 200 MB"):
        read_glossary(path)


def test_too_many_concepts_are_refused(monkeypatch):
    monkeypatch.setattr(entries, "MAX_CONCEPTS", 2)
    with pytest.raises(InputError, match="more than 2 concepts"):
        build_glossary([Entry(terms=[Tagged("mean", "en")])] * 3, "terms", None)


def test_overlong_terms_and_a_single_language_are_reported(read):
    too_long, one_language = read(f"en,de\nmean,{'x' * 301}\n").warnings
    assert "more than 300 characters" in too_long
    assert "one language (en)" in one_language


def test_the_demo_glossary_is_complete_in_three_languages_and_its_hierarchy_resolves(read):
    imported = read(files("app").joinpath("demo/glossary.csv").read_bytes())
    concepts = imported.glossary.concepts
    assert imported.warnings == []
    assert len(concepts) >= 450
    assert imported.glossary.concepts_per_language() == dict.fromkeys(["en", "de", "fr"], len(concepts))
    assert [concept.id for concept in concepts if not concept.broader] == ["statistics", "probability theory"]
