import pytest

from crossbook.search.spelling import Speller


def book(common, rare=""):
    """Its words by frequency, with some thousands between the common and the rare."""
    return [*common.split(), *map(str, range(5000)), *rare.split()]


WORDS = {
    "fr": book("type erreur test négative FALSE validation", "error tensor product smooths cross"),
    "de": book("Standard Standardabweichung Test Stichprobe"),
    "en": book("error test type standard deviation sample false negative product t correlation", "complex multiply"),
}
TERMS = {"en": ["cross validation", "χ² test", "correlation"], "fr": ["validation croisée"]}


@pytest.fixture(scope="module")
def speller():
    return Speller(WORDS, TERMS, {})


def read(speller, text):
    language = speller.language_of(text)
    return language, speller.respell(text, language)


@pytest.mark.parametrize("text", ["type error", "tensor product smooths", "false negative"])
def test_words_that_books_quote_from_another_language_do_not_win_the_query_for_theirs(speller, text):
    assert read(speller, text) == read(speller, text.upper()) == ("en", text)


def test_a_language_in_which_the_query_is_a_term_goes_first(speller):
    assert Speller(WORDS, {}, {}).language_of("cross-validation") == "fr"
    assert speller.language_of("cross-validation") == speller.language_of("cross valiadtion") == "en"


@pytest.mark.parametrize("text", ["2 sample t test", "χ² test", "type 2 error", "½ sample"])
def test_numbers_stay_as_they_are_typed(speller, text):
    assert speller.respell(text, "en") == text


def test_a_name_with_digits_tells_the_language():
    assert read(Speller(WORDS, {"de": ["H2O"]}, {}), "h2o") == ("de", "H2O")


@pytest.mark.parametrize("typed", ["world war i", "WORLD WAR I"])
def test_a_letter_has_its_capital_only_after_its_word(typed):
    speller = Speller({"en": ["world", "war"]}, {"en": ["vitamin A"]}, {"en": ["World War I"]})
    assert speller.respell(typed, "en") == "world war I"
    assert speller.respell("A vitamin a day, a war", "en") == "a vitamin A day, a war"


def test_a_code_that_the_books_cut_in_two_goes_to_capitals(speller):
    assert speller.respell("b12 Co2 1ST", "en") == "B12 CO2 1st"


def test_a_ligature_of_the_books_is_not_written_into_the_query():
    assert Speller({"en": ["ﬁt"]}, {}, {}).respell("fit", "en") == "fit"


@pytest.mark.parametrize(
    ("typed", "language", "mended"),
    [
        ("standard deviaton", "en", "standard deviation"),
        ("standart deviation", "en", "standard deviation"),
        ("standard deviationn", "en", "standard deviation"),
        ("standard deviaton calculator", "en", "standard deviation calculator"),
        ("corelation", "en", "correlation"),
        ("Standartabweichung", "de", "Standardabweichung"),
        ("Standardabweichunk", "de", "Standardabweichung"),
    ],
)
def test_a_typing_error_is_mended_anywhere_in_the_word_and_tells_the_language(speller, typed, language, mended):
    assert read(speller, typed) == (language, mended)


@pytest.mark.parametrize(("text", "language"), [("standard deviations", "en"), ("stichproben", "de")])
def test_an_inflection_is_not_mended(speller, text, language):
    assert read(speller, text) == (language, text)


def test_a_known_word_with_another_ending_is_not_mended_into_a_different_word():
    speller = Speller({"en": ["complex", "completes"]}, {}, {})
    assert speller.respell("complexes", "en") == "complexes"
    assert speller.respell("compeltes", "en") == "completes"


def test_words_of_a_related_language_are_not_mended(speller):
    assert read(speller, "minimo comun multiplo") == (None, "minimo comun multiplo")
