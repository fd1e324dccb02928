import pytest

from tests.harness import Api, eventually
from tests.private_shelf import SECRET, private_shelf


@pytest.fixture
def shelf(served):
    return private_shelf(served)


def addresses(shelf):
    return [
        f"/read/{shelf.book('en')}",
        shelf.page("en", "1"),
        shelf.page("en", "1", "embed"),
        shelf.page("en", "1.1") + "/images/shown.svg",
        shelf.page("de", "1") + "/pages/1",
    ]


def test_a_private_collection_looks_like_one_that_does_not_exist(shelf, public):
    assert shelf.id not in public.get("/").text
    for address in addresses(shelf):
        private, absent = public.get(address), public.get(address.replace(shelf.id, "absent"))
        assert (private.status_code, private.text) == (404, absent.text)


def test_a_reader_token_opens_its_collection_and_no_other(shelf, api, public):
    token = shelf.token(scope="reader")
    demo = api.post("/v1/signed-urls", json={"book": "demo-en", "scope": "reader"}).json()["url"].partition("=")[2]
    for address in addresses(shelf):
        assert public.get(address, params={"token": token}).status_code == 200
        assert public.get(address, params={"token": demo}).status_code == 404


def test_a_token_from_the_admin_key_shows_only_what_students_see(shelf, public):
    token = {"token": shelf.token(scope="reader")}
    assert SECRET not in public.get(shelf.page("en", "1"), params=token).text
    assert public.get(shelf.page("en", "1.2"), params=token).status_code == 404
    assert public.get("/desk", params=token).headers["location"] == "/desk/sign-in?back=%2Fdesk"
    assert public.get("/v1/admin/keys", headers={"Authorization": f"Bearer {token['token']}"}).status_code == 401


def test_a_panel_token_opens_one_section_and_its_links(shelf, public):
    token = shelf.token()

    def get(address, **query):
        return public.get(address, params={"token": token, **query})

    panel = shelf.page("en", "1", "embed")
    assert "shown.svg" in get(panel, lang="fr", book=shelf.book("fr"), match="1").text
    assert get(shelf.page("fr", "1") + "/images/shown.svg").status_code == 200
    assert get(shelf.page("de", "1.1") + "/pages/1").status_code == 200
    assert "canapé" not in get(panel, lang="fr", book=shelf.book("fr"), match="cats").text
    closed = [
        "/",
        shelf.page("en", "1"),
        shelf.page("fr", "1"),
        shelf.page("en", "3", "embed"),
        shelf.page("en", "absent", "embed"),
        shelf.page("fr", "cats") + "/images/cat.svg",
        shelf.page("fr", "1.1") + "/images/hidden.svg",
    ]
    assert [get(address).status_code for address in closed] == [403] * len(closed)


def test_a_token_expires(shelf, public):
    address = shelf.sign(expires_in=1, lang="de")
    assert "abgelaufen" in eventually(lambda: (page := public.get(address)).status_code == 403 and page.text, 10)


def test_a_token_dies_with_its_key(shelf, api, public):
    key = api.post("/v1/admin/keys", json={"role": "reader", "collections": [shelf.id]}).json()
    address = shelf.sign(api=Api(api.url, key["key"]))
    assert public.get(address).status_code == 200
    api.delete(f"/v1/admin/keys/{key['id']}")
    assert public.get(address).status_code == 403


def test_a_token_cannot_be_widened(shelf, public):
    claims, signature = shelf.token(scope="reader").rpartition(".")[0], shelf.token().rpartition(".")[2]
    assert public.get(shelf.page("en", "1"), params={"token": f"{claims}.{signature}"}).status_code == 403


def test_a_token_stays_out_of_logs_referrers_and_cookies(served, shelf, public):
    token = shelf.token(scope="reader")
    for address in [*addresses(shelf), shelf.page("en", "absent")]:
        response = public.get(address, params={"token": token, "lang": "fr"})
        assert response.headers["referrer-policy"] == "no-referrer"
        assert token not in response.headers.get("set-cookie", "")
    assert "/embed/{book}/{section}" in served.log
    assert token.rpartition(".")[2] not in served.log


def test_only_a_key_that_may_read_a_section_gets_its_url(shelf, api, public):
    wanted = {"book": shelf.book("en"), "section": "1"}
    assert public.post("/v1/signed-urls", json=wanted).status_code == 401
    assert api.as_role("reader", "demo").post("/v1/signed-urls", json=wanted).status_code == 404
    assert api.post("/v1/signed-urls", json=wanted | {"section": "1.2"}).status_code == 404
    assert "Give `section`" in api.post("/v1/signed-urls", json={"book": "demo-en"}).json()["detail"]


def test_a_panel_takes_votes_for_its_own_section_only(served, shelf, public):
    link = {"token": shelf.token(), "book": shelf.book("ar"), "match": "1"}

    def vote(section):
        form, origin = {"helpful": "true", "page": "embed"}, {"Origin": "null"}
        return public.post(shelf.page("en", section) + "/vote", params=link, data=form, headers=origin)

    assert vote("1").headers["location"].startswith(shelf.page("en", "1", "embed"))
    assert vote("1.1").status_code == 403
    tallies = "SELECT section_id, helpful FROM vote_tallies WHERE target_book_id = %s"
    assert served.sql(tallies, shelf.book("ar")) == [("1", 1)]
