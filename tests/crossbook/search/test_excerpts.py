from crossbook.search.excerpts import matching_excerpt
from crossbook.text.analysis import Analyzer

ENGLISH = Analyzer("en")
FILLER = "Nothing of note is said here at all. " * 30


def matched(text, *words):
    found = matching_excerpt(text, {ENGLISH.stem(word): 1.0 for word in words}, ENGLISH)
    return found.text, [found.text[start:end] for start, end in found.highlights]


def test_the_excerpt_starts_at_the_sentence_with_most_of_the_words():
    text, words = matched(f"A variance. {FILLER}\n\nThe pooled variances are weighted. {FILLER}", "pooled", "variance")
    assert text.startswith("The pooled variances are weighted.")
    assert words == ["pooled", "variances"]


def test_a_match_late_in_an_endless_sentence_is_shown():
    text, words = matched("and so on " * 200 + "kurtosis " + "and so on " * 200, "kurtosis")
    assert text.startswith("…") and len(text) < 300
    assert words == ["kurtosis"]


def test_without_a_match_it_is_the_start_and_formulas_are_left_out():
    assert matched("Take $\\frac{a}{b} + \\sum_i x_i$ first.", "median") == ("Take … first.", [])
    assert matched("", "median") == ("", [])


def test_an_excerpt_never_starts_inside_a_formula():
    text, words = matched(f"{FILLER}Take $$\\text{{this. Median}}\n\nx$$ and $x^2$ as the median.", "median")
    assert text.startswith("Take ") and text.endswith("and x² as the median.")
    assert words[-1] == "median"


def test_a_year_and_the_number_of_a_name_are_highlighted_but_no_other_number():
    text = f"{FILLER}Since 1936, 2 kinds are known, as type 2 diabetes is."
    found = matching_excerpt(text, dict.fromkeys(["1936", "type", "2"], 1.0), ENGLISH, frozenset({("type", "2")}))
    assert [found.text[start:end] for start, end in found.highlights] == ["1936", "type", "2"]


def test_in_a_text_too_long_to_weigh_the_number_of_a_name_decides():
    text = f"Type 1 diabetes starts early. {FILLER * 50}\n\nType 2 diabetes starts late."
    stems, pairs = dict.fromkeys(ENGLISH.name_stems("type 2 diabetes"), 1.0), frozenset({("type", "1"), ("type", "2")})
    assert matching_excerpt(text, stems, ENGLISH, pairs).text == "Type 2 diabetes starts late."
