import numpy as np
import pytest

from crossbook.text.analysis import Analyzer
from crossbook.text.designators import contradict, pairs_in, signatures


def has(language, name, text):
    analyzer = Analyzer(language)
    wanted = analyzer.name_stems(name)
    stems = [token.stem for token in analyzer.tokens(text, pairs_in([wanted]))]
    return any(stems[at : at + len(wanted)] == wanted for at in range(len(stems)))


@pytest.mark.parametrize(
    ("language", "name", "named", "not_named"),
    [
        ("en", "type I error", "Two Type 1 Errors.", "A type 2 error."),
        ("en", "type 1 error", "what is a type i error", "This type of error."),
        ("en", "type 2 error", "A type Ⅱ error, that is.", "A type 2.5 error."),
        ("en", "type II error", "A type-2 error.", "A type 22 error."),
        ("en", "vitamin A", "Vitamin A is in carrots.", "Take a vitamin. A carrot has it."),
        ("en", "vitamin A", "vitamin a deficiency", "vitamin D deficiency"),
        ("en", "vitamin B12", "Meat has vitamin B₁₂.", "Meat has vitamin B6."),
        ("en", "chlorophyll a", "Chlorophyll a absorbs light.", "In chlorophyll, a ring absorbs light."),
        ("en", "meiosis I", "After meiosis I the cell rests.", "In meiosis, I think."),
        ("en", "M-estimator", "Use an M estimator.", "I'm estimating with an estimator."),
        ("en", "s-test", "The $s$-test.", "Student's test."),
        ("en", "S phase", "In the S phase.", "In the moon’s phase."),
        ("en", "chromosome X", "On chromosome X.", "On chromosome 10."),
        ("de", "Fehler 1. Art", "Des Fehlers I. Art.", "Ein Fehler 2. Art."),
        ("de", "75 %-Quartil", "Das 75%-Quartil.", "Das Quartil."),
        ("de", "s-Test", "Der s-Test.", "Levene's Test."),
        ("fr", "estimation de M", "Une estimation de M.", "L’estimation m’étonne."),
        ("es", "cromosoma Y", "El cromosoma Y es corto.", "El cromosoma, y el gen."),
        ("ru", "витамин С", "Витамин С полезен.", "Витамин А полезен."),
        ("zh", "2型糖尿病", "患有2型糖尿病的人", "患有1型糖尿病的人"),
    ],
)
def test_a_number_or_letter_is_part_of_a_name(language, name, named, not_named):
    assert has(language, name, named)
    assert not has(language, name, not_named)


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
        ("type 1 error", "fehl 1 art", False),
        ("type 1 error", "α fehl", False),
        ("r 2", "r quadrat", False),
    ],
)
def test_terms_contradict_if_each_has_a_designator_that_the_other_lacks(one, other, differ):
    assert contradict(*np.split(signatures([one, other]), 2)).tolist() == [differ]
