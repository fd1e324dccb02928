import pytest

from crossbook.books.types import Book
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL
from crossbook.glossaries.types import Concept, Glossary
from crossbook.linking.default.linker import DefaultLinker
from crossbook.profiles.dictionary import induce_dictionary
from crossbook.profiles.types import Keyword, Translation, Usage
from crossbook.profiles.voting import Offers, agreed_translation, choose_translation
from tests.samples import sample
from tests.wordings import demo_vectors, vectors_of


def offer(spelling, sureness, stem=None, is_listed=False):
    return Translation(spelling, stem or spelling, sureness, [0], is_listed)


def test_terms_are_translated_without_a_glossary():
    english, german = demo_vectors("en", model=True), demo_vectors("de", model=True)
    entries = induce_dictionary(english, german, None).learnt
    found = {english.terms[term].lower(): entry.spelling for term, entry in entries.items()}
    assert found["null hypothesis"] == "Nullhypothese"
    assert found["median"] == "Median"
    assert "bootstrap" not in found


def test_a_book_without_words_has_an_empty_dictionary():
    empty = vectors_of({"language": "de", "sections": [{"title": "1"}]})
    for pair in ((demo_vectors("en"), empty), (empty, demo_vectors("en"))):
        assert induce_dictionary(*pair, None) == ({}, {}, {})


def test_a_doubtful_translation_needs_a_second_book():
    assert agreed_translation("mean", [offer("Mittelwert", 0.3)]) is None
    assert agreed_translation("mean", [offer("Mittelwerte", 0.3, "m"), offer("Mittelwert", 0.3, "m")]) == "Mittelwert"


def test_books_that_disagree_give_no_translation():
    assert agreed_translation("line", [offer("Linie", 0.5), offer("Zeile", 0.5)]) is None


def test_a_translation_beats_a_quotation_of_the_foreign_word():
    assert agreed_translation("power", [offer("Power", 0.6), offer("Teststärke", 0.5)]) == "Teststärke"


def chosen(spelling, offers, *concepts):
    """Each concept is its German names and its English names."""
    known = {at: Concept(id=str(at), terms={"de": de, "en": en}) for at, (de, en) in enumerate(concepts)}
    return choose_translation(Keyword(0, list(known), spelling, 9, [0]), known, offers, "de", "en")


def test_of_all_concepts_and_synonyms_the_name_that_the_books_use_for_the_term_wins():
    concepts = (
        (["Zufallsvariable"], ["aleatory variable"]),
        (["Zufallsvariable"], ["variate", "variable", "random variable"]),
    )
    glossary = Glossary(concepts=[Concept(id=en[0], terms={"de": de, "en": en}) for de, en in concepts])
    linker = DefaultLinker(glossary, load_encoder(DEFAULT_MODEL))
    german, english = (linker.prepare(Book.model_validate(sample(language))) for language in ("de", "en"))
    [listed] = induce_dictionary(german, english, glossary).listed.values()
    assert {usage.name for usage in listed} >= {"variable", "random variable"}
    assert chosen("Zufallsvariable", Offers([], listed), *concepts) == ("random variable", 1)


def test_a_learnt_translation_replaces_a_name_only_if_the_books_do_not_use_that():
    wrong, learnt = (["Dichte"], ["priority queuing"]), [offer("density", 0.5)]
    assert chosen("Dichte", Offers(learnt, []), wrong) == ("density", None)
    assert chosen("Dichte", Offers(learnt, [Usage(0, "priority queuing", 0.5)]), wrong) == ("priority queuing", 0)


@pytest.mark.parametrize(
    "neighbour", [offer("regression", 0.6, is_listed=True), offer("estimate", 0.6), offer("Schätzern", 0.6)]
)
def test_another_term_a_related_word_or_a_quotation_does_not_replace_the_glossarys_name(neighbour):
    assert chosen("Schätzer", Offers([neighbour], []), (["Schätzer"], ["estimator"])) == ("estimator", 0)


def test_a_word_that_only_abridges_a_term_is_left_out_unless_the_books_bear_it_out():
    concept = ["balancierte Reihe", "Reihe"], ["balanced sequence"]
    assert chosen("Reihe", Offers(), concept) is None
    assert chosen("Reihe", Offers([], [Usage(0, "balanced sequence", 0.5)]), concept) == ("balanced sequence", 0)
    assert chosen("Reihe", None, concept) == ("balanced sequence", 0)
