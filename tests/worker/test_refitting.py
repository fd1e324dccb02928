import pytest

from tests.courses import Course
from tests.samples import sample, sections_of
from worker.refitting import ENOUGH_SECTIONS, MOST_PAIRS, most_corrected


@pytest.fixture(scope="module")
def course(served):
    course = Course(served.api, served.api.new_collection())
    served.api.add_books(course.id, en=sample("en"), de=sample("de"))
    return course


@pytest.fixture
def first_links(course, served):
    """By section, without corrections."""
    served.sql("DELETE FROM corrections WHERE collection_id = %s", course.id)
    return {section["id"]: course.linked(section["id"], all=True)[0] for section in sections_of(sample("en"))}


def refit(course):
    return course.api.finished(course.api.post(course.address("refit")))


def test_too_few_corrections_are_refused_with_the_number_needed(course, first_links):
    course.correct("pin", "6.1")

    job = refit(course)

    assert job["status"] == "failed"
    assert "at least 20 corrected sections, and this collection has 1" in job["error"]


def test_weights_that_are_no_better_are_not_adopted(course, first_links):
    for section, target in first_links.items():
        course.correct("pin", target, section)
    before = course.api.all_links(course.id)

    job = refit(course)

    assert (job["status"], job["result"]["adopted"], job["result"]["held_back"]) == (
        "succeeded",
        False,
        len(first_links),
    )
    assert course.api.all_links(course.id) == before


def test_better_weights_change_uncorrected_links_until_the_shipped_ones_are_restored(course, first_links):
    def links_to_chapters():
        answers = course.api.read(f"/v1/books/{course.book('de')}/links", lang="en", all=True, limit=3)["items"]
        return sum(
            place
            for answer in answers
            for place, link in zip((3, 2, 1), answer["links"], strict=True)
            if not link["path"]
        )

    for section, target in first_links.items():  # This teacher always prefers the whole chapter.
        course.correct("pin", target.split(".")[0], section)
    shipped, before = course.api.all_links(course.id), links_to_chapters()

    result = refit(course)["result"]

    assert result["adopted"] and result["after"] > result["before"]
    assert links_to_chapters() > before
    course.api.succeeded(course.api.delete(course.address("refit")))
    assert course.api.all_links(course.id) == shipped


def test_only_an_admin_may_refit_and_only_the_default_method(course, api):
    assert api.as_role("teacher", course.id).post(course.address("refit")).status_code == 403
    assert api.post(Course(api, api.new_collection(method="thesis")).address("refit")).status_code == 409


def test_of_very_many_corrections_the_most_corrected_pairs_are_taken_whole():
    def pairs(*sizes):
        return {(0, target): {position: {0: 3} for position in range(size)} for target, size in enumerate(sizes)}

    dense = pairs(5, ENOUGH_SECTIONS - 10, 30, 20)
    scattered = most_corrected(pairs(*[1] * MOST_PAIRS, 2))

    assert most_corrected(dense) == {pair: dense[pair] for pair in [(0, 1), (0, 2)]}
    assert len(scattered) == MOST_PAIRS and (0, MOST_PAIRS) in scattered
