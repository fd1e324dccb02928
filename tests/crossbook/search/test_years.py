import pytest

from crossbook.search.years import YEAR


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("Rome fell in 476.", ["476"]),
        ("1914-1918, c.1455", ["1914", "1918", "1455"]),
        ("am 28.10.1462 und am 1.9.1939", ["1462", "1939"]),
        ("1848年", ["1848"]),
        ("3.1415, 1848.50, 11848, 12,500, 1.000.500, 007 and 42", []),
    ],
)
def test_a_year_may_end_a_date_but_is_no_part_of_a_longer_number(text, years):
    assert YEAR.findall(text) == years
