import textwrap

import pypdfium2 as pdfium
import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

from crossbook.books.pdf.reader import read_pdf
from tests.crossbook.books.pdf.typesetting import HEIGHT, ROMAN, WIDTH, Pdf, all_text, outline

LEFT = " ".join(f"The left column makes its point number {count} here." for count in range(9))
RIGHT = " ".join(f"The right column answers with remark {count} there." for count in range(9))


@pytest.mark.parametrize(
    ("header", "footer"),
    [
        ("Statistics for Biologists", "{page}"),
        ("{page} {topic}", None),
        ("{topic} {page}", "© The Press"),
        (None, "- {page} -"),
        (None, "Page {page} of 20"),
    ],
)
def test_running_lines_are_dropped_and_their_numbers_become_labels(header, footer):
    pdf = Pdf()
    prose = []
    for page, topic in enumerate(["Means", "Medians", "Modes", "Ranges", "Tails"], 7):
        prose.append(pdf.prose())
        pdf.turn(*(line and line.format(page=page, topic=topic) for line in (header, footer)))
    book = pdf.read()
    assert all_text(book) == "\n\n".join(prose)
    assert book.page_labels == ["7", "8", "9", "10", "11"]


def test_pages_without_a_printed_number_count_on_from_their_neighbours():
    pdf = Pdf()
    for footer in [None, "ii", "iii", None, 2, 3, 4, None]:
        pdf.prose()
        pdf.turn(footer=footer)
    assert pdf.read().page_labels == ["i", "ii", "iii", "1", "2", "3", "4", "5"]


def test_the_files_own_page_labels_are_kept():
    pdf = Pdf()
    pdf.canvas.addPageLabel(0, style="ARABIC", start=3, prefix="A-")
    for _ in range(2):
        pdf.prose()
        pdf.turn()
    assert pdf.read().page_labels == ["A-3", "A-4"]


@pytest.mark.parametrize("order", ["left first", "right first", "row by row"])
def test_two_columns_are_read_in_order_however_they_are_drawn(order):
    left, right = (
        [(x, 160 + 12 * row, line) for row, line in enumerate(textwrap.wrap(text, 48))]
        for x, text in ((72, LEFT), (320, RIGHT))
    )
    drawn = {"left first": left + right, "right first": right + left}.get(order) or sorted(
        left + right, key=lambda line: line[1]
    )
    pdf = Pdf()
    above = pdf.prose(sentences=3)
    for x, y, line in drawn:
        pdf.put(line, x, y)
    pdf.y = 400
    below = pdf.prose(sentences=3)
    assert all_text(pdf.read()).split() == f"{above} {LEFT} {RIGHT} {below}".split()


def test_a_paragraph_goes_on_past_a_footnote_and_a_page_break():
    pdf = Pdf()
    pdf.heading("1 Data")
    pdf.prose()
    pdf.lines("Whoever repeats an experiment often enough will find that the proba-")
    pdf.put("1 This footnote stands at the foot of the page.", 72, 700, size=8)
    pdf.turn()
    pdf.lines("bility of a surprise is high.")
    assert "the probability of a surprise is high.\n\n1 This footnote" in all_text(pdf.read())


def test_a_drop_cap_and_a_subscript_stay_in_their_line():
    pdf = Pdf()
    pdf.put("T", 72, 224, size=36)
    pdf.put("he null hypothesis H", 95, 200)
    pdf.put("0", 95 + stringWidth("he null hypothesis H", ROMAN, 10), 203, size=7)
    pdf.put("says that nothing happens.", 187, 200)
    assert all_text(pdf.read()) == "The null hypothesis H0 says that nothing happens."


def test_an_indent_starts_a_paragraph():
    pdf = Pdf()
    pdf.lines("The first paragraph has a line that runs on", "and ends on the second line of the page.")
    pdf.lines("The second starts further in and", x=90)
    pdf.lines("comes back to the margin.")
    assert [paragraph[:10] for paragraph in all_text(pdf.read()).split("\n\n")] == ["The first ", "The second"]


def test_a_watermark_and_a_turned_axis_label_are_left_out():
    pdf = Pdf()
    prose = pdf.prose()
    for angle, text in ((45, "DRAFT"), (45, "Frequency")):
        pdf.canvas.rotate(angle)
        pdf.canvas.drawString(400, -100, text)
    assert all_text(pdf.read()) == prose


def test_a_page_that_is_stored_sideways_is_read_upright():
    pdf = Pdf()
    pdf.canvas.setPageSize((HEIGHT, WIDTH))
    pdf.canvas.translate(HEIGHT, 0)
    pdf.canvas.rotate(90)
    for title in ("1 Data", "2 Spread"):
        pdf.heading(title)
        prose = pdf.prose()
    book = pdf.read()
    assert (outline(book), book.sections[1].text) == (["Data", "Spread"], prose)


def test_sizes_given_by_the_text_matrix_count():
    pdf = Pdf()
    for y, size, text in [(100, 18, "1 Data"), (130, 10, LEFT[:90]), (200, 18, "2 Spread"), (230, 10, RIGHT[:90])]:
        line = pdf.canvas.beginText()
        line.setFont(ROMAN, 1)
        line.setTextTransform(size, 0, 0, size, 72, HEIGHT - y)
        line.textOut(text)
        pdf.canvas.drawText(line)
    assert outline(pdf.read()) == ["Data", "Spread"]


def test_text_outside_the_crop_box_is_left_out(tmp_path):
    pdf = Pdf()
    prose = pdf.prose()
    pdf.put("book.indd 12 printed on Monday", 72, 830)
    with pdfium.PdfDocument(pdf.save()) as document:
        document[0].set_cropbox(30, 30, WIDTH - 30, HEIGHT - 30)
        document.save(tmp_path / "cropped.pdf")
    assert all_text(read_pdf(tmp_path / "cropped.pdf", "cropped.pdf").book) == prose


@pytest.mark.parametrize(
    ("plain", "position", "accent", "lift", "expected"),
    [
        ("eine Schatzung", 8, "¨", 0, "eine Schätzung"),
        ("die Ubungen dazu", 4, "¨", 2.2, "die Übungen dazu"),
        ("un ecart type", 3, "´", 0, "un écart type"),
        ("A la fin du cours", 0, "`", 2.2, "À la fin du cours"),
        ("une lecon utile", 6, "¸", 0, "une leçon utile"),
    ],
)
def test_an_accent_drawn_over_a_letter_joins_it(plain, position, accent, lift, expected):
    pdf = Pdf()
    centre = 72 + stringWidth(plain[:position], ROMAN, 10) + stringWidth(plain[position], ROMAN, 10) / 2
    pdf.put(plain, 72, 300)
    pdf.put(accent, centre - stringWidth(accent, ROMAN, 10) / 2, 300 - lift)
    assert all_text(pdf.read()) == expected
