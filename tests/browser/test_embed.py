"""A platform on `localhost` frames a service on `127.0.0.1`, which to a browser is another site."""

import html
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote, unquote

import pytest
from playwright.sync_api import expect

from tests.courses import untouched_course
from tests.harness import Process
from tests.private_shelf import private_shelf


class CoursePage(BaseHTTPRequestHandler):
    """Frames the address in its path."""

    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        address = html.escape(unquote(self.path[1:]))
        self.wfile.write(f'<iframe title="Links" src="{address}" width="420" height="600"></iframe>'.encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def platform_port():
    with ThreadingHTTPServer(("127.0.0.1", 0), CoursePage) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()


@pytest.fixture(scope="module")
def replica(served, platform_port, tmp_path_factory):
    settings = {"database_url": served.database_url, "origins": f"http://localhost:{platform_port}"}
    with Process(tmp_path_factory.mktemp("replica"), "api", "--port", 0, **settings) as process:
        yield process.wait_for(r"Crossbook is at (\S+)/ ")[1]


@pytest.fixture
def embed(page, replica, platform_port):
    def frame(path, host="localhost", service=replica):
        page.goto(f"http://{host}:{platform_port}/{quote(service + path, safe='')}")
        return page.frames[1]

    return frame


def test_a_private_panel_works_in_a_platforms_frame_without_cookies(page, embed, served, assert_accessible):
    shelf = private_shelf(served)
    requests = []
    page.on("request", lambda request: requests.append(request))
    panel = embed(shelf.sign() + "&ui=en")
    panel.locator(".empty").get_by_role("link", name="Deutsch").click()
    expect(panel.locator(".found li").first).to_contain_text("Chosen by a teacher")
    assert_accessible(panel)
    panel.get_by_role("link", name="Mittelwert").click()
    expect(panel.locator(".cutting").first).not_to_have_js_property("naturalWidth", 0)
    assert_accessible(panel)
    assert page.context.cookies() == []
    panel.get_by_role("button", name="Yes").click()
    expect(panel.locator("#vote")).to_contain_text("Thank you")
    expect(panel.get_by_role("link", name="Read side by side")).to_have_count(0)
    assert not any(
        "token" in request.headers.get("referer", "") for request in requests if "/embed/" not in request.url
    )


def test_a_second_vote_in_a_platforms_frame_replaces_the_first(embed, served):
    course = untouched_course(served)
    wanted = {"book": course.book("en"), "section": "5.1", "lang": "de"}
    for answer in ("Yes", "No"):
        panel = embed(course.api.post("/v1/signed-urls", json=wanted).json()["path"] + "&ui=en")
        panel.locator(".found li a").first.click()
        panel.get_by_role("button", name=answer, exact=True).click()
        expect(panel.locator("#vote")).to_contain_text("Thank you")
    assert [(tally["helpful"], tally["unhelpful"]) for tally in course.listed("votes")] == [(0, 1)]


def test_a_reader_token_leads_from_the_panel_to_the_full_reader(page, embed, served):
    shelf = private_shelf(served)
    panel = embed(shelf.sign(scope="reader", lang="ar").replace("/read/", "/embed/"))
    with page.expect_popup() as opened:
        panel.get_by_role("link", name="Read side by side").click()
    expect(opened.value.locator("#match .prose")).to_have_attribute("lang", "ar")


def test_a_panel_remembers_the_language_where_the_browser_lets_it(embed, replica):
    same_site = replica.replace("127.0.0.1", "localhost")
    embed("/embed/demo-en/4.3?lang=de", service=same_site)
    expect(embed("/embed/demo-en/5.1", service=same_site).locator(".found")).to_contain_text("Signifikanztests")


def test_a_public_panel_needs_no_token_but_a_configured_origin(page, embed):
    expect(embed("/embed/demo-en/5.1?lang=de").locator(".found")).to_contain_text("Aufbau eines Signifikanztests")
    assert "Aufbau" not in embed("/embed/demo-en/5.1?lang=de", host="127.0.0.1").content()
    assert "frame-ancestors" in page.faults.pop()
