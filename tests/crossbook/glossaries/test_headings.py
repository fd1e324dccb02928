import pytest
from babel import Locale

from crossbook.glossaries.headings import Column, Role, heading_for, parse_heading
from crossbook.languages import code_of_tag


@pytest.mark.parametrize(
    "heading",
    ["de", "DE", "de-AT", "de_DE", "ger", "German", "Deutsch:", "allemand", "Alemán", "German (Austria)", "term_de",
     "Begriff (DE)", "Deutscher Begriff", "skos:prefLabel@de", "Target term (de)", "Deutsch 2"],
)  # fmt: skip
def test_a_language_is_recognised_by_tag_or_by_name(heading):
    assert parse_heading(heading) == Column(Role.TERMS, "de")


@pytest.mark.parametrize(
    ("heading", "column"),
    [
        ("English (UK)", Column(Role.TERMS, "en")),
        ("Francais", Column(Role.TERMS, "fr")),
        ("中文", Column(Role.TERMS, "zh")),
        ("Synonyme (Französisch)", Column(Role.SYNONYMS, "fr")),
        ("Définition anglaise", Column(Role.DEFINITION, "en")),
        ("Broader term", Column(Role.BROADER)),
        ("Concept ID", Column(Role.ID)),
        ("id", Column(Role.ID)),
    ],
)
def test_a_heading_gives_the_role_and_the_language(heading, column):
    assert parse_heading(heading) == column


@pytest.mark.parametrize("heading", ["", "Date de création", "Comment (en)", "Nr.", "POS", "Source", "English-German"])
def test_other_headings_are_not_taken_for_languages(heading):
    assert parse_heading(heading) is None


def test_every_language_has_a_heading_that_reads_back():
    for code in filter(None, map(code_of_tag, Locale("en").languages)):
        assert parse_heading(heading_for(code)) == Column(Role.TERMS, code)
        assert parse_heading(f"definition {heading_for(code)}") == Column(Role.DEFINITION, code)
