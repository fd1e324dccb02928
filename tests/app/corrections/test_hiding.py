import pytest
from bs4 import BeautifulSoup

from tests.courses import Course, course_book, untouched_course
from tests.samples import renamed


@pytest.fixture
def course(served):
    return untouched_course(served)


def test_a_hidden_chapter_stays_out_of_links_and_books_even_when_pinned(course, public):
    book = f"/v1/books/{course.book('de')}"
    course.correct("pin", "6.1")

    course.hide("de", "6")

    assert {section[0] for section in course.linked(all=True, limit=50)} == {"5"}
    assert [chapter["id"] for chapter in public.read(book)["sections"]] == ["5"]
    assert public.get(f"{book}/sections/6.1").status_code == 404
    assert public.get(f"{book}/sections/6.1/links?lang=en").status_code == 404
    assert course.linked(preview=True)[0] == "6.1"
    assert course.listed("hidden") == [{"book": course.book("de"), "id": "6", "title": "Testen", "gone": False}]


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_chapter_with_a_hidden_section_names_no_shared_terms_since_they_may_come_from_it(course, language):
    def terms(section, target, **parameters):
        links = course.api.links(course.book("en"), section, "de", all=True, limit=50, **parameters)["links"]
        return next(link["shared_terms"] for link in links if link["section"] == target)

    before = terms("5", "6")
    course.hide(language, {"en": "5.2", "de": "6.2"}[language])

    assert terms("5", "6") == []
    assert terms("5", "6", preview=True) == before != []
    assert terms("5.1", "6.1") != []


def test_students_are_told_the_number_of_sections_that_they_can_see(course, public):
    book = course.book("de")
    whole = public.read(f"/v1/books/{book}")
    left = whole["section_count"] - 1 - len(whole["sections"][1]["sections"])

    course.hide("de", "6")

    assert public.read(f"/v1/books/{book}")["section_count"] == left
    assert public.read("/v1/books", collection=course.id, lang="de")["items"][0]["section_count"] == left
    link = BeautifulSoup(public.get("/").text, "lxml").select_one(f'a[href="/read/{book}"]')
    assert link.find_parent("li").select_one(".facts").text.strip() == f"{left} sections"
    assert course.api.read(f"/v1/books/{book}")["section_count"] == whole["section_count"]


def test_a_draft_stays_out_of_links_and_books_even_when_pinned(course, public):
    course.make_draft("de")
    course.correct("pin", "5.2")

    assert course.linked(all=True) == []
    assert public.get(f"/v1/books/{course.book('de')}").status_code == 404
    assert [book["language"] for book in public.read("/v1/books", collection=course.id)["items"]] == ["en", "fr"]
    assert course.linked(preview=True)[0] == "5.2"


def test_showing_a_chapter_leaves_hidden_what_was_hidden_by_itself(course, public):
    def show(section):
        return course.api.delete(f"/v1/admin/books/{course.book('de')}/sections/{section}/hidden")

    course.hide("de", "6.2")
    course.hide("de", "6")
    course.hide("de", "6")

    refused = show("6.1")

    assert (refused.status_code, "hidden section 6." in refused.json()["detail"]) == (409, True)
    assert show("6").status_code == 204
    assert course.linked()[0] == "6.1"
    assert public.get(f"/v1/books/{course.book('de')}/sections/6.2").status_code == 404


def test_hiding_follows_a_renumbered_section_and_reports_one_that_has_gone(api, public):
    course = Course.new(api, "de")
    course.hide("de", "5.2")
    course.hide("de", "6.1")
    edition = course_book("de")
    del edition["sections"][0]["sections"][1]

    api.add_books(course.id, de=renamed(edition, "n"))

    assert public.get(f"/v1/books/{course.book('de')}/sections/n6.1").status_code == 404
    assert [(item["id"], item["gone"]) for item in course.listed("hidden")] == [("5.2", True), ("n6.1", False)]
    assert api.delete(course.address("hidden/gone")).status_code == 204
    assert [item["id"] for item in course.listed("hidden")] == ["n6.1"]


@pytest.mark.parametrize("new_id", ["5.2", "key"])
def test_a_hidden_section_that_is_rewritten_and_renamed_stays_hidden(api, public, new_id):
    course, book = Course.new(api, "en"), course_book("en")
    course.hide("en", "5.2")
    book["sections"][1]["sections"][1] = {"id": new_id, "title": "Answer key", "text": "Pick the third option."}
    book["sections"][0]["sections"].append({"id": "4.9", "title": "Quotas", "text": "Interviewers fill quotas."})

    job = api.succeeded(api.send_book(course.id, course.book("en"), book))

    assert f"are hidden: {new_id}." in job["warnings"][-1]
    assert public.get(f"/v1/books/{course.book('en')}/sections/{new_id}").status_code == 404
    assert public.get(f"/v1/books/{course.book('en')}/sections/4.9").status_code == 200
