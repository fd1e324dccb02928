import pytest

from crossbook.books.pdf.reader import read_pdf
from tests.crossbook.books.pdf.typesetting import HEIGHT, WIDTH, Pdf, texts


def read(pdf):
    """The sections' texts, and each stray's page, edges in points and owners."""
    imported = read_pdf(pdf.save(), "book.pdf")
    titles = [node.section.title for node in imported.book.nodes()]
    strays = [
        (s.page, s.left * WIDTH, s.top * HEIGHT, s.right * WIDTH, s.bottom * HEIGHT, [titles[at] for at in s.owners])
        for s in imported.strays
    ]
    return texts(imported.book), strays


def two_sections(first="", second=""):
    pdf = Pdf()
    pdf.heading("1 Answers", level=0)
    pdf.prose(first)
    pdf.heading("2 Outlook", level=0)
    pdf.prose(second, sentences=50)
    return pdf


def figure_atop_the_next_page(pdf, caption):
    pdf.turn()
    pdf.put("guessed heights", 250, 200, size=7)
    pdf.put(caption, 200, 300)
    pdf.y = 325
    pdf.prose(sentences=20)


@pytest.mark.parametrize(
    ("mention", "caption"),
    [
        ("Figure 3 has the curve.", "Figure 3: The right curve"),
        ("See figs. 2 and 3.", "Figure 3. The right curve"),
        ("Vergleiche Abb. 1.3.", "Abbildung 1.3 – The right curve"),
    ],
)
def test_a_figure_that_has_floated_belongs_to_the_section_that_refers_to_it(mention, caption):
    pdf = two_sections(mention, "Figure 31 and Table 3 are others.")
    figure_atop_the_next_page(pdf, caption)
    text, strays = read(pdf)
    assert text["Answers"].endswith(f"guessed heights\n\n{caption}")
    assert "right curve" not in text["Outlook"] and "guessed" not in text["Outlook"]
    assert strays == [(2, 0, 0, WIDTH, pytest.approx(303), ["Answers"])]


@pytest.mark.parametrize("mention", ["", "Figure 3 has the curve."])
def test_a_figure_that_both_sections_or_neither_refer_to_may_be_of_either(mention):
    pdf = two_sections(mention, mention)
    figure_atop_the_next_page(pdf, "Figure 3: The right curve")
    text, [stray] = read(pdf)
    assert "right curve" in text["Outlook"]
    assert stray[-1] == ["Answers", "Outlook"]


def test_a_figure_between_a_sections_paragraphs_stays_there_whoever_refers_to_it():
    pdf = two_sections("Figure 3 will have the curve.")
    pdf.y += 100
    pdf.lines("Figure 3: The right curve", x=200)
    pdf.y += 20
    pdf.prose()
    text, strays = read(pdf)
    assert ("right curve" in text["Outlook"], strays) == (True, [])


def test_a_table_under_its_caption_takes_its_rows_along_but_not_the_formula_after_it():
    pdf = two_sections("Table 1 has the results.")
    pdf.turn()
    pdf.lines("Table 1: Results", x=250)
    pdf.y += 10
    pdf.lines("task result", "first forty", "second fifty", x=240)
    pdf.y += 25
    pdf.lines("mean = sum / count", x=250)
    pdf.prose(sentences=20)
    text, [stray] = read(pdf)
    assert "second fifty" in text["Answers"] and "fifty" not in text["Outlook"]
    assert "sum / count" in text["Outlook"]
    assert stray == (2, 0, pytest.approx(102), WIDTH, pytest.approx(185), ["Answers"])


def test_a_figure_in_one_column_leaves_the_other_alone():
    pdf = Pdf()
    pdf.heading("1 Answers", level=0)
    pdf.prose("Figure 3 has the curve.", width=45)
    pdf.heading("2 Outlook", level=0)
    pdf.prose(sentences=20, width=45)
    pdf.put("Figure 3: The right curve", 340, 250)
    pdf.y = 275
    pdf.prose(sentences=15, x=320, width=45)
    _, [stray] = read(pdf)
    assert stray == (1, pytest.approx(318, abs=1), 0, WIDTH, pytest.approx(253), ["Answers"])


def test_a_footnote_belongs_to_the_section_that_has_its_mark():
    pdf = two_sections("It is even.1", "It may be odd.2")
    pdf.y = 700
    pdf.lines("1Forty-two, to be exact.", "2As the next chapter shows.", size=8)
    text, [stray] = read(pdf)
    assert text["Answers"].endswith("Forty-two, to be exact.")
    assert "Forty-two" not in text["Outlook"] and "next chapter" in text["Outlook"]
    assert stray == (1, 0, pytest.approx(701.6), WIDTH, pytest.approx(712), ["Answers"])
