"""A real Chromium for each file of browser tests."""

import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    """Not for the session: while Playwright runs, no other test can start an event loop."""
    chromium = shutil.which("chromium")
    if chromium is None and not os.environ.get("CI"):
        pytest.skip("The browser tests need `chromium` on the PATH: apt-get install chromium.")
    assert chromium, "CI must install Chromium."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def new_page(browser, served):
    """Opens a page with cookies of its own; takes Playwright's context options.

    A script error or a breach of the content security policy fails the test, unless it clears `page.faults`.
    """
    pages = []

    def open_page(**options):
        context = browser.new_context(**{"base_url": served.url, "locale": "en-GB"} | options)
        page = context.new_page()
        page.faults = []
        page.on("pageerror", lambda error: page.faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and page.faults.append(line.text))
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert [fault for page in pages for fault in page.faults] == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def assert_accessible():
    """Takes a page or a frame, and fails on axe's serious and critical findings."""
    axe = Axe()

    def check(page):
        # Preloading fetches stylesheets in a way that the policy forbids.
        found = axe.run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
        serious = [finding for finding in found if finding["impact"] in ("serious", "critical")]
        assert {finding["id"]: [node["html"] for node in finding["nodes"]] for finding in serious} == {}

    return check
