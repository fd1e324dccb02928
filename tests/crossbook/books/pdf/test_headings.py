"""Trees of PDFs without bookmarks."""

import itertools

import pytest

from crossbook.books.finishing import finish
from crossbook.books.numbering import split_number
from crossbook.books.pdf.reader import read_pdf
from tests.crossbook.books.pdf.typesetting import BOLD, HEIGHT, ITALIC, ROMAN, SANS, Pdf, all_text, outline, texts

CHAPTERS = {"Data": ["Variables", "Scales"], "Spread": ["Variance", "Range"], "Shape": ["Skewness", "Tails"]}
TREE = [line for chapter, sections in CHAPTERS.items() for line in (chapter, *(f"  {title}" for title in sections))]


def set_chapters(pdf, chapter=(BOLD, 20), section=(BOLD, 14), numbers=("", ""), case=str, paged=True):
    for c, (title, sections) in enumerate(CHAPTERS.items(), 1):
        pdf.heading(case(numbers[0].format(c=c) + title), font=chapter[0], size=chapter[1])
        pdf.prose()
        for s, name in enumerate(sections, 1):
            pdf.heading(numbers[1].format(c=c, s=s) + name, font=section[0], size=section[1])
            pdf.prose()
        pdf.turn(footer=c if paged else None)
    return pdf


@pytest.mark.parametrize("numbers", [("", ""), ("{c} ", "{c}.{s} "), ("Chapter {c}: ", "{c}.{s}. "), ("{c}. ", "")])
@pytest.mark.parametrize(
    ("chapter", "section"),
    [
        ((BOLD, 20), (BOLD, 14)),
        ((SANS, 16), (SANS, 13)),
        ((BOLD, 14), (BOLD, 10)),
        ((BOLD, 12), (ITALIC, 10)),
    ],
)
def test_headings_are_recovered_from_their_type(chapter, section, numbers):
    assert outline(set_chapters(Pdf(), chapter, section, numbers).read()) == TREE


def test_of_two_looks_in_one_size_the_first_is_the_higher():
    assert outline(set_chapters(Pdf(), ("Times-BoldItalic", 14), (BOLD, 14)).read()) == TREE


def test_a_typescript_is_divided_by_capitals_and_numbers():
    book = set_chapters(Pdf(), (ROMAN, 10), (ROMAN, 10), ("{c}. ", "{c}.{s} "), str.upper).read()
    assert [title.title() for title in outline(book)] == TREE


def test_sections_counted_anew_in_each_chapter_get_the_chapters_number_in_their_ids():
    book = set_chapters(Pdf(), numbers=("{c} ", "{s}. ")).read()
    assert [node.section.id for node in book.nodes()][:6] == ["1", "1.1", "1.2", "2", "2.1", "2.2"]


@pytest.mark.parametrize("leader", [True, False])
@pytest.mark.parametrize("at_the_end", [True, False])
@pytest.mark.parametrize(("paged", "shift"), [(True, 0), (True, 1), (False, 0)])
def test_printed_contents_give_the_tree_and_are_dropped(leader, at_the_end, paged, shift):
    pdf = Pdf()
    if at_the_end:
        set_chapters(pdf, paged=paged)
    pdf.heading("Sommaire", size=20)
    for page, (chapter, sections) in enumerate(CHAPTERS.items(), 1 + shift):
        pdf.entry(chapter, page, leader=False, font=BOLD)
        for title in sections:
            pdf.entry(title, page, x=90, leader=leader)
    pdf.turn()
    if not at_the_end:
        set_chapters(pdf, paged=paged)
    book = pdf.read()
    assert outline(book) == TREE
    assert "Sommaire" not in all_text(book) and "Skewness" not in all_text(book)


@pytest.mark.parametrize("font", [ROMAN, BOLD])
def test_contents_without_page_numbers_are_dropped_too(font):
    pdf = Pdf()
    pdf.lines(*map(str.strip, TREE), font=font)
    book = set_chapters(pdf).read()
    assert outline(book) == TREE
    assert "Skewness" not in all_text(book)


def test_leaders_that_ocr_garbled_still_mark_contents():
    pdf = Pdf()
    for page, chapter in enumerate(CHAPTERS, 1):
        pdf.entry(f"{chapter} ..... 2... 0.00... eee ee", page, leader=False)
    pdf.turn()
    book = set_chapters(pdf).read()
    assert (outline(book), "eee" in all_text(book)) == (TREE, False)


def test_a_contents_entry_may_run_over_two_lines():
    pdf = Pdf()
    pdf.entry("1 Data", 1)
    pdf.lines("2 Measures of spread, and what they say")
    pdf.entry("about a sample", 2, x=82)
    pdf.entry("3 Shape", 3)
    pdf.turn()
    for page, lines in enumerate(
        [["1 Data"], ["2 Measures of spread, and what", "they say about a sample"], ["3 Shape"]]
    ):
        pdf.heading(*lines, font=ROMAN, size=10)
        pdf.prose()
        pdf.turn(footer=page + 1)
    assert outline(pdf.read()) == ["Data", "Measures of spread, and what they say about a sample", "Shape"]


def test_parts_hold_chapters_that_are_set_in_the_same_type():
    pdf = Pdf()
    for label, title in [
        ("Teil I", "Grundlagen"),
        ("Kapitel 1", "Daten"),
        ("Teil II", "Tests"),
        ("Kapitel 2", "Macht"),
    ]:
        pdf.heading(label, size=18)
        pdf.heading(title, size=24)
        if label.startswith("Kapitel"):
            pdf.prose()
        pdf.turn()
    assert outline(pdf.read()) == ["Grundlagen", "  Daten", "Tests", "  Macht"]


def test_captions_theorems_lists_and_figure_titles_are_no_headings():
    pdf = Pdf()
    for number, title in enumerate(CHAPTERS, 1):
        pdf.heading(f"{number} {title}", size=18)
        pdf.prose()
        for line in (f"Theorem {number}.1 (Bayes)", f"Figure {number}.2: Heights", "1. Collect data", "2. Plot them"):
            pdf.heading(line, size=10)
            pdf.prose(sentences=3)
        pdf.heading(f"Histogram of sample {'xyz'[number - 1]}", font="Helvetica-Bold", size=22)
        pdf.lines("0 10 20 30", font=SANS)
        pdf.prose()
        pdf.turn()
    assert outline(pdf.read()) == list(CHAPTERS)


def test_a_table_of_rising_numbers_is_not_taken_for_contents():
    pdf = set_chapters(Pdf())
    for town, count in [("Aarau", 1), ("Basel", 2), ("Chur", 2), ("Davos", 3)]:
        pdf.entry(town, count, leader=False)
    assert "Basel 2" in all_text(pdf.read())


def test_the_uneven_sizes_of_ocr_text_make_no_levels():
    pdf = Pdf()
    errors = itertools.cycle([0, 0, 1, 0, -1])

    def put(text, x, y, font=ROMAN, size=10):
        line = pdf.canvas.beginText(x, HEIGHT - y)
        line.setFont(ROMAN, size + next(errors))
        line.setTextRenderMode(3)
        line.textOut(text)
        pdf.canvas.drawText(line)

    pdf.put = put
    assert outline(set_chapters(pdf, (ROMAN, 24), (ROMAN, 16)).read()) == TREE


def test_a_heading_that_lost_its_type_is_known_by_its_place_in_the_numbering():
    pdf = Pdf()
    pdf.heading("1 Data", size=20)
    for title, font, size in (("1.1 Mean", BOLD, 14), ("1.2 Median", ROMAN, 10), ("1.3 Mode", BOLD, 14)):
        pdf.heading(title, font=font, size=size)
        pdf.prose()
    assert outline(pdf.read()) == ["Data", "  Mean", "  Median", "  Mode"]


def test_the_title_page_gives_the_title_and_no_section():
    pdf = Pdf()
    pdf.canvas.setTitle("Microsoft Word - final_v3.docx")
    pdf.heading("Statistics for", "Biologists", size=30)
    pdf.heading("23. April 2025", size=12)
    pdf.turn()
    book = set_chapters(pdf).read()
    assert (book.title, outline(book)) == ("Statistics for Biologists", TREE)


def test_prose_before_the_first_heading_is_kept():
    pdf = Pdf()
    prose = pdf.prose()
    assert texts(set_chapters(pdf).read())[""] == prose


def test_a_book_without_headings_is_split_into_parts_with_a_warning():
    pdf = Pdf()
    for _ in range(4):
        for _ in range(8):
            pdf.prose()
        pdf.turn()
    imported = finish(read_pdf(pdf.save(), "notes.pdf"), "notes.pdf")
    assert "has no headings" in imported.warnings[0]
    assert (imported.book.sections[0].pages[0], imported.book.sections[-1].pages[1]) == (1, 4)


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("3.2 Variance", ("3.2", "Variance", "")),
        ("A.1. Tables", ("A.1", "Tables", "")),
        ("10.1Overview", ("10.1", "Overview", "")),
        ("C H A P T E R 4", ("4", "", "chapter")),
        ("CHAPTER TWO", ("2", "", "chapter")),
        ("Part II: Tests", ("II", "Tests", "part")),
        ("2. Kapitel: Daten", ("2", "Daten", "chapter")),
        ("Deuxième partie", ("2", "", "part")),
        ("第3章 分散", ("3", "分散", "chapter")),
        ("Participants", ("", "Participants", "")),
        ("PARTI POLITIQUE", ("", "PARTI POLITIQUE", "")),
        ("2-way tables", ("", "2-way tables", "")),
        ("1984 and after", ("", "1984 and after", "")),
    ],
)
def test_a_printed_number_is_told_from_its_title(heading, expected):
    assert split_number(heading) == expected
