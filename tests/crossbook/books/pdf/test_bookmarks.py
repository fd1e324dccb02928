import re

import pytest

from crossbook.books.pdf.reader import read_pdf
from tests.crossbook.books.pdf.typesetting import HEIGHT, Pdf, outline, texts


def two_chapters():
    pdf = Pdf(pageCompression=0)
    prose = {}
    for chapter, sections in {"1 Data": ["1.1 Variables", "1.2 Scales"], "2 Spread": ["2.1 Variance"]}.items():
        pdf.heading(chapter, size=20, level=0)
        prose[chapter[2:]] = pdf.prose()
        for section in sections:
            pdf.heading(section, level=1, bookmark=section[4:])
            prose[section[4:]] = pdf.prose()
        pdf.turn()
    return pdf, prose


def test_bookmarks_give_the_tree_and_printed_numbers_give_the_ids():
    book = two_chapters()[0].read()
    assert outline(book) == ["Data", "  Variables", "  Scales", "Spread", "  Variance"]
    assert [node.section.id for node in book.nodes()] == ["1", "1.1", "1.2", "2", "2.1"]


def test_sections_that_share_a_page_each_get_their_own_text():
    pdf, prose = two_chapters()
    assert texts(pdf.read()) == prose


def test_a_section_knows_its_pages_and_where_its_heading_stands():
    pdf = Pdf()
    pdf.heading("Data", size=20, level=0)
    pdf.prose()
    pdf.y = HEIGHT / 2 - 14
    pdf.heading("Scales", level=1)
    pdf.prose()
    pdf.turn()
    pdf.prose()
    pdf.turn()
    pdf.heading("Spread", size=20, level=0)
    pdf.prose()
    book = pdf.read()
    assert [node.section.pages for node in book.nodes()] == [(1, 2), (1, 2), (3, 3)]
    assert book.sections[0].sections[0].top == pytest.approx(0.5, abs=0.005)


def test_a_bookmark_at_the_foot_of_the_page_before_finds_its_heading():
    pdf = Pdf()
    pdf.heading("Data", size=20, level=0)
    pdf.prose()
    pdf.bookmark("Scales", 1)
    pdf.turn()
    pdf.heading("Scales")
    prose = pdf.prose()
    scales = pdf.read().sections[0].sections[0]
    assert (scales.pages, scales.text) == ((2, 2), prose)


def test_bookmarks_that_point_only_to_a_page_are_split_at_their_headings():
    pdf = Pdf()
    pdf.canvas.bookmarkPage("page")
    prose = {}
    for title in ("Mean", "Median", "Mode"):
        pdf.canvas.bookmarkPage(title)
        pdf.canvas.addOutlineEntry(title, title, 0)
        pdf.heading(title)
        prose[title] = pdf.prose()
    assert texts(pdf.read()) == prose


def without_target(data, title):
    """Renames the bookmark's /Dest key, which keeps the file's offsets."""
    broken, count = re.subn(rb"/Dest( \[[^\]]*\][^>]*/Title \(" + title + rb"\))", rb"/Lost\1", data)
    assert count == 1
    return broken


def test_a_bookmark_without_a_target_is_found_by_its_printed_heading():
    pdf, prose = two_chapters()
    imported = read_pdf(without_target(pdf.save(), b"Scales"), "book.pdf")
    assert (texts(imported.book), imported.warnings) == (prose, [])


def test_a_bookmark_that_leads_nowhere_costs_only_itself():
    pdf, prose = two_chapters()
    pdf.bookmark("Answers", 0)
    pdf.turn()
    imported = read_pdf(without_target(pdf.save(), b"Answers"), "book.pdf")
    assert texts(imported.book) == prose
    assert imported.warnings == ["Bookmarks of book.pdf that lead nowhere were left out: Answers."]


def test_a_bookmark_that_points_to_the_wrong_page_is_found_by_its_printed_heading():
    pdf = Pdf()
    pdf.canvas.bookmarkPage("first")
    prose = {}
    for title in ("Data", "Centre", "Spread", "Shape", "Tests"):
        if title == "Shape":
            pdf.canvas.addOutlineEntry(title, "first", 0)
        pdf.heading(title, level=None if title == "Shape" else 0)
        prose[title] = pdf.prose()
        pdf.turn()
    assert list(texts(pdf.read()).items()) == list(prose.items())


def test_a_bookmark_without_a_target_keeps_its_children():
    pdf = Pdf(pageCompression=0)
    for group, title in (("Basics", "Data"), ("Inference", "Tests")):
        pdf.bookmark(group, 0)
        pdf.heading(title, level=1)
        pdf.prose()
        pdf.turn()
    imported = read_pdf(without_target(pdf.save(), b"Inference"), "book.pdf")
    assert (outline(imported.book), imported.warnings) == (["Basics", "  Data", "Inference", "  Tests"], [])


def test_chapter_deep_bookmarks_are_completed_from_the_headings():
    pdf = Pdf()
    for number, chapter in enumerate(["Data", "Spread"], 1):
        pdf.heading(f"Chapter {number}", size=16)
        pdf.heading(chapter, size=24, level=0)
        for count, title in enumerate(["Ideas", "Methods"], 1):
            pdf.heading(f"{number}.{count} {title}")
            pdf.prose()
        pdf.turn()
    book = pdf.read()
    assert outline(book) == ["Data", "  Ideas", "  Methods", "Spread", "  Ideas", "  Methods"]
    assert [(chapter.id, chapter.text) for chapter in book.sections] == [("1", ""), ("2", "")]


def test_bookmarks_left_by_a_merging_tool_give_way_to_the_headings():
    pdf = Pdf()
    for number, title in enumerate(["Data", "Spread", "Shape"], 1):
        pdf.bookmark(f"export_{number}.pdf", 0)
        pdf.heading(f"{number} {title}", size=18)
        pdf.prose()
        pdf.turn()
    assert outline(pdf.read()) == ["Data", "Spread", "Shape"]


def test_bookmarks_worded_unlike_their_headings_still_split_at_their_targets():
    pdf = Pdf()
    prose = {}
    for title in ("Mean", "Median", "Mode"):
        pdf.bookmark(title, 0)
        prose[title] = pdf.prose()
    assert texts(pdf.read()) == prose


def test_a_number_that_opens_a_title_stays_in_it():
    pdf = Pdf()
    for number, title in (("1.1", "2 by 2 tables"), ("1.2", "Larger tables")):
        pdf.heading(f"{number} {title}", level=0, bookmark=title)
        pdf.prose()
    assert outline(pdf.read()) == ["2 by 2 tables", "Larger tables"]


def test_a_bookmark_for_the_whole_book_is_no_section():
    pdf = Pdf()
    pdf.heading("Statistics", size=30, level=0)
    for title in ("Data", "Spread"):
        pdf.heading(title, level=1)
        pdf.prose()
    book = pdf.read()
    assert (book.title, outline(book)) == ("Statistics", ["Data", "Spread"])


def test_spaces_that_a_browser_drops_from_a_bookmark_are_restored():
    pdf = Pdf()
    for lines in (["Measures of", "spread"], ["A first look"]):
        pdf.heading(*lines, level=0, bookmark="".join(lines))
        pdf.prose()
    assert outline(pdf.read()) == ["Measures of spread", "A first look"]
