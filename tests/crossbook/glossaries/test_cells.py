import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crossbook.glossaries.cells import join_references, join_terms, split_references, split_terms


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("mean, average; centre\nlocation / middle", ["mean", "average", "centre", "location", "middle"]),
        ("iron, steel and tin | metal", ["iron, steel and tin", "metal"]),
        ('"iron, steel", metal', ["iron, steel", "metal"]),
        ("Merkmal/Variable", ["Merkmal", "Variable"]),
        ("N,N-dimethylamine, DMA", ["N,N-dimethylamine", "DMA"]),
        ("km/h, signal/noise ratio", ["km/h", "signal/noise ratio"]),
        ("0,5-Quantil, Ober-, Unter- und Mittelwert", ["0,5-Quantil", "Ober-, Unter- und Mittelwert"]),
        ("ARMA(p, q) model, (co)variance", ["ARMA(p, q) model", "(co)variance"]),
        ("power (of a test, not a number)", ["power"]),
        ("Zielgröße [*auch:* Regressand, Antwort]", ["Zielgröße", "Regressand", "Antwort"]),
        ("numeric; also: metric", ["numeric", "metric"]),
        ("analysis of variance (ANOVA)", ["analysis of variance", "ANOVA"]),
        ("*t*-test, A* search", ["t-test", "A* search"]),
        ("Varianz, die, -en", ["Varianz"]),
        ("moyenne, n.f.", ["moyenne"]),
        ("&eacute;cart&nbsp;type; <b>R&D</b>", ["écart type", "R&D"]),
        ("die, dice", ["die", "dice"]),
        ("Test- / Validierungsdaten", ["Validierungsdaten"]),
        ("均值、平均数", ["均值", "平均数"]),
        ("?; -; n/a; #N/A; 12", []),
    ],
)
def test_a_cell_gives_the_terms_that_its_author_meant(cell, expected):
    assert split_terms(cell) == expected


pieces = st.sampled_from([*'a1 ,;|/()[]"*-:', "word", "also:", "die", "AB"])
values = st.lists(pieces, min_size=1).map(lambda parts: " ".join("".join(parts).split())).filter(bool)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(values, max_size=4))
def test_joined_values_split_into_the_same_values(values):
    assert split_terms(join_terms(values)) == values
    assert split_references(join_references(values)) == values
