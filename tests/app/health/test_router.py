from bs4 import BeautifulSoup

from tests.courses import Course, course_book
from tests.harness import DEMO
from tests.wordings import baking, when_ready

HEALTH = "/v1/admin/collections/demo/health"


def test_the_demo_is_healthy_though_each_language_has_one_book(api):
    books = when_ready(api, HEALTH)["books"]
    assert [(book["warnings"], book["related_books"], book["relatedness"]) for book in books] == [([], 2, None)] * 3
    assert all(book["glossary_coverage"] > 0.2 for book in books)


def test_chapters_are_ranked_by_belonging_and_paged(api):
    when_ready(api, HEALTH)
    first = api.read(f"{HEALTH}/chapters", lang="en", limit=4)
    chapters = first["items"] + api.read(f"{HEALTH}/chapters", lang="en", after=first["next"])["items"]
    assert sorted(chapter["section"] for chapter in chapters) == list("123456")
    belonging = [chapter["relatedness"]["belonging"] for chapter in chapters]
    assert belonging == sorted(belonging)


def test_an_off_topic_book_is_warned_of_until_it_is_deleted(api):
    course = Course(api, api.new_collection())
    api.succeeded(api.send_glossary(course.id, DEMO / "glossary.csv"))
    api.add_books(course.id, en=course_book("en"), fr=course_book("fr"), baking=baking())

    def warnings():
        books = when_ready(api, course.address("health"))["books"]
        return {book["title"]: book["warnings"] for book in books if book["warnings"]}

    found = warnings()
    assert list(found) == ["Baking"]
    assert [warning["kind"] for warning in found["Baking"]] == ["off_topic", "glossary_barely_covers"]
    assert "0 of the 2 other books" in found["Baking"][0]["message"]
    assert api.delete(f"/v1/admin/books/{course.book('baking')}").is_success
    assert warnings() == {}


def test_only_the_collections_teachers_see_its_health(api, public):
    for path in (HEALTH, f"{HEALTH}/chapters"):
        assert public.get(path).status_code == 401
        assert api.as_role("reader", "demo").get(path).status_code == 403
        assert api.as_role("teacher", api.new_collection()).get(path).status_code == 403
        assert api.as_role("teacher", "demo").get(path).status_code == 200


def test_the_desk_shows_how_well_a_book_belongs_only_among_three_of_its_language(api):
    collection, desk = api.new_collection(), api.as_role(None)
    desk.post("/desk/sign-in", data={"key": api.key})

    def bars_beside_books():
        when_ready(api, f"/v1/admin/collections/{collection}/health")
        table = BeautifulSoup(desk.get(f"/desk/collections/{collection}/health").text, "lxml").table
        assert len({len(row.select("th, td")) for row in table.select("tr")}) == 1
        return len(table.select("meter"))

    api.add_books(collection, en=course_book("en"), baking=baking())
    assert bars_beside_books() == 0
    api.add_books(collection, twin=course_book("en"))
    assert bars_beside_books() == 3


def test_the_report_and_the_map_show_no_tex_of_a_title(api):
    collection, desk = api.new_collection(), api.as_role(None)
    desk.post("/desk/sign-in", data={"key": api.key})
    stranger = baking() | {"title": "On $\\pi$"}
    stranger["sections"][0]["sections"][0]["title"] = "Baking $\\pi$"
    api.add_books(collection, en=course_book("en"), baking=stranger)
    when_ready(api, f"/v1/admin/collections/{collection}/health")
    for address in (f"/desk/collections/{collection}/health", f"/map/{collection}"):
        page = desk.get(address).text
        assert ("π" in page, "$" in page) == (True, False), address
