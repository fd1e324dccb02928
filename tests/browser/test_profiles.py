import pytest
from playwright.sync_api import expect

from tests.harness import ADMIN_KEY
from tests.samples import sections_of
from tests.wordings import baking, partly_translated, when_ready

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(autouse=True)
def profiled(api):
    when_ready(api, "/v1/collections/demo/map")


def fits_the_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_student_opens_the_vocabulary_of_a_section(page, assert_accessible):
    page.goto("/read/demo-en/5.1?lang=de")
    page.get_by_text("Vokabeln").click()
    expect(page.get_by_role("row", name="null hypothesis Nullhypothese")).to_be_visible()
    assert_accessible(page)
    page.locator(".vocabulary").get_by_role("link", name="Nullhypothese").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Nullhypothese")


@pytest.mark.parametrize("width", [1280, 360])
def test_a_student_goes_from_the_map_to_a_section_by_keyboard(new_page, assert_accessible, width):
    page = new_page(viewport={"width": width, "height": 800})
    page.goto("/map/demo?lang=fr")
    assert_accessible(page)
    assert fits_the_window(page)
    colours = page.locator(".map circle:has(title)").evaluate_all("dots => dots.map(dot => getComputedStyle(dot).fill)")
    assert len(set(colours)) == 3
    page.locator(".map").get_by_role("link").first.press("Enter")
    expect(page.get_by_role("heading", level=2).first).to_contain_text("Français")
    assert_accessible(page)
    assert fits_the_window(page)
    section = page.locator(".members [lang=en] a").first
    title = section.inner_text()
    section.click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(title)


def test_a_teacher_is_warned_of_an_off_topic_book_and_titles_stay_text(api, new_page, assert_accessible):
    collection, stranger = api.new_collection(), baking("de") | {"title": MARKUP}
    for section in sections_of(stranger):
        section["title"] += MARKUP
    testing = partly_translated("en")
    del testing["sections"][1]
    api.add_books(collection, en=testing, de=stranger)
    when_ready(api, f"/v1/admin/collections/{collection}/health")

    page = new_page(viewport={"width": 360, "height": 800})
    page.goto("/desk")
    page.get_by_label("Key").fill(ADMIN_KEY)
    with page.expect_navigation():
        page.get_by_role("button", name="Sign in").click()
    page.goto(f"/desk/collections/{collection}")
    page.get_by_role("link", name="See the health report").first.click()
    expect(page.locator(".notice.warn", has_text=MARKUP)).to_contain_text("few topics in common with the other book")
    expect(page.get_by_text("This is the only book in its language")).to_have_count(2)
    assert_accessible(page)
    assert fits_the_window(page)
    page.goto(f"/map/{collection}")
    expect(page.locator(".map title", has_text=MARKUP)).to_have_count(5)
