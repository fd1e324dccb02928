from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy.orm import sessionmaker

from app.db.connection import Database
from tests.harness import DEMO, eventually
from tests.samples import renamed, sample
from tests.stored import all_stored
from worker.sweeping import sweep

GLOSSARY = DEMO / "glossary.csv"
TESTING = slice(3, 6)


@pytest.fixture
def collection(api):
    collection = api.new_collection()
    api.add_books(collection, en=sample("en", TESTING), de=sample("de", TESTING))
    return collection


def stored(served, collection):
    """The collection's published analyses, and the version of each pair's row."""
    analyses = dict(served.sql("SELECT id, analysis_id FROM books WHERE collection_id = %s", collection))
    ids = list(analyses.values())
    pairs = served.sql("SELECT older, newer, xmin::text FROM pairs WHERE older = ANY(%s) AND newer = ANY(%s)", ids, ids)
    return analyses, set(pairs)


def test_changing_a_collection_step_by_step_stores_the_same_as_a_fresh_build(api, served, collection):
    edited = sample("de", TESTING)
    edited["sections"][0]["sections"][0]["text"] += " Dazu kommt ein neuer Satz über Stichproben."
    api.add_books(collection, gone=sample("fr", slice(2)))
    api.succeeded(api.send_glossary(collection, GLOSSARY))
    api.add_books(collection, fr=sample("fr", TESTING))
    api.add_books(collection, de=edited)
    api.delete(f"/v1/admin/books/{collection}-gone")

    fresh = api.new_collection()
    api.succeeded(api.send_glossary(fresh, GLOSSARY))
    api.add_books(fresh, fr=sample("fr", TESTING), de=edited, en=sample("en", TESTING))

    expected = all_stored(served, fresh)
    assert len(expected["answers"]) == 6
    assert all_stored(served, collection) == expected


def test_adding_a_book_leaves_the_other_pairs_alone(api, served, collection):
    analyses, pairs = stored(served, collection)

    api.add_books(collection, fr=sample("fr", TESTING))

    now_analyses, now_pairs = stored(served, collection)
    assert analyses.items() < now_analyses.items()
    assert pairs < now_pairs
    assert len(now_pairs) == 3


def test_a_recompute_or_a_repeated_upload_computes_nothing(api, served, collection):
    before = stored(served, collection)

    api.succeeded(api.post("/v1/admin/recompute", json={"collection": collection}))
    api.add_books(collection, en=sample("en", TESTING))

    assert stored(served, collection) == before


def test_concurrent_uploads_end_with_every_pair_linked(api):
    collection = api.new_collection()
    books = {f"{language}{at}": sample(language, slice(at, at + 1)) for language in ("en", "de", "fr") for at in (1, 2)}

    with ThreadPoolExecutor(len(books)) as pool:
        list(pool.map(lambda name: api.add_books(collection, **{name: books[name]}), books))

    links = api.all_links(collection)
    assert len(links) == 30
    assert all(answer["links"] for pair in links.values() for answer in pair)


def test_replacing_a_book_keeps_its_old_links_until_the_new_ones_are_ready(api, served, collection):
    before = api.all_links(collection)

    with served.links_held_back():
        response = api.send_book(collection, f"{collection}-de", renamed(sample("de", TESTING), "neu-"))
        eventually(lambda: api.read(f"/v1/admin/jobs/{response.json()['id']}")["progress"] >= 0.75)
        assert api.all_links(collection) == before
    api.succeeded(response)

    links = api.links(f"{collection}-en", "5.1", "de", all=True)["links"]
    assert [link["section"] for link in links] == [
        "neu-" + link["section"]
        for answer in before["en de"]
        if answer["section"]["id"] == "5.1"
        for link in answer["links"][:5]
    ]
    assert api.get(f"/v1/books/{collection}-de/sections/6.1").status_code == 404


def test_a_new_book_is_pending_in_both_directions_until_it_is_linked(api, served, collection):
    with served.links_held_back():
        response = api.send_book(collection, f"{collection}-fr", sample("fr", TESTING))
        eventually(lambda: api.read(f"/v1/books/{collection}-fr")["language"])
        assert api.links(f"{collection}-en", "5.1", "fr")["status"] == "pending"
        assert api.links(f"{collection}-fr", "4.4", "en")["status"] == "pending"
        assert api.read(f"/v1/books/{collection}-fr/links", lang="en")["status"] == "pending"
        assert api.links(f"{collection}-en", "5.1", "es")["status"] == "no_books"
    api.succeeded(response)

    assert api.links(f"{collection}-en", "5.1", "fr")["status"] == "linked"
    assert api.links(f"{collection}-fr", "4.4", "en")["status"] == "linked"


def test_a_bad_upload_fails_its_own_job_and_leaves_the_previous_edition(api, collection):
    before = api.all_links(collection)

    for book_id in (f"{collection}-de", f"{collection}-new"):
        job = api.finished(api.send_book(collection, book_id, ("broken.json", b'{"sections": [')))
        assert job["status"] == "failed"
        assert "broken.json" in job["error"]

    assert api.all_links(collection) == before
    assert api.get(f"/v1/books/{collection}-new").status_code == 404


def test_an_upload_changes_who_sees_a_book_only_when_it_succeeds(api, collection):
    book_id = f"{collection}-de"

    api.finished(api.send_book(collection, book_id, ("broken.json", b"{"), draft="true"))
    assert not api.read(f"/v1/books/{book_id}")["draft"]

    api.succeeded(api.send_book(collection, book_id, sample("de", slice(2)), draft="true"))
    assert api.read(f"/v1/books/{book_id}")["draft"]


def test_a_method_that_cannot_run_fails_its_job_and_changes_nothing(api, collection):
    before = api.all_links(collection)

    job = api.put(f"/v1/admin/collections/{collection}", json={"method": "thesis"}).json()["job"]
    failed = eventually(lambda: api.read(f"/v1/admin/jobs/{job['id']}")["error"])

    assert "glossary" in failed
    assert api.read(f"/v1/collections/{collection}")["method"] == {"name": "default"}
    assert api.all_links(collection) == before


def test_changing_the_method_links_the_books_again(api, collection):
    api.succeeded(api.send_glossary(collection, GLOSSARY))
    before = api.all_links(collection)

    job = api.put(f"/v1/admin/collections/{collection}", json={"method": "thesis"}).json()["job"]
    eventually(lambda: api.read(f"/v1/admin/jobs/{job['id']}")["finished_at"])

    assert api.read(f"/v1/collections/{collection}")["method"]["name"] == "thesis"
    assert api.all_links(collection) != before


def test_the_job_reports_ids_whose_topic_changed(api, collection):
    book = sample("en", TESTING)
    first, second = book["sections"][1]["sections"][:2]
    first["id"], second["id"] = second["id"], first["id"]

    job = api.succeeded(api.send_book(collection, f"{collection}-en", book))

    assert sorted(job["result"]["changed_ids"]) == ["5.1", "5.2"]
    assert "5.1" in job["warnings"][-1]


def test_a_deleted_book_is_gone_at_once_and_its_rows_are_swept(api, served, collection):
    analysis = stored(served, collection)[0][f"{collection}-de"]

    assert api.delete(f"/v1/admin/books/{collection}-de").status_code == 204
    assert api.links(f"{collection}-en", "5.1", "de", all=True)["status"] == "no_books"

    eventually(lambda: served.sql("SELECT retired_at FROM analyses WHERE id = %s", analysis)[0][0])
    engine = Database(served.database_url).engine()
    sweep(sessionmaker(engine), grace=timedelta(0))
    engine.dispose()
    assert served.sql("SELECT FROM links WHERE %s IN (source, target)", analysis) == []
    assert served.sql("SELECT book_id FROM editions WHERE collection_id = %s", collection) == [(f"{collection}-en",)]
    assert api.read(f"/v1/books/{collection}-en/sections/5.1")["text"]
