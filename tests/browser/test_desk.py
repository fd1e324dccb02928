import base64
import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.courses import Course, course_book, untouched_course
from tests.harness import ADMIN_KEY, DEMO, PATIENCE_SECONDS
from tests.samples import renamed, sections_of

MARKUP = '<img src=x onerror="alert(1)"><b>bold'
PATIENTLY = {"timeout": PATIENCE_SECONDS * 1000}
TABS = ("", "/coverage", "/health", "/votes", "/corrections", "/export", "/settings")


@pytest.fixture
def course(served):
    return untouched_course(served)


def sign_in(page, key=ADMIN_KEY):
    page.goto("/desk")
    page.get_by_label("Key").fill(key)
    press(page, "Sign in")
    return page


def press(within, name):
    with getattr(within, "page", within).expect_navigation():
        within.get_by_role("button", name=name).first.click()


def follow(within, name):
    with getattr(within, "page", within).expect_navigation():
        within.get_by_role("link", name=name).first.click()


def as_file(name, book):
    return {"name": name, "mimeType": "application/json", "buffer": json.dumps(book).encode()}


def drop(page, zone, files):
    transfer = page.evaluate_handle(
        """files => {
            const transfer = new DataTransfer();
            for (const [name, data] of files) {
                transfer.items.add(new File([Uint8Array.from(atob(data), (byte) => byte.charCodeAt())], name));
            }
            return transfer;
        }""",
        [(file["name"], base64.b64encode(file["buffer"]).decode()) for file in files],
    )
    zone.dispatch_event("drop", {"dataTransfer": transfer})


def pages_of(course, section="5.1"):
    book = f"/desk/books/{course.book('en')}"
    review = f"{book}/sections/{section}"
    tabs = [f"/desk/collections/{course.id}{tab}" for tab in TABS]
    return ["/desk", *tabs, book, f"{book}?target={course.book('de')}", f"{review}?lang=de", f"{review}/add?lang=de"]


def test_a_teacher_goes_from_uploads_to_links_to_corrections(page, api, served):
    course = Course(api, f"c{uuid.uuid4().hex[:8]}")
    sign_in(page).get_by_label("Title", exact=True).fill(course.id.upper())
    press(page, "Create collection")
    page.get_by_text("Add a glossary").click()
    page.get_by_label("Drop a glossary here").set_input_files(DEMO / "glossary.csv")
    press(page, "Upload glossary")

    books = [as_file(f"{course.book(language)}.json", course_book(language)) for language in ("en", "de")]
    with served.links_held_back():
        drop(page, page.get_by_text("Drop one or more books here"), books)
        press(page, "Upload books")
        expect(page.get_by_role("progressbar").first).to_be_visible(**PATIENTLY)
    expect(page.locator("#activity").get_by_text("Done")).to_have_count(3, **PATIENTLY)
    expect(page.locator("#glossary")).to_contain_text("in German")

    follow(page.locator("#books"), course_book("en")["title"])
    follow(page, "5.1 Hypothesis testing")
    shown = page.locator("#shown .link")
    expect(shown.first.get_by_role("heading")).to_contain_text("6.1")

    press(shown.first, "Reject")
    assert "6.1" not in course.linked()
    press(page.locator("#withheld"), "Undo")
    assert course.linked()[0] == "6.1"

    follow(page, "Add a link")
    page.get_by_label("Title contains").fill("5.2")
    press(page, "List sections")
    press(page, "Add")
    expect(shown.first).to_contain_text("Added")
    assert course.linked()[:2] == ["5.2", "6.1"]
    press(shown.nth(1), "Pin")
    assert course.linked()[:2] == ["6.1", "5.2"]

    edition = course_book("de")
    del edition["sections"][0]["sections"][1]
    page.goto(f"/desk/books/{course.book('de')}")
    page.get_by_label("Drop the new file here").set_input_files(as_file("second.json", renamed(edition, "2.")))
    press(page, "Upload edition")
    expect(page.get_by_text("1 correction names a section that has gone")).to_be_visible(**PATIENTLY)
    follow(page, "See the list")
    expect(page.locator(".links > li")).to_contain_text(["Gone"])
    assert course.linked()[0] == "2.6.1"

    page.goto(f"/desk/books/{course.book('de')}")
    page.get_by_text("Delete this book").click()
    press(page, "Delete for good")
    expect(page.get_by_role("heading", name="1 book")).to_be_visible()


def test_drafts_hiding_votes_and_exports_work_without_scripts(new_page, course, public):
    page = sign_in(new_page(java_script_enabled=False), course.api.as_role("teacher", course.id).key)
    page.goto(f"/desk/books/{course.book('de')}")

    press(page, "Make it a draft")
    assert course.linked() == []
    press(page, "Publish to students")
    press(page, "Hide Testen")
    assert public.get(f"/v1/books/{course.book('de')}/sections/6.1").status_code == 404
    press(page, "Show Testen")

    course.vote(False, "6.1", times=2)
    course.vote(True, "5.3", "4.3")
    page.goto(f"/desk/collections/{course.id}/votes")
    press(page.get_by_role("listitem").filter(has_text="2 not helpful"), "Reject")
    press(page, "Leave as is")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert "6.1" not in course.linked()

    follow(page, "Export")
    for button, name in (("Download CSV", "links"), ("Download labels", "labels")):
        with page.expect_download() as download:
            page.get_by_role("button", name=button).click()
        assert download.value.suggested_filename == f"{course.id}-{name}.csv"
        assert download.value.path().read_bytes() == course.api.get(course.address(name)).content

    press(page, "Sign out")
    page.goto(f"/desk/collections/{course.id}")
    expect(page.get_by_label("Key")).to_be_visible()


def test_a_cell_of_the_heat_map_leads_to_the_sections_without_a_counterpart(page, course):
    gaps = course.api.read(f"/v1/admin/books/{course.book('en')}/gaps", lang="de")["items"]
    sign_in(page).goto(f"/desk/collections/{course.id}/coverage")

    row = page.get_by_role("table", name="Book against book").get_by_role("row").nth(2)
    follow(row.get_by_role("cell").first, "%")

    assert gaps
    expect(page.locator(".tree .section-id")).to_have_text([gap["id"] for gap in gaps])


@pytest.mark.parametrize(
    "options",
    [{}, {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark", "locale": "de"}],
    ids=["desktop", "dark phone"],
)
def test_every_page_is_accessible_and_fits_the_screen(new_page, course, assert_accessible, options):
    course.vote(False, "5.3", "4.3")
    course.correct("pin", "5.2")
    course.correct("reject", "6.1")
    course.hide("en", "4.1")
    course.make_draft("fr")
    page = new_page(**options)
    page.goto("/desk")
    assert_accessible(page)
    page.request.post("/desk/sign-in", form={"key": ADMIN_KEY})

    for address in pages_of(course):
        assert page.goto(address).ok and "sign-in" not in page.url
        page.evaluate("document.querySelectorAll('main details').forEach((details) => (details.open = true))")
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), address


def test_markup_in_titles_ids_and_file_names_stays_text(page, api):
    course = Course(api, api.new_collection(title=MARKUP))
    odd_id = '"><b>?#%'
    books = {language: course_book(language) | {"title": MARKUP, "authors": MARKUP} for language in ("en", "de")}
    for book in books.values():
        book["sections"][0]["id"] = odd_id
        for section in sections_of(book):
            section["title"], section["text"], section["html"] = MARKUP, MARKUP + section["text"], None
    api.add_books(course.id, **books)
    course.correct("pin", odd_id, odd_id)
    course.vote(False, odd_id, odd_id)
    sign_in(page).goto(f"/desk/collections/{course.id}")

    page.get_by_label("Drop one or more books").set_input_files(as_file(f"{MARKUP}.json", {"sections": 1}))
    press(page, "Upload books")

    expect(page.locator(".jobs .error")).to_contain_text("<b>bold.json", **PATIENTLY)
    for address in pages_of(course):
        page.goto(address)
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("main img, main b")).to_have_count(0)
    page.goto(f"/desk/books/{course.book('en')}")
    follow(page, "Review links")
    press(page, "Undo")
    expect(page.get_by_role("heading", level=1)).to_contain_text(MARKUP)
    assert course.listed("corrections") == []


def test_a_form_on_another_site_cannot_change_anything(page, course, served):
    action = f"{served.url}/desk/books/{course.book('de')}/draft"

    class OtherSite(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(f'<form method="post" action="{action}"><button name="draft" value="1">Go'.encode())

    sign_in(page)
    # On another port of the same host, so that the browser does send the cookie.
    with ThreadingHTTPServer(("127.0.0.1", 0), OtherSite) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{site.server_port}")
        site.shutdown()
        press(page, "Go")
        expect(page.get_by_text("The form came from another site")).to_be_visible()
    assert course.linked()[0] == "6.1"


def test_an_admin_manages_a_collection_from_its_creation_to_its_deletion(page, api, public):
    course = Course.new(api)
    memory = b"""<tmx version="1.4"><header srclang="en"/><body><tu>
        <tuv xml:lang="en"><seg>the mean</seg></tuv>
        <tuv xml:lang="de"><seg>der Mittelwert</seg></tuv></tu></body></tmx>"""
    sign_in(page).goto(f"/desk/collections/{course.id}")

    page.get_by_text("Add a translation memory").click()
    page.get_by_label("Drop a translation memory").set_input_files({"name": "a.tmx", "mimeType": "", "buffer": memory})
    press(page, "Upload memory")
    expect(page.locator("#memory")).to_have_text("a.tmx · 1 entry · German, English", **PATIENTLY)
    page.on("dialog", lambda question: question.accept())
    page.get_by_text("Replace or remove").click()
    press(page, "Remove memory")
    assert api.get(course.address("memory")).status_code == 404

    follow(page, "Settings")
    page.get_by_label("Anyone may read it").uncheck()
    press(page, "Save")
    assert public.get(f"/v1/collections/{course.id}").status_code == 404
    for button, outcome in (("Recompute links", "Done"), ("Refit the ranker", "Correct more links")):
        follow(page, "Settings")
        press(page, button)
        expect(page.locator(".jobs > li").first).to_contain_text(outcome, **PATIENTLY)

    follow(page, "Settings")
    page.get_by_label("To confirm").fill(course.id)
    press(page, "Delete for good")
    assert api.get(f"/v1/collections/{course.id}").status_code == 404
