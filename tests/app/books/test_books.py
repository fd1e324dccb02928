import pytest

from tests.samples import sample


def test_a_book_has_its_contents_and_a_section_its_text(public):
    book = public.read("/v1/books/demo-en")
    section = public.read("/v1/books/demo-en/sections/5.1")

    assert (book["language"], book["status"], book["collection"]) == ("en", "ready", "demo")
    assert book["sections"][4]["sections"][0]["title"] == section["title"] == "Hypothesis testing"
    assert section["path"] == [book["sections"][4]["title"]]
    assert "null hypothesis" in section["text"]
    assert "<math" in section["html"]


def test_lists_come_in_pages(public):
    first = public.read("/v1/books", collection="demo", limit=2)
    second = public.read("/v1/books", collection="demo", limit=2, after=first["next"])

    assert [book["id"] for book in first["items"] + second["items"]] == ["demo-de", "demo-en", "demo-fr"]
    assert second["next"] is None


def test_a_collection_is_private_unless_marked_public(api, public):
    collection = api.new_collection()
    assert public.get(f"/v1/collections/{collection}").status_code == 404

    api.put(f"/v1/admin/collections/{collection}", json={"title": "Open", "public": True})

    assert public.read(f"/v1/collections/{collection}")["title"] == "Open"


def test_an_uploads_title_and_language_override_the_files(api):
    collection = api.new_collection()
    book = sample("de", slice(1)) | {"language": "", "title": "Old"}

    job = api.succeeded(api.send_book(collection, collection, book, title="Neu", language="de_AT", draft=""))

    assert (job["result"]["title"], job["result"]["language"]) == ("Neu", "de")


@pytest.mark.parametrize(
    ("book_id", "collection", "fields", "status", "cause"),
    [
        ("fine", "nowhere", {}, 404, "PUT /v1/admin/collections"),
        ("a b", "demo", {}, 422, "An id starts with"),
        ("fine", "demo", {"language": "12"}, 422, "not a language"),
        ("fine", "demo", {"title": "a\x00b"}, 422, "title"),
    ],
)
def test_a_wrong_upload_is_refused_at_once(api, book_id, collection, fields, status, cause):
    response = api.send_book(collection, book_id, sample("en", slice(1)), **fields)

    assert response.status_code == status
    assert cause in response.json()["detail"]
    assert api.get(f"/v1/books/{book_id}").status_code == 404


def test_an_oversized_body_is_refused_with_a_problem(api):
    response = api.put("/v1/admin/collections/big", json={"title": "x" * 2_000_000})

    assert (response.status_code, response.headers["content-type"]) == (413, "application/problem+json")


def test_the_glossary_can_be_downloaded_and_uploaded_again(api):
    exported = api.get("/v1/admin/collections/demo/glossary?format=csv")
    collection = api.new_collection()

    job = api.succeeded(api.send_glossary(collection, ("glossary.csv", exported.content)))

    assert job["result"]["concepts"] >= 400
    assert job["result"]["concepts_per_language"] == api.read("/v1/collections/demo")["glossary"]
    assert api.read(f"/v1/collections/{collection}")["glossary"] == job["result"]["concepts_per_language"]
