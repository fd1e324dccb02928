import numpy as np
import pytest

from crossbook.text.analysis import Analyzer
from crossbook.text.designators import contradict, pairs_in, signatures


def has(language, name, text, cased=True):
    analyzer = Analyzer(language)
    wanted = analyzer.name_stems(name)
    stems = [token.stem for token in analyzer.tokens(text, pairs_in([wanted], [name]), cased=cased)]
    return any(stems[at : at + len(wanted)] == wanted for at in range(len(stems)))


@pytest.mark.parametrize(
    ("language", "name", "named", "not_named"),
    [
        ("en", "type I error", "Two Type 1 Errors.", "Of this type. I. Errors."),
        ("en", "type 1 error", "A type I error.", "Of this type: 1 error."),
        ("en", "type 2 error", "A type Ⅱ error, that is.", "A type 2.5 error."),
        ("en", "type II error", "A type-2 error.", "A type 22 error."),
        ("en", "type 2 error", "A type ii error.", "Of this type: (ii) errors."),
        ("en", "vitamin A", "Vitamin A is in carrots.", "Take a vitamin. A carrot has it."),
        ("en", "vitamin A", "Lack of vitamin A.", "Give each vitamin a name."),
        ("en", "vitamin B12", "Meat has vitamin B₁₂.", "Meat has vitamin B₁₂₃."),
        ("en", "chlorophyll a", "Chlorophyll a absorbs light.", "In chlorophyll, a ring absorbs light."),
        ("en", "meiosis I", "After meiosis I the cell rests.", "In meiosis, I think."),
        ("en", "meiosis I", "In meiosis 1.", "Of meiosis I'm sure."),
        ("en", "Henry VIII", "Henry VIII's wives.", "Henry. VIII. Wives."),
        ("en", "Moran's I", "Use Moran's I here.", "Like Moran, I use it."),
        ("en", "M-estimator", "Use an M estimator.", "I'm estimating with an estimator."),
        ("en", "V-statistic", "A simple V-statistic.", "Take 5 statistics."),
        ("en", "s-test", "The $s$-test.", "Student's test."),
        ("en", "S phase", "In the S phase.", "In the moon’s phase."),
        ("en", "chromosome X", "On chromosome X.", "On chromosome 10."),
        ("en", "factor 11", "Lack of factor XI.", "Multiply by the factor xi."),
        ("en", "xi function", "The xi function.", "All 11 functions."),
        ("de", "Fehler 1. Art", "Des Fehlers I. Art.", "Ein Fehler. 1. Art und Weise."),
        ("de", "75 %-Quartil", "Das 75%-Quartil.", "Es sind 75 %. Quartile folgen."),
        ("de", "s-Test", "Der s-Test.", "Levene's Test."),
        ("fr", "estimation de M", "Une estimation de M.", "L’estimation m’étonne."),
        ("fr", "vitamine A", "La vitamine A a un effet.", "La vitamine a un effet."),
        ("fr", "vitamine A", "La vitamine A a-t-elle un effet ?", "La vitamine a-t-elle un effet ?"),
        ("fr", "fonction xi", "La fonction xi.", "Sa fonction, xi."),
        ("it", "vitamina E", "La vitamina E protegge.", "La vitamina e il ferro."),
        ("it", "tipo 1", "Di tipo I.", "Un tipo i cui valori crescono."),
        ("it", "tipo 6", "Di tipo VI.", "Questo tipo vi aiuta."),
        ("es", "cromosoma Y", "El cromosoma Y es corto.", "El cromosoma y el gen."),
        ("sv", "typ 6", "Av typ VI.", "En ny typ. VI HAR DEN."),
        ("ru", "витамин С", "Витамин С полезен.", "Витамин с железом."),
        ("ru", "XIX век", "В 19 веке.", "Их 19, а веков пять."),
        ("zh", "2型糖尿病", "患有2型糖尿病的人", "患有12型糖尿病的人"),
    ],
)
def test_a_number_or_letter_is_part_of_a_name(language, name, named, not_named):
    assert has(language, name, named)
    assert not has(language, name, not_named)


@pytest.mark.parametrize(
    ("language", "name", "query"),
    [
        ("en", "vitamin A", "vitamin a deficiency"),
        ("en", "type 1 error", "what is a type i error"),
        ("en", "factor XI", "factor xi deficiency"),
        ("fr", "vitamine A", "carence en vitamine a"),
        ("es", "cromosoma Y", "cromosoma y humano"),
    ],
)
def test_a_query_needs_no_capitals(language, name, query):
    assert has(language, name, query, cased=False)


@pytest.mark.parametrize(
    ("language", "text", "stems"),
    [
        ("it", "Vi aiuto, vi dico", ["vi", "aiut", "vi", "dic"]),
        ("en", "Greek xi, President Xi", ["greek", "xi", "presid", "xi"]),
        ("de", "Index i, Vektor v", ["index", "i", "vektor", "v"]),
        ("en", "An IV drip", ["iv", "drip"]),
        ("en", "Henry VI", ["henri", "6"]),
    ],
)
def test_a_roman_numeral_is_a_number_only_as_a_designator(language, text, stems):
    assert Analyzer(language).stems(text) == stems


@pytest.mark.parametrize(
    ("name", "stems"),
    [("a priori", ["priori"]), ("A mean of a sample", ["mean", "sampl"]), ("bank (2)", ["bank"]), ("12", [])],
)
def test_articles_and_stray_numbers_are_no_part_of_a_name(name, stems):
    assert Analyzer("en").name_stems(name) == stems


@pytest.mark.parametrize(
    ("one", "other", "differ"),
    [
        ("type 1 error", "fehl 2 art", True),
        ("vitamin b 12", "vitamin b 6", True),
        ("t test", "z test", True),
        ("typ 1", "typ 38", True),
        ("2.5 quantil", "25 quantil", True),
        ("2.5 quantil", "2,5 quantil", False),
        ("1,000 genom", "1000 genom", False),
        ("typ 2", "نوع ٢", False),
        ("v cramer", "cram 5", False),
        ("vitamin b", "vitamin b 12", False),
        ("type 1 error", "fehl 1 art", False),
        ("type 1 error", "α fehl", False),
        ("r 2", "r quadrat", False),
    ],
)
def test_terms_contradict_if_each_has_a_designator_that_the_other_lacks(one, other, differ):
    assert contradict(*np.split(signatures([one, other]), 2)).tolist() == [differ]
