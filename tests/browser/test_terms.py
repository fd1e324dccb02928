import re

import pytest
from playwright.sync_api import expect

from tests.harness import eventually

TARGET = re.compile("/read/demo-de/4.4")


@pytest.fixture
def open_section(new_page, public):
    eventually(lambda: public.read("/v1/books/demo-en/sections/4.2/terms", lang="de")["terms"])

    def open_with(**options):
        page = new_page(**options)
        page.goto("/read/demo-en/4.2?lang=de")
        term = page.locator("a.term", has_text="normally distributed")
        return page, term, page.locator(f"#{term.get_attribute('aria-describedby')}")

    return open_with


def test_hovering_shows_the_translation_and_the_pointer_can_reach_its_link(open_section, assert_accessible):
    page, term, card = open_section()
    expect(card).to_be_hidden()
    term.hover()
    expect(card.locator("b")).to_have_text("Normalverteilung")
    expect(card.locator("b")).to_have_attribute("lang", "de")
    assert_accessible(page)
    page.locator("#source h1").hover()
    expect(card).to_be_hidden()
    term.hover()
    card.locator("a").click()
    expect(page).to_have_url(TARGET)


def test_the_keyboard_shows_dismisses_and_follows_a_term(open_section):
    page, term, card = open_section()
    expect(term).to_have_accessible_description(re.compile("Normalverteilung"))
    term.focus()
    expect(card).to_be_visible()
    page.keyboard.press("Escape")
    expect(card).to_be_hidden()
    page.keyboard.press("Enter")
    expect(page).to_have_url(TARGET)


def test_on_a_phone_the_first_tap_shows_the_card_within_the_screen(open_section):
    page, term, card = open_section(viewport={"width": 320, "height": 640}, has_touch=True, is_mobile=True)
    term.tap()
    expect(card).to_be_in_viewport(ratio=1)
    page.locator("#source h1").tap()
    expect(card).to_be_hidden()
    term.tap()
    card.locator("a").tap()
    expect(page).to_have_url(TARGET)
