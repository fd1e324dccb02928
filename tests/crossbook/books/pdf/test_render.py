from concurrent.futures import ThreadPoolExecutor

import pytest

from crossbook.books.pdf.render import MAX_SIDE, render_page
from crossbook.errors import InputError
from tests.crossbook.books.pdf.typesetting import Pdf


@pytest.fixture(scope="module")
def pdf():
    """An empty page, then a black one that is very tall."""
    pdf = Pdf()
    pdf.turn()
    pdf.canvas.setPageSize((100, 10_000))
    pdf.canvas.rect(0, 0, 100, 10_000, fill=1)
    return pdf.save()


def test_the_page_asked_for_comes_at_the_width_asked_for(pdf):
    first, second = render_page(pdf, 1, 300), render_page(pdf, 2, 10)
    assert (first.width, first.convert("L").getpixel((5, 5))) == (300, 255)
    assert (second.width, second.convert("L").getpixel((5, 5))) == (10, 0)


def test_no_side_exceeds_the_bound(pdf):
    assert render_page(pdf, 2, 1_000_000).height == MAX_SIDE


@pytest.mark.parametrize("number", [0, -1, 3])
def test_a_page_that_is_not_there_is_refused(pdf, number):
    with pytest.raises(InputError, match="from 1 to 2"):
        render_page(pdf, number, 300)


def test_threads_get_the_same_pictures(pdf):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: render_page(pdf, 2, 10).tobytes(), range(20))) == {
            render_page(pdf, 2, 10).tobytes()
        }
