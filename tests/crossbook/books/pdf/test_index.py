import pytest

from tests.crossbook.books.pdf.typesetting import Pdf, all_text

FILLERS = ["bias", "census", "density", "error", "factor", "graph", "hazard", "inference", "kernel", "level"]


def book_with(index_lines):
    pdf = Pdf()
    for page, sections in enumerate([["1 Centre", "2 Spread"], ["3 Shape"], ["4 Tests"]], 11):
        for title in sections:
            pdf.heading(title, level=0)
            pdf.prose({"1 Centre": "The mode is a peak.", "2 Spread": "The range is a width."}.get(title, ""))
        pdf.turn(footer=page)
    pdf.heading("Index", level=0)
    for line in index_lines:
        pdf.lines(line.strip(), x=72 + 5 * (len(line) - len(line.lstrip())))
    pdf.turn(footer=14)
    return pdf.read()


@pytest.mark.parametrize("separator", [", ", " ", " . . . . . . "])
def test_index_terms_point_to_the_sections_that_use_them(separator):
    entries = ["mode|11", "range|11, 13", "skew|12–13", "test", "  exact|13", "  paired|12,", "    13", "z, see range"]
    book = book_with([line.replace("|", separator) for line in [*(f"{term}|12" for term in FILLERS), *entries]])
    assert {entry.term: entry.sections for entry in book.index} == {term: ["3"] for term in FILLERS} | {
        "mode": ["1"],
        "range": ["2", "4"],
        "skew": ["3", "4"],
        "test exact": ["4"],
        "test paired": ["3", "4"],
    }
    assert "census" not in all_text(book)


def test_a_table_out_of_alphabetical_order_is_no_index():
    book = book_with([f"{term}, {13 - count % 3}" for count, term in enumerate(FILLERS[::-1] * 2)])
    assert book.index == []
    assert "census" in all_text(book)
