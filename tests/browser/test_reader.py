import re

import pytest
from playwright.sync_api import expect

from tests.courses import untouched_course
from tests.harness import PATIENCE_SECONDS, eventually
from tests.private_shelf import MARKUP, private_shelf

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1440, "height": 900}}


@pytest.fixture
def shelf(served):
    return private_shelf(served)


def link(within, name):
    return within.get_by_role("link", name=name).first


def test_a_student_chooses_a_language_once_and_reads_side_by_side(page):
    page.goto("/")
    page.locator("a[href='/read/demo-en']").click()
    link(page, "Hypothesis testing").click()
    match = page.locator("#match")
    expect(match).to_contain_text("Which language do you read best?")
    link(match, "Deutsch").click()
    expect(match.locator("header h2")).to_contain_text("Aufbau eines Signifikanztests")
    expect(match.locator(".shared li", has_text="null hypothesis")).to_contain_text("Nullhypothese")
    expect(match.locator(".verdict")).to_contain_text(re.compile("wahrscheinlich", re.IGNORECASE))
    expect(match.locator(".credit")).to_contain_text("CC0-1.0")

    page.goto("/read/demo-en/4.3")
    expect(match.locator(".prose")).to_have_attribute("lang", "de")
    match.locator("header h2 a").click()
    expect(page).to_have_url(re.compile("/read/demo-de/5.3"))


def test_without_a_match_the_weaker_links_come_on_request(page):
    page.goto("/read/demo-de/2.5?lang=en")
    match = page.locator("#match")
    expect(match).to_contain_text("No match in English")
    link(match, "Show weaker matches").click()
    expect(match).to_contain_text("No section matches well")
    second = match.locator(".choice").nth(1)
    title = second.locator("b").inner_text()
    second.click()
    expect(match.locator("header h2")).to_contain_text(title)


def test_highlighted_text_can_be_searched_for(page):
    page.goto("/read/demo-en/5.1?lang=de&ui=en")
    page.locator("#source .prose p").first.select_text()
    link(page, "Search for the highlighted text").click(timeout=PATIENCE_SECONDS * 1000)
    expect(page.locator("main")).to_contain_text("Aufbau eines Signifikanztests", timeout=PATIENCE_SECONDS * 1000)


def test_formulas_are_whole_after_their_pane_was_squeezed(page):
    page.goto("/read/demo-en/5.1?lang=de")
    number = page.locator("#source mn", has_text="800").first
    page.set_viewport_size({"width": 20, "height": 740})
    expect(page.locator("#source math", has_text="800").first).to_have_class("wide")
    page.set_viewport_size(PHONE["viewport"])
    expect(page.locator("#source math.wide")).to_have_count(0)
    drawn = "(token) => { const r = new Range(); r.selectNodeContents(token); return r.getBoundingClientRect().width }"
    assert number.evaluate(drawn) == pytest.approx(number.bounding_box()["width"], abs=1)


def test_a_phone_shows_one_pane_at_a_time_and_never_scrolls_sideways(new_page, shelf, assert_accessible):
    page = new_page(**PHONE)
    page.goto(shelf.sign(scope="reader", lang="fr") + "&ui=en")
    expect(page.locator("#match")).to_be_hidden()
    expect(page.locator("#source math[display=block]")).to_have_attribute("tabindex", "0")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert_accessible(page)
    page.locator(".to-match").tap()
    expect(page.locator("#source")).to_be_hidden()
    expect(page.locator("#match .prose")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_role("button", name="Contents").tap()
    link(page.locator("#contents"), "A long recipe").tap()
    expect(page.locator("h1")).to_contain_text("A long recipe")


def test_the_keyboard_reaches_the_language_menu_and_the_text(new_page):
    page = new_page(**DESKTOP)
    page.goto("/read/demo-en/5.1")
    page.keyboard.press("Tab")
    expect(link(page, "Skip to the content")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#source")).to_be_focused()
    page.locator(".language summary").focus()
    for key in ("Enter", "Tab", "Escape"):
        page.keyboard.press(key)
    expect(page.locator(".language summary")).to_be_focused()
    for key in ("Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#match .prose")).to_have_attribute("lang", "de")


def test_each_pane_has_its_own_language_and_direction(page, shelf):
    page.goto(shelf.sign(scope="reader", lang="ar"))
    for pane, language, direction in (("#source", "en", "ltr"), ("#match", "ar", "rtl")):
        expect(page.locator(f"{pane} .prose")).to_have_attribute("lang", language)
        expect(page.locator(f"{pane} .prose")).to_have_css("direction", direction)
    expect(page.locator("#match .prose math")).to_have_css("direction", "ltr")


def test_formulas_figures_and_printed_pages_appear(page, shelf):
    page.goto(shelf.sign(scope="reader", lang="de"))
    above, below = (part.bounding_box() for part in page.locator("#source mfrac > *").all())
    assert above["y"] < below["y"]
    for picture in (page.locator("#source .prose img"), page.locator("#match .cutting").first):
        picture.scroll_into_view_if_needed()
        expect(picture).not_to_have_js_property("naturalWidth", 0)


def test_a_printed_page_that_fails_to_load_gives_way_to_its_text(page, shelf):
    page.route("**/pages/1?*", lambda route: route.abort())
    page.goto(shelf.sign("1.1", "de", scope="reader"))
    expect(page.locator("#source .cutting")).to_be_hidden()
    assert page.locator("#source .prose > div").bounding_box()["height"] > 50


def test_markup_in_titles_and_text_stays_text(page, shelf):
    token = shelf.token(scope="reader")
    panel = shelf.page("en", "1", "embed") + "?lang=fr"
    opened = f"{panel}&book={shelf.book('fr')}&match=1"
    for address in ("/?", f"/read/{shelf.book('en')}?", shelf.page("en", "1") + "?lang=fr&weaker=1", panel, opened):
        page.goto(f"{address}&token={token}")
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("img[src=x], [onerror], :is(h1, h2, h3, cite, b, bdi, .prose p) > b")).to_have_count(0)


def test_markup_in_a_glossarys_term_stays_text(page, shelf):
    def vocabulary():
        page.goto(shelf.sign("1.1", scope="reader", lang="fr"))
        return page.locator(".vocabulary").all_text_contents()

    assert "moyenne <img src=x>" in eventually(vocabulary)[0]
    expect(page.locator("img[src=x]")).to_have_count(0)


@pytest.mark.parametrize("scripts", [True, False])
def test_a_browsers_last_vote_is_counted_with_and_without_scripts(new_page, served, scripts):
    course = untouched_course(served)
    page = new_page(java_script_enabled=scripts)
    for answer in ("No", "Yes", "No"):
        page.goto(f"/read/{course.book('en')}/5.1?lang=de&ui=en")
        page.get_by_role("button", name=answer, exact=True).click()
        expect(page.locator("#vote")).to_contain_text("Thank you")
    tallies = "SELECT target_section_id, helpful, unhelpful FROM vote_tallies WHERE collection_id = %s"
    assert served.sql(tallies, course.id) == [("6.1", 0, 1)]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_pages_are_accessible(new_page, shelf, assert_accessible, scheme):
    page = new_page(color_scheme=scheme, **DESKTOP)
    addresses = ["/", "/read/demo-de/2.5?lang=en&weaker=1", "/read/demo-en/5.1?lang=fr"]
    if scheme == "light":
        addresses += ["/read/demo-en", "/read/absent", shelf.sign(scope="reader", lang="de")]
    for address in addresses:
        page.goto(address)
        assert_accessible(page)
