import csv
import io
import json

import pytest

from tests.courses import CHAPTERS, Course, course_book, untouched_course
from tests.harness import crossbook


@pytest.fixture
def course(served):
    return untouched_course(served)


def download(course, name, **parameters):
    response = course.api.get(course.address(name), params=parameters)
    assert response.status_code == 200, response.text
    return response.content


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def lines(course, **parameters):
    return [json.loads(line) for line in download(course, "links", format="jsonl", **parameters).splitlines()]


@pytest.mark.parametrize("plain", [False, True])
def test_both_formats_hold_the_links_that_the_api_gives_with_corrections_applied(course, plain):
    course.correct("pin", "5.2")
    course.correct("reject", "6.1")
    expected = [
        (
            course.book(source),
            answer["section"]["id"],
            link["book"],
            link["section"],
            link["confidence"],
            link["correction"],
        )
        for source in sorted(CHAPTERS)
        for target in sorted(CHAPTERS)
        for answer in course.api.read(f"/v1/books/{course.book(source)}/links", lang=target, all=plain, limit=100)[
            "items"
        ]
        for link in answer["links"]
    ]

    from_lines = [
        (line["book"], line["section"], line["target"], link["section"], link["confidence"], link["correction"])
        for line in lines(course, all=plain)
        for link in line["links"]
    ]
    from_rows = [
        (
            row["book"],
            row["section"],
            row["target"],
            row["target_section"],
            float(row["confidence"]),
            row["correction"] or None,
        )
        for row in rows(download(course, "links", all=plain))
    ]

    assert (course.book("en"), "5.1", course.book("de"), "5.2", 1, "pin") in expected
    assert from_lines == from_rows == expected


def test_drafts_and_hidden_sections_are_exported_only_on_request(course):
    whole = lines(course)
    course.make_draft("fr")
    course.hide("de", "6")

    exported = rows(download(course, "links", all=True))

    ends = {
        (row[book], row[id][0]) for row in exported for book, id in (("book", "section"), ("target", "target_section"))
    }
    assert ends == {(course.book("en"), "4"), (course.book("en"), "5"), (course.book("de"), "5")}
    assert lines(course, preview=True) == whole


def test_an_export_can_keep_to_one_book_and_language(course):
    pairs = {(line["book"], line["target"]) for line in lines(course, book=course.book("en"), lang="fr-CA")}

    assert pairs == {(course.book("en"), course.book("fr"))}


def test_a_title_does_not_become_a_formula_in_a_spreadsheet(api):
    course = Course(api, "größe-数")
    api.put(f"/v1/admin/collections/{course.id}", json={})
    book = {"language": "en", "sections": [{"title": "=1+1", "text": "The mean of a sample."}]}
    api.add_books(course.id, a=book, b=book)

    assert {row["title"] for row in rows(download(course, "links", all=True))} == {"'=1+1"}


def test_labels_hold_corrections_and_the_majorities_that_no_teacher_overruled(course):
    course.vote(False, "6.1", times=2)
    course.correct("pin", "6.1")
    course.correct("add", "6.2")
    course.correct("reject", "5.1")
    liked, disliked, tied = course.linked("4.3", all=True, limit=3)
    for helpful, target in ((True, liked), (False, disliked), (True, tied), (False, tied)):
        course.vote(helpful, target, "4.3")

    def grades(**parameters):
        return {
            (row["section"], row["target_section"]): row["grade"]
            for row in rows(download(course, "labels", **parameters))
        }

    assert grades(votes=False) == {("5.1", "6.1"): "3", ("5.1", "6.2"): "2", ("5.1", "5.1"): "0"}
    assert grades() == grades(votes=False) | {("4.3", liked): "2", ("4.3", disliked): "0"}


def test_evaluate_scores_the_exported_labels(course, tmp_path):
    course.correct("pin", "6.1")
    course.correct("pin", "6.2", "4.3")  # Not what a ranker would put first.
    course.correct("reject", "5.1", "4.4")
    labels = tmp_path / "labels.csv"
    labels.write_bytes(download(course, "labels"))
    for language in ("en", "de"):
        (tmp_path / f"{course.book(language)}.json").write_text(json.dumps(course_book(language)))

    result = crossbook("evaluate", labels, "--books", tmp_path, "--json")

    assert result.returncode == 0, result.stderr
    measures = json.loads(result.stdout)["measures"]
    assert (measures["hit@1"]["value"], measures["hit@1"]["queries"]) == (0.5, 2)
    assert "silent" not in measures, "A rejection does not claim that there is no counterpart."


def test_a_book_of_another_collection_is_refused_and_gives_no_empty_file(course):
    response = course.api.get(course.address("links"), params={"book": "demo-en"})

    assert (response.status_code, "Export it from demo" in response.text) == (404, True)
