import json

import openpyxl
import pytest

from crossbook.errors import InputError
from crossbook.evaluation.labels import labels_csv, read_labels
from crossbook.evaluation.types import Query

HEADER = "book,section,target,target_section,grade\n"
GRADES = {Query("en", "1.10", "de"): {"2.10": 3, "2.1": 1}, Query("en", "1.1", "de"): {}}


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "mine.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_labels(path).grades

    return read


@pytest.mark.parametrize(
    "content",
    [
        HEADER + "en,1.10,de,2.10,3\nen,1.10,de,2.1,1\nen,1.1,de,,\n",
        HEADER + "en,1.10,de,2.10,3\nEn,1.10,DE,2.1,1\nen,1.10,de,2.1,1\nen,1.1,de,9,0\nen,1.1,de,,0",
        "Urteile;;\r\n\r\nGrade (0-3);Source book;Section ID;Target book;Target Section;Note\r\n"
        "3,0;en;1.10;de;2.10;schön\r\n;;;;;\r\n1; en ;1.10;de;2.1;\r\n;en;1.1;de;;\r\n;;;;;checked\r\n".encode(
            "cp1252"
        ),
        (HEADER + "en,1.10,de,2.10,3\nen,1.10,de,2.1,1\nen,1.1,de\n").replace(",", "\t").encode("utf-16"),
        json.dumps({"pairs": [{"source": "en", "target": "de", "grades": {"1.10": {"2.10": 3, "2.1": 1}, "1.1": {}}}]}),
    ],
    ids=["clean", "repeats", "German Excel", "Unicode text", "JSON"],
)
def test_labels_read_the_same_however_they_were_saved(read, content):
    assert read(content) == GRADES


def test_a_grade_may_be_the_mean_of_several(read):
    pairs = [{"source": "en", "target": "de", "grades": {"1": {"2": 2.5}}}]
    for content in (HEADER + 'en,1,de,2,"2,5"', HEADER + "en,1,de,2,2.5", json.dumps({"pairs": pairs})):
        assert read(content) == {Query("en", "1", "de"): {"2": 2.5}}


def test_a_workbook_gives_the_judgements_of_all_its_sheets(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Grade", "3 is best"])
    for rows in ([["en", "1.10", "de", "2.10", 3], ["en", "1.10", "de", "2.1", 1]], [["en", "1.1", "de"]]):
        sheet = workbook.create_sheet()
        for row in [HEADER.strip().split(","), *rows]:
            sheet.append(row)
    workbook.save(tmp_path / "mine.xlsx")
    assert read_labels(tmp_path / "mine.xlsx").grades == GRADES


def test_what_is_written_reads_back_and_runs_no_formula(read):
    grades = GRADES | {Query("en", "=1+1", "de"): {"ü,;x": 0}}
    written = labels_csv(grades)
    assert read(written) == grades
    assert b",=1+1" not in written


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("en,1,de,2,3\n", "no header row"),
        (HEADER, "no judgements"),
        ("book,section,target,grade\nen,1,de,3\n", "no column target_section"),
        ("book,section,section,target,target_section,grade\n", "more than one column section"),
        (HEADER + "en,1,de,2,3\n,,de,3,2\n", "row 3: book is empty"),
        (HEADER + "en,1,de,2,5\n", "row 2: the grade is '5'"),
        (HEADER + "en,1,de,2,\n", "row 2: the grade is empty"),
        (HEADER + "en,1,de,,3\n", "row 2: there is a grade but no target_section"),
        (HEADER + "en,1,de,2,3\nen,1,de,2,1\n", "row 3: .* grade 1 here and 3"),
        (HEADER + "en,1,de,,\nen,1,de,2,2\n", "row 2: .* no counterpart"),
        ('{"pairs": [{"source": "en", "target": "de", "grades": {"1": {"2": 7}}}]}', "pairs, 0, grades, 1, 2: .* 3"),
        ('{"pairs": [', "Invalid JSON"),
    ],
)
def test_a_fault_is_named_with_its_place(read, content, message):
    with pytest.raises(InputError, match=f"mine.csv.*{message}"):
        read(content)
