import pytest

from crossbook.glossaries.types import Concept, Glossary
from crossbook.translation.termbase import Termbase

NAMES = {
    "en": ["type I error", "type II error", "vitamin A", "T-test", "t-test", "BLUE", "blue", "Bank", "bank"],
    "de": ["Fehler 1. Art", "Fehler 2. Art"],
}
TERMBASE = Termbase(
    Glossary(concepts=[Concept(id=name, terms={code: [name]}) for code in NAMES for name in NAMES[code]])
)


def found(text, language="en"):
    return [TERMBASE.concepts[number].id for match in TERMBASE.find(text, language) for number in match.concepts]


@pytest.mark.parametrize(
    ("text", "language", "concepts"),
    [
        ("type 2 error", "en", ["type II error"]),
        ("what are type i errors?", "en", ["type I error"]),
        ("type error", "en", []),
        ("vitamin a deficiency", "en", ["vitamin A"]),
        ("vitamin", "en", []),
        ("Risiko eines Fehlers 2. Art", "de", ["Fehler 2. Art"]),
    ],
)
def test_a_number_or_letter_tells_terms_apart(text, language, concepts):
    assert found(text, language) == concepts


@pytest.mark.parametrize(
    ("text", "concepts"),
    [
        ("t-test", ["t-test"]),
        ("t Test", ["t-test"]),
        ("paired t-tests", ["t-test"]),
        ("T-test", ["T-test"]),
        ("Blue", ["blue"]),
        ("BLUE", ["BLUE"]),
        ("bank", ["Bank", "bank"]),
        ("VITAMIN A", ["vitamin A"]),
    ],
)
def test_the_case_of_a_letter_or_an_acronym_decides_between_terms(text, concepts):
    assert found(text) == concepts
