import http.client
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup
from PIL import Image

from app.desk import books, collections, feedback, home, review, settings, uploads
from tests.courses import Course, untouched_course
from tests.crossbook.books.pdf.typesetting import HEIGHT, WIDTH, Pdf
from tests.harness import Api, eventually

ROUTES = [
    route for pages in (home, collections, uploads, settings, feedback, books, review) for route in pages.router.routes
]
NOTE = b"# Means\n\nThe mean of a sample is the sum of its values, divided by their number.\n"


@pytest.fixture
def course(served):
    return untouched_course(served)


def signed_in(api):
    client = Api(api.url, None)
    assert client.post("/desk/sign-in", data={"key": f" {api.key}\n"}).status_code == 303
    return client


def try_every_route(client, course, methods=("GET", "POST"), **options):
    """Each route's status for a request that would work if the caller were allowed."""
    course.vote(False, "6.1")
    ids = {
        "collections": course.id,
        "books": course.book("en"),
        "votes": course.listed("votes")[0]["id"],
        "corrections": course.correct("add", "5.2")["id"],
    }
    form = {"title": "T", "confirmation": course.id, "draft": True, "hidden": True, "kind": "pin", **course.link("6.1")}
    body = {"data": form, "files": {"file": ("note.md", NOTE), "files": ("note.md", NOTE)}}
    return {
        f"{method} {route.path}": client.request(
            method,
            route.path.format(id=ids.get([*route.path.split("/"), ""][2]), section="5.1"),
            **(body if method == "POST" else {}),
            **options,
        )
        for route in ROUTES
        for method in route.methods & set(methods)
    }


def test_strangers_are_sent_to_sign_in_from_every_page(course, public):
    answers = try_every_route(public, course).values()

    assert {answer.status_code for answer in answers} == {303}
    assert {urlsplit(answer.headers["location"]).path for answer in answers} == {"/desk/sign-in"}


def test_a_teacher_of_another_collection_can_neither_see_nor_change_this_one(course):
    answers = try_every_route(signed_in(course.api.as_role("teacher", "demo")), course)

    assert course.id not in answers.pop("GET /desk").text
    assert {answer.status_code for answer in answers.values()} == {403, 404}


@pytest.mark.parametrize("headers", [{"Sec-Fetch-Site": "same-site"}, {"Origin": "https://other.example"}])
def test_every_form_refuses_posts_from_other_sites(course, headers):
    answers = try_every_route(signed_in(course.api), course, ["POST"], headers=headers)

    assert {answer.status_code for answer in answers.values()} == {403}


def test_every_page_opens_for_the_teacher_in_each_language(course):
    teacher = signed_in(course.api.as_role("teacher", course.id))

    for language in ("en", "de", "fr"):
        answers = try_every_route(teacher, course, ["GET"], params={"ui": language})
        assert {answer.status_code for answer in answers.values()} == {200}


def test_a_teacher_cannot_create_publish_refit_or_delete_a_collection(course):
    teacher = signed_in(course.api.as_role("teacher", course.id))
    paths = ["", *(f"/{course.id}/{action}" for action in ("settings", "refit", "refit/delete", "delete"))]

    answers = [
        teacher.post(f"/desk/collections{path}", data={"title": "T", "confirmation": course.id}) for path in paths
    ]

    assert {answer.status_code for answer in answers} == {403}


def test_unknown_keys_and_reader_keys_get_no_cookie(api, public):
    for key, reason in (("guess", "unknown"), ("", "unknown"), (api.as_role("reader", "demo").key, "only read")):
        answer = public.post("/desk/sign-in", data={"key": key})
        assert (answer.status_code, reason in answer.text, "set-cookie" in answer.headers) == (403, True, False)


def test_a_strangers_upload_is_refused_before_it_is_sent(served):
    connection = http.client.HTTPConnection(urlsplit(served.url).netloc, timeout=30)
    headers = {"Content-Type": "multipart/form-data; boundary=x", "Content-Length": str(10**8)}

    connection.request("POST", "/desk/collections/demo/books", headers=headers)

    assert connection.getresponse().status == 303
    connection.close()


def test_dropped_files_never_replace_a_book_or_each_other(api):
    desk, collection = signed_in(api), api.new_collection()
    address = f"/desk/collections/{collection}/books"
    names = [f"{collection}.md", f"{collection}.txt", "demo-en.md"]

    assert desk.post(address, files=[("files", (name, NOTE)) for name in names]).status_code == 303
    refused = desk.post(address, files=[("files", (name, NOTE)) for name in ("fresh.md", names[0])])

    assert (refused.status_code, "upload a new edition" in refused.text) == (409, True)
    uploaded = [job["book"] for job in api.read("/v1/admin/jobs", collection=collection)["items"]]
    assert uploaded[::-1] == [collection, f"{collection}-2", f"{collection}-demo-en"]


def test_a_drop_leaves_alone_a_book_that_arrived_while_it_was_being_sent(api):
    desk, collection = signed_in(api), api.new_collection()

    def slow_drop():
        yield f'--x\r\nContent-Disposition: form-data; name="files"; filename="{collection}.md"\r\n\r\n'.encode()
        api.succeeded(api.send_book(collection, collection, ("first.md", NOTE), language="en"))
        yield NOTE + b"\r\n--x--\r\n"

    headers = {"Content-Type": "multipart/form-data; boundary=x"}
    assert desk.post(f"/desk/collections/{collection}/books", content=slow_drop(), headers=headers).status_code == 409


def test_a_drop_stores_all_its_files_before_it_locks_the_collection(api, served):
    desk, collection = signed_in(api), api.new_collection()
    files = [("files", (f"{collection}.md", NOTE))] * 3
    waiting = "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND NOT granted AND objid = hashtext(%s)::oid"

    with ThreadPoolExecutor(1) as pool:
        with served.holding("SELECT pg_advisory_xact_lock(1, hashtext(%s))", collection):
            [(before,)] = served.sql("SELECT nextval('files_id_seq')")
            dropping = pool.submit(desk.post, f"/desk/collections/{collection}/books", files=files)
            eventually(lambda: served.sql(waiting, collection))
            [(after,)] = served.sql("SELECT nextval('files_id_seq')")
        assert (after - before - 1, dropping.result().status_code) == (3, 303)


def test_a_refused_drop_keeps_none_of_its_files(course, served):
    files = [("files", (name, NOTE)) for name in (f"{course.id}-new.md", f"{course.id}-en.md")]

    assert signed_in(course.api).post(f"/desk/collections/{course.id}/books", files=files).status_code == 409
    assert served.sql("SELECT FROM files WHERE name = %s", f"{course.id}-new.md") == []


def test_a_jobs_error_and_warnings_are_in_the_language_of_the_page(api):
    desk, collection, scan = signed_in(api), api.new_collection(), Pdf()
    scan.canvas.drawInlineImage(Image.new("L", (8, 8)), 0, 0, WIDTH, HEIGHT)
    api.finished(api.send_book(collection, f"{collection}-scan", ("<b>.pdf", scan.save())))
    api.succeeded(api.send_book(collection, f"{collection}-note", ("note.txt", NOTE[9:]), language="en"))

    def messages(address, language):
        page = BeautifulSoup(desk.get(address, params={"ui": language}).text, "lxml")
        return " ".join(span.text for span in page.select(f":is(.jobs, .warnings) span[lang={language}]"))

    assert "<b>.pdf hat keine Textebene (1 gescannte Seite)" in messages(f"/desk/collections/{collection}", "de")
    assert "note.txt hat keine Überschriften" in messages(f"/desk/collections/{collection}", "de")
    assert "note.txt n’a pas de titres" in messages(f"/desk/books/{collection}-note", "fr")
    assert "note.txt has no headings" in messages(f"/desk/books/{collection}-note", "en")


def test_signing_in_leads_on_to_the_page_that_was_asked_for(api, public):
    wanted = "/desk/books/demo-en/sections/5.1?lang=fr"
    page = public.get(wanted, follow_redirects=True)
    for key in ("mistyped", api.key):
        form = BeautifulSoup(page.text, "lxml").select_one("form.sign-in")
        page = public.post(form["action"], data={"key": key, "back": form.select_one("[name=back]")["value"]})

    assert page.headers["location"] == wanted


def test_no_page_shows_a_titles_tex(api):
    desk, collection = signed_in(api), api.new_collection()
    sections = [{"id": id, "title": "Testing $H_0$", "text": NOTE.decode()} for id in "12"]
    book = {"title": "On $\\chi^2$", "language": "en", "sections": sections}
    api.add_books(collection, a=book, b=book)
    at_desk = [f"books/{collection}-a{page}" for page in ("", "/sections/1", "/sections/1/add")]
    at_desk += [f"collections/{collection}{tab}" for tab in ("", "/coverage")]

    for address in [f"/read/{collection}-a/1?lang=en&weaker=1", *(f"/desk/{page}" for page in at_desk)]:
        page = desk.get(address)
        assert (page.status_code, "$" in page.text) == (200, False), address
    assert "<title>Testing H₀ · On χ²" in desk.get(f"/read/{collection}-a/1").text


def test_creating_a_collection_leaves_one_with_the_same_id_alone(api):
    before = api.read("/v1/collections/demo")

    answers = [signed_in(api).post("/desk/collections", data={"title": title}) for title in ("Demo", "???")]

    assert [answer.status_code for answer in answers] == [409, 422]
    assert api.read("/v1/collections/demo") == before


def test_a_collection_is_deleted_only_when_its_id_is_typed(api):
    course = Course.new(api)

    for confirmation, status in (("yes", 200), (course.id, 404)):
        signed_in(api).post(f"/desk/collections/{course.id}/delete", data={"confirmation": confirmation})
        assert api.get(f"/v1/collections/{course.id}").status_code == status


@pytest.mark.parametrize("back", ["https://other.example/desk/", "//other.example", "/desk.other.example"])
def test_a_form_leads_back_only_to_the_desk(course, back):
    answer = signed_in(course.api).post(f"/desk/books/{course.book('en')}/draft", data={"draft": False, "back": back})

    assert answer.headers["location"] == "/desk"
