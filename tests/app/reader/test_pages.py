import pytest
from bs4 import BeautifulSoup

from app.reader.content import MAX_SECTIONS, MAX_TEXT_BYTES
from tests.courses import untouched_course
from tests.harness import ADMIN_KEY
from tests.private_shelf import LONG_CHAPTER, ODD_ID, SECRET, private_shelf


@pytest.fixture
def shelf(served):
    return private_shelf(served)


def read(client, address):
    response = client.get(address)
    assert response.status_code == 200, response.text
    return BeautifulSoup(response.text, "lxml")


def texts(page, selector):
    return [" ".join(element.text.split()) for element in page.select(selector)]


def test_a_section_comes_with_those_below_it_but_not_the_hidden_ones(shelf, public):
    page = read(public, shelf.sign(scope="reader", lang="fr"))
    assert texts(page, "#source .prose h2") == ["1.1 A picture of μ"]
    assert not any(words in str(page) for words in (SECRET, "Solutions", "Corrigés", "hidden.svg"))
    assert texts(page, "[rel=next] span") == ["An odd address"]


def test_a_teacher_sees_hidden_sections_marked_but_not_in_the_panel(served, public):
    course = untouched_course(served)
    course.hide("de", "6.1")
    public.post("/desk/sign-in", data={"key": ADMIN_KEY})
    page = read(public, f"/read/{course.book('en')}/5.1?lang=de")
    assert "Hidden" in texts(page, "#match .verdict .badge")
    assert page.select("#source a[href^='/desk/books/']")
    assert not page.select("#vote form")
    assert "Aufbau eines" not in read(public, f"/embed/{course.book('en')}/5.1?lang=de&weaker=1").text


def test_a_draft_is_neither_listed_nor_linked_nor_opened(served, public):
    course = untouched_course(served)
    course.make_draft("de")
    assert course.book("de") not in public.get("/").text
    page = read(public, f"/read/{course.book('en')}/5.1?lang=de&ui=en&book={course.book('de')}&match=6.1")
    assert texts(page, "#match h2") == ["No book in German yet"]
    assert public.get(f"/read/{course.book('de')}/6.1").status_code == 404


def test_a_long_chapter_links_to_what_does_not_fit(shelf, public):
    page = read(public, shelf.sign("3", scope="reader"))
    shown, rest = texts(page, "#source .prose h2"), texts(page, "#source .rest a")
    assert len(shown) == MAX_SECTIONS - 1
    assert shown + rest == [f"3.{number} Step {number}" for number in range(1, LONG_CHAPTER + 1)]


def test_a_chapter_of_long_sections_stops_after_the_first(api, public):
    collection = api.new_collection(public=True)
    sections = [{"title": title, "text": "And so on. " * (MAX_TEXT_BYTES // 10)} for title in ("First", "Second")]
    api.add_books(collection, long={"language": "en", "sections": [{"title": "Chapter", "sections": sections}]})
    page = read(public, f"/read/{collection}-long/1")
    assert (texts(page, "#source .prose h2"), texts(page, "#source .rest a")) == (["1.1 First"], ["1.2 Second"])


def test_an_id_with_reserved_characters_can_be_followed(shelf, public):
    link = read(public, shelf.sign(None, scope="reader")).find("span", string="An odd address").parent
    assert texts(read(public, link["href"]), "h1") == ["An odd address"]
    assert public.get(shelf.sign(ODD_ID)).status_code == 200


def test_every_address_on_a_signed_page_carries_the_token(shelf, public):
    for language in ("fr", "de"):
        page = read(public, shelf.sign(scope="reader", lang=language))
        found = [tag[name] for name in ("href", "src", "action") for tag in page.select(f"[{name}]:not([method=get])")]
        own = [address for address in found if not address.startswith(("#", "/static/"))]
        assert len(own) > 20
        assert [address for address in own if "token=" not in address] == []
        assert all(form.select("[name=token]") for form in page.select("form[method=get]"))


def test_any_stored_link_can_be_opened_by_its_address(api, public):
    last = api.links("demo-en", "5.1", "de", all=True, limit=100)["links"][-1]
    page = read(public, f"/read/demo-en/5.1?lang=de&book=demo-de&match={last['section']}")
    assert texts(page, "#match header h2") == [f"{last['section']} {last['title']}"]


def test_a_book_that_is_still_being_linked_says_so(served, api, public):
    collection = api.new_collection(public=True)
    book = {"language": "en", "sections": [{"title": "Means", "text": "The mean is the centre of the values."}]}
    api.add_books(collection, first=book)
    with served.links_held_back():
        job = api.send_book(collection, f"{collection}-late", book | {"title": "Late"})
        for kind in ("read", "embed"):
            assert "still being prepared" in public.get(f"/{kind}/{collection}-late/1").text
    api.succeeded(job)
