import pytest

from tests.courses import untouched_course


@pytest.fixture
def course(served):
    return untouched_course(served)


def unlinked(course, language):
    """What a student finds, asking section by section."""
    answers = course.api.as_role(None).read(f"/v1/books/{course.book('en')}/links", lang=language)["items"]
    return [answer["section"]["id"] for answer in answers if answer["status"] != "linked"], len(answers)


def gaps(course, **parameters):
    return course.api.read(f"/v1/admin/books/{course.book('en')}/gaps", **parameters)


def english_row(course):
    return next(row for row in course.listed("coverage") if row["book"] == course.book("en"))


def reject_all(course, section):
    for target in course.linked(section, all=True, limit=100):
        course.correct("reject", target, section)


@pytest.mark.parametrize(
    ("change", "changes_coverage"),
    [
        (lambda course: None, False),
        (lambda course: course.correct("add", "5.1", unlinked(course, "de")[0][0]), True),
        (lambda course: reject_all(course, "5.1"), True),
        (lambda course: (reject_all(course, "5.1"), course.correct("add", "5.2")), False),
        (lambda course: course.correct("reject", course.linked(all=True, limit=10)[-1]), False),
        (lambda course: course.hide("de", "6"), True),
        (lambda course: course.hide("en", "4"), True),
        (lambda course: (course.correct("pin", "6.1", "4.4"), course.hide("de", "6")), True),
    ],
    ids=[
        "as ranked",
        "added",
        "rejected",
        "replaced",
        "one of many rejected",
        "target hidden",
        "source hidden",
        "pinned but hidden",
    ],
)
def test_coverage_is_what_students_find(course, change, changes_coverage):
    before = english_row(course)

    change(course)

    missing, sections = unlinked(course, "de")
    row = english_row(course)
    assert [gap["id"] for gap in gaps(course, lang="de")["items"]] == missing
    assert row["sections"] == sections
    assert row["books"][course.book("de")] == row["languages"]["de"] == sections - len(missing)
    assert (row != before) == changes_coverage


def test_a_draft_is_on_the_heat_map_but_covers_no_language(course):
    before = english_row(course)

    course.make_draft("de")

    assert english_row(course) == before | {"languages": {"fr": before["languages"]["fr"]}}
    assert len(gaps(course, lang="de")["items"]) == before["sections"]


def test_gaps_name_every_lacking_language_and_come_in_pages(course):
    course.hide("de", "6")
    missing = {language: unlinked(course, language)[0] for language in ("de", "fr")}

    first = gaps(course, limit=1)
    found = first["items"] + gaps(course, after=first["next"])["items"]

    assert {language: [gap["id"] for gap in found if language in gap["languages"]] for language in missing} == missing


def test_the_heat_map_comes_in_pages_and_only_for_teachers(course):
    first = course.api.read(course.address("coverage"), limit=2)

    assert first["items"] + course.listed("coverage", after=first["next"]) == course.listed("coverage")
    assert course.api.as_role("teacher", "demo").get(course.address("coverage")).status_code == 403
