from crossbook.profiles.dictionary import induce_dictionary
from crossbook.profiles.types import Translation
from crossbook.profiles.voting import agreed_translation
from tests.wordings import demo_vectors, vectors_of


def offer(spelling, sureness, stem=None):
    return Translation(spelling, stem or spelling, sureness, [0])


def test_terms_are_translated_without_a_glossary():
    english, german = demo_vectors("en", model=True), demo_vectors("de", model=True)
    entries = induce_dictionary(english, german)
    found = {english.terms[term].lower(): entry.spelling for term, entry in entries.items()}
    assert found["null hypothesis"] == "Nullhypothese"
    assert found["median"] == "Median"
    assert "bootstrap" not in found


def test_a_book_without_words_has_an_empty_dictionary():
    empty = vectors_of({"language": "de", "sections": [{"title": "1"}]})
    assert induce_dictionary(demo_vectors("en"), empty) == induce_dictionary(empty, demo_vectors("en")) == {}


def test_a_doubtful_translation_needs_a_second_book():
    assert agreed_translation("mean", [offer("Mittelwert", 0.3)]) is None
    assert agreed_translation("mean", [offer("Mittelwerte", 0.3, "m"), offer("Mittelwert", 0.3, "m")]) == "Mittelwert"


def test_books_that_disagree_give_no_translation():
    assert agreed_translation("line", [offer("Linie", 0.5), offer("Zeile", 0.5)]) is None


def test_a_translation_beats_a_quotation_of_the_foreign_word():
    assert agreed_translation("power", [offer("Power", 0.6), offer("Teststärke", 0.5)]) == "Teststärke"
