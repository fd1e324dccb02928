from playwright.sync_api import expect


def test_a_student_searches_in_german_and_browses_to_the_concept(page, assert_accessible):
    page.goto("/search?collection=demo&ui=en")
    page.get_by_role("searchbox").fill("konfidenzintervall")
    page.get_by_label("Results in").select_option("en")
    page.get_by_role("button", name="Search").click()
    expect(page.locator(".search-translations")).to_contain_text("confidence interval")
    first = page.locator(".search-result").first
    expect(first.get_by_role("link")).to_contain_text("onfidence interval")
    expect(first.locator("mark").first).to_be_visible()
    assert_accessible(page)

    page.get_by_role("complementary").get_by_role("link", name="Konfidenzintervall", exact=True).click()
    expect(page.locator(".search-terms")).to_contain_text("intervalle de confiance")
    assert_accessible(page)
    page.locator(".search-result a[href*='demo-de']").first.click()
    assert "/read/demo-de/5.3" in page.url


def test_ticked_concepts_are_searched_with_and_and_then_with_or(page, assert_accessible):
    page.goto("/concepts?collection=demo&ui=en&q=media")
    assert_accessible(page)
    page.get_by_label("Add median to the search").check()
    page.get_by_role("button", name="Search for the ticked concepts").click()
    expect(page.locator(".search-result mark").first).to_contain_text("dian", ignore_case=True)
    page.goto(f"{page.url}&concept=bootstrap&in=de")
    expect(page.get_by_role("heading", name="Nothing found")).to_be_visible()
    page.get_by_label("Any of them").check()
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".search-result").first).to_contain_text("Median")
    assert_accessible(page)


def test_a_query_stays_text(page):
    page.goto('/search?collection=demo&q="><img src=x>Median')
    expect(page.get_by_role("searchbox")).to_have_value('"><img src=x>Median')
    expect(page.locator("main img")).to_have_count(0)
