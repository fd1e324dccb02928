import math

import pytest

from crossbook.errors import InputError
from crossbook.glossaries.types import Concept, Glossary
from crossbook.linking.default import storage
from crossbook.translation import memory
from crossbook.translation.memory import Examples, build_examples
from crossbook.translation.similarity import angle_of_similarity
from crossbook.translation.termbase import Termbase
from crossbook.translation.translating import recombine, translate

NOUNS = {
    "median": "Median",
    "value": "Wert",
    "error": "Fehler",
    "quotient": "Quotient",
    "standard error": "Standardfehler",
}
PATTERNS = {
    "We compute the {} of the sample.": "Wir berechnen den {} der Stichprobe.",
    "You can round the {} first.": "Sie können den {} zuerst runden.",
    "The {} is small.": "Der {} ist klein.",
    "Which {} is large?": "Welcher {} ist groß?",
}
UNITS = [{"en": en.format(noun), "de": de.format(NOUNS[noun])} for en, de in PATTERNS.items() for noun in NOUNS]
TERMS = {
    "mean": "Mittelwert",
    "distribution": "Verteilung",
    "normal distribution": "Normalverteilung",
    "normal": "üblich",
}
TERMBASE = Termbase(Glossary(concepts=[Concept(id=en, terms={"en": [en], "de": [de]}) for en, de in TERMS.items()]))


@pytest.fixture(scope="module")
def examples():
    [german_first] = build_examples(UNITS, "memory.tmx")
    return storage.unpack(Examples, storage.pack(german_first)).reversed()


def german(text, examples=None):
    return translate(text, "de", TERMBASE, TERMBASE.find(text, "en"), examples)


def test_the_longest_term_of_the_glossary_wins_and_unknown_words_stay():
    chunks = german("skewed normal distributions")
    assert [(chunk.target, chunk.origin) for chunk in chunks] == [("skewed", None), ("Normalverteilung", "glossary")]


def test_a_term_does_not_reach_across_punctuation():
    assert recombine(german("normal, distribution")) == "üblich, Verteilung"


def test_a_stored_sentence_gets_its_stored_translation_whatever_its_case(examples):
    assert recombine(german("YOU CAN ROUND THE ERROR FIRST.", examples)) == "Sie können den Fehler zuerst runden."


def test_a_near_example_lends_its_word_order_and_the_glossary_fills_the_gap(examples):
    chunks = german("You can round the mean first.", examples)
    assert recombine(chunks) == "Sie können den Mittelwert zuerst runden."
    assert [chunk.origin for chunk in chunks] == ["memory", "glossary", "memory"]


def test_chunks_of_several_examples_are_put_together(examples):
    assert recombine(german("standard error; median; sample", examples)) == "Standardfehler ; Median ; Stichprobe"


def test_a_misspelt_word_is_matched_by_edit_distance(examples):
    assert recombine(german("quotiant", examples)) == "Quotient"


def test_an_ambiguous_term_is_translated_in_the_sense_whose_preferred_term_it_is():
    error = Concept(id="rmse", terms={"en": ["root mean square error", "standard deviation"], "de": ["Gesamtfehler"]})
    deviation = Concept(id="sd", terms={"en": ["standard deviation"], "de": ["Standardabweichung"]})
    termbase = Termbase(Glossary(concepts=[error, deviation]))
    [term] = termbase.find("standard deviation", "en")
    assert term.concepts == (1, 0)
    assert recombine(translate("standard deviation", "de", termbase, [term], None)) == "Standardabweichung"


def test_the_examples_work_in_both_directions(examples):
    assert recombine(translate("Standardfehler", "en", TERMBASE, [], examples.reversed())) == "standard error"


def test_the_angle_prefers_an_example_that_holds_the_whole_sentence_to_one_with_fewer_edits():
    sentence, longer, altered = [1, 2, 3, 4], [1, 2, 3, 4, 5, 6, 7, 8], [1, 2, 9, 4]
    assert angle_of_similarity(sentence, longer) == 0
    assert angle_of_similarity(sentence, altered) == pytest.approx(2 * math.asin(1 / 8))


@pytest.mark.parametrize("text", ["", " ", ".", "?! . .", "\x00", "平均値 mean", "é́ ́", "a" * 500])
def test_any_text_can_be_translated(examples, text):
    assert all(0 <= chunk.start < chunk.end <= len(text) for chunk in german(text, examples))


def test_a_paragraph_is_cut_into_sentences_and_every_pair_of_languages_is_kept():
    unit = {"en": "It is red. It is big.", "de": "Es ist rot. Es ist groß.", "fr": "Il est rouge et grand."}
    sizes = {
        (e.source.language, e.target.language): len(e.source.sentences.bounds) - 1 for e in build_examples([unit], "m")
    }
    assert sizes == {("de", "en"): 2, ("de", "fr"): 1, ("en", "fr"): 1}


def test_a_memory_that_is_too_large_or_has_no_usable_sentence_is_refused(monkeypatch):
    with pytest.raises(InputError, match=r"long\.tmx has no sentence"):
        build_examples([{"en": "word " * 500, "de": "Wort " * 500}], "long.tmx")
    monkeypatch.setattr(memory, "MAX_CELLS", 100)
    with pytest.raises(InputError, match=r"big\.tmx is too large"):
        build_examples(UNITS, "big.tmx")
