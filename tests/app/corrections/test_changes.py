import pytest

from tests.courses import Course, course_book, untouched_course
from tests.samples import renamed, sample, sections_of


@pytest.fixture
def course(served):
    return untouched_course(served)


def test_a_rejected_link_goes_at_once_and_returns_when_undone(course):
    before = course.linked(all=True)

    correction = course.correct("reject", "6.1")

    assert "6.1" in before
    assert "6.1" not in course.linked(all=True, limit=50) + course.linked()
    assert course.api.delete(f"/v1/admin/corrections/{correction['id']}").status_code == 204
    assert course.linked(all=True) == before
    assert course.listed("corrections") == []


def test_pinned_links_come_first_then_added_ones_then_the_ranking(course):
    course.correct("pin", "5.2")
    course.correct("add", "5.1")

    links = course.api.links(course.book("en"), "5.1", "de")["links"]

    assert [(link["section"], link["correction"]) for link in links[:3]] == [
        ("5.2", "pin"),
        ("5.1", "add"),
        ("6.1", None),
    ]


def test_a_section_outside_the_stored_ranking_can_be_added(course):
    ids = {section["id"] for section in sections_of(course_book("de"))}
    unranked = min(ids - set(course.linked(all=True, limit=100)))

    course.correct("add", unranked)

    assert course.linked()[0] == unranked


def test_a_second_verdict_on_a_link_replaces_the_first(course):
    course.correct("reject", "6.1")
    pinned = course.correct("pin", "6.1")

    assert course.listed("corrections") == [pinned]
    assert course.linked()[0] == "6.1"


def test_corrections_are_listed_newest_first_in_pages_and_by_book(course):
    made = [course.correct("add", "5.1"), course.correct("add", "5.2"), course.correct("pin", "4.1", target="fr")]

    first = course.api.read(course.address("corrections"), limit=2)

    assert first["items"] + course.listed("corrections", after=first["next"]) == made[::-1]
    assert course.listed("corrections", book=course.book("fr")) == made[2:]


def test_only_a_teacher_of_the_collection_may_correct_list_or_undo(course):
    made = course.correct("pin", "5.2")

    def statuses(client):
        return [
            client.post("/v1/admin/corrections", json={"kind": "add", **course.link("5.1")}).status_code,
            client.get(course.address("corrections")).status_code,
            client.put(f"/v1/admin/books/{course.book('de')}/sections/5/hidden").status_code,
            client.delete(f"/v1/admin/corrections/{made['id']}").status_code,
        ]

    assert statuses(course.api.as_role(None)) == [401] * 4
    assert statuses(course.api.as_role("reader", course.id)) == [403] * 4
    assert statuses(course.api.as_role("teacher", "demo")) == [403, 403, 403, 404]
    assert statuses(course.api.as_role("teacher", course.id)) == [201, 200, 204, 204]


def test_a_link_that_cannot_exist_is_refused(course):
    def status(**changes):
        return course.api.post(
            "/v1/admin/corrections", json={"kind": "add", **course.link("5.1"), **changes}
        ).status_code

    assert status(target="demo-de") == status(target=course.book("en")) == status(kind="like") == 422
    assert status(section="99") == status(target_section="\0") == status(book="\0") == 404
    assert course.listed("corrections") == []


def test_corrections_survive_recomputation_and_follow_renumbered_editions(api):
    course = Course.new(api, "en", "de")
    course.correct("pin", "5.2")
    course.correct("reject", "6.1")

    api.succeeded(api.send_glossary(course.id, ("terms.csv", b"en,de\nsample,Stichprobe\n")))
    api.succeeded(api.post("/v1/admin/recompute", json={"collection": course.id}))

    assert course.linked()[0] == "5.2"
    assert "6.1" not in course.linked(all=True, limit=50)

    german = course_book("de")
    for section in sections_of(german):  # The two chapters swap numbers and places.
        section["id"] = {"5": "6", "6": "5"}[section["id"][0]] + section["id"][1:]
    german["sections"].reverse()
    api.add_books(course.id, de=german, en=renamed(course_book("en"), "new-"))

    assert course.linked("new-5.1")[0] == "6.2"
    assert "5.1" not in course.linked("new-5.1", all=True, limit=50)
    ends = [(item["source"]["id"], item["target"]["id"], item["gone"]) for item in course.listed("corrections")]
    assert ends == [("new-5.1", "5.1", False), ("new-5.1", "6.2", False)]


def test_a_correction_whose_section_has_gone_is_listed_and_applies_again_when_it_returns(api):
    course = Course.new(api, "en", "de")
    kept, lost = course.correct("add", "6.2"), course.correct("pin", "5.2")
    shortened = course_book("de")
    shortened["sections"][0]["sections"][1] = sample("de")["sections"][1]["sections"][0] | {"id": "5.2"}

    api.add_books(course.id, de=shortened)

    assert course.listed("corrections", gone=True) == [lost | {"gone": True, "target": lost["target"] | {"gone": True}}]
    assert course.listed("corrections", gone=False) == [kept]
    assert "5.2" not in course.linked()

    api.add_books(course.id, de=course_book("de"))

    assert course.listed("corrections") == [lost, kept]
    assert course.linked()[0] == "5.2"

    assert api.delete(f"/v1/admin/books/{course.book('de')}").status_code == 204
    api.succeeded(api.send_book(api.new_collection(), course.book("de"), course_book("de")))

    assert [item["gone"] for item in course.listed("corrections")] == [True, True]
