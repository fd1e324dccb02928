import re

import pytest

from tests.conftest import PLATFORM_ORIGIN
from tests.harness import ADMIN_KEY
from tests.private_shelf import private_shelf


def sign_in(client, key=ADMIN_KEY, **headers):
    return client.post("/desk/sign-in", data={"key": key}, headers=headers)


@pytest.mark.parametrize("path", ["/", "/read/demo-en/5.1", "/embed/demo-en/5.1", "/read/nothing"])
def test_pages_allow_no_inline_code_and_only_configured_framers(public, path):
    policy = public.get(path).headers["content-security-policy"]
    assert policy.startswith("default-src 'none';")
    assert "unsafe" not in policy
    assert policy.endswith(f"frame-ancestors {PLATFORM_ORIGIN}")


def test_no_site_may_frame_the_desk(public):
    sign_in(public)
    assert public.get("/desk").headers["content-security-policy"].endswith("frame-ancestors 'none'")


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": PLATFORM_ORIGIN},
        {"Origin": "null"},
    ],
)
def test_a_post_from_another_site_is_refused(public, headers):
    assert sign_in(public, **headers).status_code == 403
    assert not public.cookies


def test_a_post_over_plain_http_is_told_by_its_origin(public):
    assert sign_in(public, Origin=public.url).status_code == 303


def test_a_session_holds_no_key_and_ends_when_its_key_is_revoked(served, api, public):
    shelf = private_shelf(served)
    key = api.post("/v1/admin/keys", json={"role": "teacher", "collections": [shelf.id]}).json()
    cookie = sign_in(public, key["key"]).headers["set-cookie"]
    assert key["key"] not in cookie
    assert "HttpOnly" in cookie
    assert public.get(shelf.page("en", "1")).status_code == 200
    api.delete(f"/v1/admin/keys/{key['id']}")
    assert public.get(shelf.page("en", "1")).status_code == 404


def test_a_session_cannot_be_passed_off_as_the_admins_or_made_from_a_token(served, api, public):
    shelf = private_shelf(served)
    sign_in(public, api.as_role("teacher", "demo").key)
    promoted = "0." + public.cookies["crossbook_session"].partition(".")[2]
    for forged in (promoted, shelf.token(scope="reader")):
        response = api.as_role(None).get(shelf.page("en", "1"), headers={"Cookie": f"crossbook_session={forged}"})
        assert response.status_code == 404


@pytest.mark.parametrize(
    ("query", "accepted", "interface"),
    [
        ("", "es, fr-CH;q=0.8, en;q=0.5", "fr"),
        ("lang=de_AT", "fr", "de"),
        ("lang=ar", "fr", "fr"),
        ("lang=de&ui=en", "fr", "en"),
        ("lang=%00&ui=klingon", "*", "en"),
    ],
)
def test_the_interface_follows_the_students_choice_and_then_the_browser(public, query, accepted, interface):
    assert f'<html lang="{interface}">' in public.get(f"/?{query}", headers={"Accept-Language": accepted}).text


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/read/demo-en/%00", 404),
        ("/read/demo-en/5.1?weaker=perhaps", 422),
        ("/read/demo-en/5.1?lang=de&book=%00&match=%ff", 200),
        ("/read/demo-en/5.1?token=0.%ff%00", 403),
        ("/read/demo-en/5.1/images/%00", 404),
        ("/read/demo-en/5.1/pages/99999999999999999999", 404),
    ],
)
def test_odd_addresses_get_a_page(public, path, status):
    response = public.get(path)
    assert (response.status_code, response.headers["content-type"]) == (status, "text/html; charset=utf-8")


@pytest.mark.parametrize(("path", "status"), [("/nowhere", 404), ("/read/a/b/c", 404), ("/desk/sign-out", 405)])
def test_an_address_without_a_route_is_a_page_for_browsers_only(public, path, status):
    page = public.get(path, headers={"Accept": "text/html,*/*", "Accept-Language": "de"})
    assert page.status_code == status
    assert "Diese Seite gibt es hier nicht" in page.text
    assert page.headers["content-security-policy"].startswith("default-src 'none';")
    assert public.get(path).json()["status"] == status
    assert public.get(f"/v1{path}", headers={"Accept": "text/html"}).json()["status"] == 404


def test_too_large_a_form_gets_a_page_that_names_the_limit(public):
    page = sign_in(public, "k" * 1_100_000, Accept="text/html")
    assert (page.status_code, page.headers["content-type"]) == (413, "text/html; charset=utf-8")
    assert "1 MB" in page.text


def test_a_stylesheet_is_cached_for_good_only_under_its_current_version(public):
    address = re.search(r'href="(/static/pages/site.css[^"]+)"', public.get("/").text)[1]
    assert "immutable" in public.get(address).headers["cache-control"]
    assert public.get("/static/pages/site.css?v=other").headers["cache-control"] == "no-cache"
    assert public.get("/static/pages/..%2Fvisitor.py").status_code == 404
