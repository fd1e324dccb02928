import pytest

from crossbook.books.types import Book, Section
from crossbook.errors import InputError
from crossbook.evaluation.books import check_sections, find_books, lost_zeros
from crossbook.evaluation.types import Labels, Query

BOOK = Book(sections=[Section(id="1", sections=[Section(id="1.1"), Section(id="1.2"), Section(id="1.10")])])
BOOKS = {"intro": BOOK, "Einfuhrung-2024": BOOK}


def labels(section, *targets):
    return Labels("mine", {Query("intro", section, "Einfuhrung-2024"): dict.fromkeys(targets, 3)})


def found(folder, *names):
    for name in names:
        (folder / name).touch()
    return {id: path.name for id, path in find_books(labels("1"), folder).items()}


def test_a_book_is_found_by_the_id_that_its_file_name_gives(tmp_path):
    files = found(tmp_path, "Intro.pdf", "intro.json", "Einführung (2024).epub", "notes.txt")
    assert files == {"intro": "intro.json", "Einfuhrung-2024": "Einführung (2024).epub"}


def test_a_missing_or_ambiguous_book_is_named(tmp_path):
    with pytest.raises(InputError, match="'intro', which is not in"):
        found(tmp_path, "Einfuhrung-2024.pdf")
    with pytest.raises(InputError, match=r"intro\.epub or .*intro\.pdf"):
        found(tmp_path, "intro.pdf", "intro.epub")


def test_a_section_that_its_book_lacks_is_named():
    with pytest.raises(InputError, match="Einfuhrung-2024 does not have: '01-Feb'"):
        check_sections(labels("1", "1.1", "01-Feb"), BOOKS)


@pytest.mark.parametrize(("ids", "warnings"), [(["1", "1.1"], 1), (["1.10", "1.1"], 0), (["1", "1.2"], 0)])
def test_an_id_that_may_have_lost_its_zero_is_warned_of(ids, warnings):
    assert len(lost_zeros(labels(*ids), BOOKS)) == warnings
