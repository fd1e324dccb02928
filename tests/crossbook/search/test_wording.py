import pytest

from crossbook.books.types import Book, Section
from crossbook.glossaries.types import Concept, Glossary
from crossbook.search.wording import as_translation
from tests.crossbook.search.library import COMPUTERS, GLOSSARY, Library


@pytest.mark.parametrize(("language", "section"), [("de", "1.5"), ("en", "2.3")])
def test_a_phrase_that_does_not_mean_what_its_words_do_is_not_translated_word_by_word(demo, language, section):
    assert demo.find("ecart type", language)[0].startswith(section)
    assert demo.translated("ecart type", language) == []


def test_a_phrase_is_shown_as_the_one_term_that_the_books_have_for_it(demo):
    assert demo.translated("null hypothesis", "de") == ["Nullhypothese"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("What is an input device?", "Eingabegerät"),
        ("mouse, keyboard, table and Codd", "Maus, Tastatur, Tabelle … Codd"),
        ("table 2", "Tabelle 2"),
        ("95% table", "95% Tabelle"),
        ("the row (table 0.05)", "Zeile (Tabelle 0.05)"),
        ("mouse trap", None),
        ("How does the mouse move a table?", None),
    ],
)
def test_only_what_has_most_of_its_content_words_translated_is_a_translation(computers, text, expected):
    assert computers.translation(text, "de") == expected


def test_several_of_the_books_nearest_terms_in_a_row_are_no_translation(demo):
    assert demo.translation("variance", "de") == "Varianz"
    assert demo.translated("variance of the median", "de") == ["Varianz", "Median"]
    assert demo.translation("variance of the median", "de") is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Was ist ein Fehler 1. Art?", "type I error"),
        ("Chi-Quadrat-Test", "chi-squared test"),
        ("co2", "carbon dioxide"),
        ("Röntgenstrahlen", "X-ray"),
    ],
)
def test_a_term_with_a_number_or_a_letter_is_translated_whole_and_by_the_closest_synonym(text, expected):
    concepts = [
        Concept(id="error", terms={"de": ["Fehler 1. Art"], "en": ["type I error"]}),
        Concept(id="test", terms={"de": ["s-Test", "Chi-Quadrat-Test"], "en": ["s-test", "chi-squared test"]}),
        Concept(id="ray", terms={"de": ["Röntgenstrahlen"], "en": ["X-ray", "roentgen ray"]}),
        Concept(id="gas", terms={"de": ["Kohlendioxid", "CO2"], "en": ["carbon dioxide"]}),
    ]
    book = Book(id="b", language="en", sections=[Section(id="1", title="Tests", text="Tests have errors.")])
    assert Library([book], Glossary(concepts=concepts)).translation(text, "en") == expected


@pytest.mark.parametrize("letter", "kntxz")
def test_a_single_letter_is_not_translated(demo, letter):
    assert demo.translated(f"{letter} standard deviation", "de") == ["Standardabweichung"]


def test_an_ambiguous_term_is_translated_in_the_sense_that_the_books_use():
    assert Library([COMPUTERS], GLOSSARY).translated("key", "de") == ["Taste"]
    assert Library([COMPUTERS], GLOSSARY, hidden=["Tasten", "Mäuse"]).translated("key", "de") == ["Schlüssel"]


def test_a_translation_is_never_spelt_as_only_a_hidden_section_spells_it():
    texts = {"shown": "The monarchy fell in a storm.", "hidden": "MONARCHIES rise. MONARCHIES fall. MONARCHIES end."}
    book = Book(id="b", language="en", sections=[Section(id=id, title=id, text=text) for id, text in texts.items()])
    for hidden, expected in (([], "MONARCHIES"), (["hidden"], "monarchy")):
        searcher = Library([book], hidden=hidden).searcher
        found = searcher.search(searcher.read("Monarchie", "de"), ["en"], 1)
        assert as_translation(found.query, found.translations["en"]) == expected
