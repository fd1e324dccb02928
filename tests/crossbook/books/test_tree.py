import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from crossbook.books.finishing import finish
from crossbook.books.ids import assign_ids, book_id, is_valid_id
from crossbook.books.limits import MAX_DEPTH
from crossbook.books.numbering import sure_number
from crossbook.books.parts import PART_LENGTH, split_into_parts
from crossbook.books.tree import Heading, build_tree
from crossbook.books.types import Book, Imported, Section

quick = settings(max_examples=100, deadline=None, database=None)
awkward_ids = st.sampled_from(["", "", "1", "1.1", "2", "1-2", "at-1", "a", "a-2", "a/b", "..", "x" * 255, "\0"])


def tree_of(levels):
    return Book(sections=build_tree(Heading(level, Section(title=str(n))) for n, level in enumerate(levels)))


@seed(1)
@quick
@given(st.lists(st.integers(-2, 8), max_size=40))
def test_every_heading_lands_in_order_under_the_nearest_higher_one(levels):
    nodes = tree_of(levels).nodes()
    assert [node.section.title for node in nodes] == [str(n) for n in range(len(levels))]
    for n, node in enumerate(nodes):
        assert node.parent == max((m for m in range(n) if levels[m] < levels[n]), default=None)


def test_headings_past_the_depth_limit_become_siblings():
    nodes = tree_of(range(50)).nodes()
    assert len(nodes) == 50
    assert max(node.depth for node in nodes) == MAX_DEPTH - 1


@seed(2)
@quick
@given(st.lists(st.tuples(st.integers(1, 3), awkward_ids), max_size=25))
def test_ids_are_valid_and_unique_and_the_first_holder_keeps_its_own(headings):
    book = Book(sections=build_tree(Heading(level, Section(id=own)) for level, own in headings))
    assign_ids(book)
    assigned, wanted = [node.section.id for node in book.nodes()], [own for _, own in headings]
    assert len(set(assigned)) == len(assigned)
    assert all(map(is_valid_id, assigned))
    assert all(assigned[wanted.index(own)] == own for own in wanted if is_valid_id(own))


@seed(3)
@quick
@given(st.lists(st.tuples(st.integers(1, 3), awkward_ids, st.text(max_size=20), st.text(max_size=40)), max_size=8))
def test_finishing_twice_changes_nothing(rows):
    headings = [
        Heading(level, Section(id=i, title=title, text=f"x{text}", html=text)) for level, i, title, text in rows
    ]
    book = Book(sections=build_tree([Heading(1, Section(text="x")), *headings]))
    once = finish(Imported(book, []), "a.md").book
    assert finish(Imported(once.model_copy(deep=True), []), "b.json").book == once


@seed(4)
@settings(quick, max_examples=30)
@given(st.lists(st.tuples(st.sampled_from(["word ", "A sentence. ", "字", "\n\n"]), st.integers(1, 2000)), max_size=8))
def test_parts_keep_every_character_and_stay_readable(runs):
    text = "".join(piece * times for piece, times in runs)
    parts = split_into_parts([Section(text=text)])
    assert "".join("".join(part.text.split()) for part in parts) == "".join(text.split())
    assert all(len(part.text) < 3 * PART_LENGTH for part in parts)


def test_an_anchor_beats_the_printed_number_which_beats_the_position():
    headings = [Heading(1, Section()), Heading(1, Section(), "1"), Heading(2, Section(id="mean"), "1.1")]
    book = Book(sections=build_tree(headings))
    assign_ids(book)
    assert [node.section.id for node in book.nodes()] == ["at-1", "1", "mean"]


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("3.2 Variance", ("3.2", "Variance")),
        ("3.2.\xa0Variance", ("3.2", "Variance")),
        ("Kapitel 3: Streuung", ("3", "Streuung")),
        ("Appendix B – Tables", ("B", "Tables")),
        ("A.1 Tables", ("A.1", "Tables")),
        ("Lecture 2: Median", ("2", "Median")),
        ("CHAPTER TWO Spread", ("2", "Spread")),
        ("2. Kapitel: Daten", ("2", "Daten")),
        ("2. Vorlesung", ("2", "Vorlesung")),
        ("第二十一章 方差", ("21", "方差")),
        ("第十章 方差", ("10", "方差")),
        ("1.1定义", ("1.1", "定义")),
        ("\u0661.\u0662 تعريف", ("1.2", "تعريف")),
        ("Part 2: Tests", ("", "Part 2: Tests")),
        ("Unit I tests", ("", "Unit I tests")),
        ("A short history", ("", "A short history")),
        ("1984 in figures", ("", "1984 in figures")),
        ("95% intervals", ("", "95% intervals")),
    ],
)
def test_a_printed_number_is_told_from_the_title(heading, expected):
    assert sure_number(heading) == expected


def test_a_book_id_comes_from_the_file_name():
    assert [book_id(name) for name in ("Einführung (2024).pdf", "统计.md", "?.md")] == [
        "Einfuhrung-2024",
        "统计",
        "book",
    ]
