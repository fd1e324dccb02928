import pytest

from crossbook.books.formulas import Formula


@pytest.mark.parametrize(
    ("tex", "mathml"),
    [(r"a \pm b", "<mo>±</mo>"), ("|x|", 'lspace="0" rspace="0">|'), (r"\bar x", '<mover accent="true">')],
)
def test_signs_bars_and_accents_are_marked_up_as_browsers_need(tex, mathml):
    assert mathml in Formula(tex).as_html()
