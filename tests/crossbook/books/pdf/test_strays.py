import pypdfium2 as pdfium
import pytest
from PIL import Image

from crossbook.books.pdf.extraction import extract_page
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
    assert "right curve" not in text["Answers"] + text["Outlook"]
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


def doubts(pdf):
    """The book's text, and the strays that have owners."""
    imported = read_pdf(pdf.save(), "book.pdf")
    return " ".join(texts(imported.book).values()), [stray for stray in imported.strays if stray.owners]


def photo(pdf, top, bottom):
    pdf.canvas.drawInlineImage(Image.new("L", (8, 8)), 150, HEIGHT - bottom, 300, bottom - top)


def drawing(pdf, top, bottom):
    pdf.canvas.lines([(150, HEIGHT - top, 150, HEIGHT - bottom), (150, HEIGHT - bottom, 450, HEIGHT - top)])
    pdf.put("guessed heights", 250, (top + bottom) / 2, size=7)


def included_drawing(pdf, top, bottom):
    name = f"form{pdf.canvas.getPageNumber()}"
    pdf.canvas.beginForm(name)
    drawing(pdf, top, bottom)
    pdf.canvas.endForm()
    pdf.canvas.doForm(name)


@pytest.mark.parametrize("draw", [photo, drawing, included_drawing])
@pytest.mark.parametrize("caption", ["", "The right curve", "The right curve, " + "as the answers have it, " * 3])
def test_a_picture_without_a_number_at_the_head_of_a_page_may_be_of_any_section_on_its_way(draw, caption):
    pdf = two_sections()
    pdf.turn()
    draw(pdf, 100, 200)
    pdf.put(caption, 72 if len(caption) > 50 else 250, 216)
    pdf.y = 240
    pdf.prose(sentences=10)
    text, [stray] = doubts(pdf)
    assert (stray.page, stray.owners, stray.printed_in, stray.seems_in_place) == (2, (0, 1), 1, False)
    assert stray.top * HEIGHT < 100 and (216 if caption else 200) < stray.bottom * HEIGHT < 240
    assert "right curve" not in text and "guessed" not in text
    assert caption.strip() in stray.text


def test_a_picture_at_the_foot_of_a_page_may_be_of_any_section_on_it():
    pdf = two_sections()
    photo(pdf, 600, 740)
    _, [stray] = doubts(pdf)
    assert (stray.owners, stray.seems_in_place) == ((0, 1), False)
    assert (stray.top * HEIGHT, stray.bottom * HEIGHT) == pytest.approx((600, 740), abs=2)


def test_a_picture_between_paragraphs_and_a_box_of_code_at_the_head_of_a_page_are_no_floats():
    pdf = two_sections()
    photo(pdf, pdf.y, pdf.y + 100)
    pdf.y += 110
    pdf.prose()
    pdf.turn()
    pdf.canvas.rect(70, HEIGHT - 160, 400, 60)
    pdf.lines(*["heights <- read(file)"] * 4, font="Courier", x=80)
    pdf.y += 20
    pdf.prose()
    assert doubts(pdf)[1] == []


@pytest.mark.parametrize(("last_words", "seems_in_place"), [("as follows:", True), ("and so do", False)])
def test_a_picture_that_its_section_announces_stays_and_one_that_cuts_a_sentence_does_not(last_words, seems_in_place):
    pdf = two_sections()
    pdf.lines(f"The heights of the second sample grow with the years, {last_words}")
    pdf.turn()
    photo(pdf, 100, 200)
    pdf.y = 220
    pdf.prose("the weights.")
    _, [stray] = doubts(pdf)
    assert stray.seems_in_place is seems_in_place


def test_a_picture_that_left_room_on_the_page_before_was_pushed_and_has_not_floated():
    pdf = two_sections()
    pdf.turn()
    photo(pdf, 100, 500)
    pdf.y = 520
    pdf.prose(sentences=30)
    _, [stray] = doubts(pdf)
    assert stray.seems_in_place


@pytest.mark.parametrize("cutting", [False, True])
def test_the_pictures_of_a_book_stay_if_none_of_many_cuts_a_sentence(cutting):
    pdf = Pdf()
    for number in range(1, 8):
        photo(pdf, 100, 200)
        pdf.y = 220
        pdf.prose("the weights.")
        pdf.heading(f"{number} Topic", level=0)
        pdf.prose()
        pdf.lines("The heights of the second sample grow with the years" + (", and so do" if cutting else "."))
        pdf.turn()
    _, strays = doubts(pdf)
    assert len(strays) >= 6
    assert {stray.seems_in_place for stray in strays} == {not cutting}


def test_a_footnote_whose_mark_is_not_found_is_in_no_sections_text():
    pdf = two_sections()
    pdf.put("1Forty-two, to be exact.", 72, 700, size=8)
    text, [stray] = doubts(pdf)
    assert ("Forty-two" in text, stray.text, stray.owners) == (False, "1Forty-two, to be exact.", (0, 1))


def test_the_rest_of_a_footnote_on_the_next_page_may_be_of_a_section_before():
    pdf = two_sections()
    pdf.turn()
    pdf.prose()
    pdf.canvas.line(72, HEIGHT - 690, 200, HEIGHT - 690)
    pdf.put("and so the answer is forty-two.", 72, 700, size=8)
    text, [stray] = doubts(pdf)
    assert ("forty-two" in text, stray.page, stray.owners) == (False, 2, (0, 1))


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_picture_keeps_its_place_beside_the_text_however_both_are_turned(turn):
    pdf = Pdf()
    pdf.canvas.translate(WIDTH / 2, HEIGHT / 2)
    pdf.canvas.rotate(turn)
    pdf.canvas.drawString(0, 0, "The heights of the sample")
    pdf.canvas.drawInlineImage(Image.new("L", (8, 8)), 0, 20, 100, 50)
    page = extract_page(pdfium.PdfDocument(pdf.save()), 0)
    [line], [picture] = page.lines, page.graphics
    assert picture[:4] == pytest.approx((line.left, line.baseline - 70, line.left + 100, line.baseline - 20), abs=1)


def test_the_dots_of_a_large_plot_count_as_one_picture():
    pdf = Pdf()
    for dot in range(1000):
        pdf.canvas.circle(100 + dot / 4, 400 + dot / 10, 1)
    assert len(extract_page(pdfium.PdfDocument(pdf.save()), 0).graphics) == 1
