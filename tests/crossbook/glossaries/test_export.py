import csv

import pytest

from crossbook.glossaries.export import to_csv, to_skos
from crossbook.glossaries.types import Concept, Glossary

AWKWARD = Glossary(
    concepts=[
        Concept(
            id="http://example.org/a;b",
            terms={"en": ["iron, steel", "bank (finance)", 'the "a|b" rule'], "id": ["besi"], "yue": ["鐵"]},
            definitions={"en": "=1+1; -2", "id": "logam", "yue": "金屬"},
            broader=["-1", "../two words"],
        ),
        Concept(id="-1", terms={"en": ["@home"], "no": ["hjemme"]}, broader=["http://example.org/a;b"]),
        Concept(id="../two words", terms={"de": ["1984", "Größe/Maß"]}),
    ]
)


@pytest.mark.parametrize("export", [to_csv, to_skos])
def test_an_export_reads_back_as_the_same_glossary(read, export):
    imported = read(export(AWKWARD))
    assert (imported.glossary, imported.warnings) == (AWKWARD, [])


def test_no_exported_cell_starts_a_formula():
    cells = [cell for row in csv.reader(to_csv(AWKWARD).decode("utf-8-sig").splitlines()) for cell in row]
    assert "'@home" in cells
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
