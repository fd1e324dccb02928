from itertools import combinations

import pytest

from worker.term_linking import _Book, _pairs


@pytest.mark.parametrize("count", [0, 1, 2, 16, 17, 50])
def test_every_pair_of_books_is_taken_once(count):
    books = [_Book(3 * number, "en", draft=False, hidden=[]) for number in range(count)]
    assert sorted((older.id, newer.id) for newer, older in _pairs(books)) == list(
        combinations(range(0, 3 * count, 3), 2)
    )
