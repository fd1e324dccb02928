from app.links.answers import AnswerCache, question_of
from app.links.schemas import LinksQuery
from tests.harness import Api, Process
from tests.samples import sample


def test_an_answer_holds_only_for_its_catalog_and_while_there_is_room():
    cache, old, new = AnswerCache(most_bytes=1000), object(), object()
    assert cache.get(old, "a") is None
    cache.keep(old, "a", b"old")
    assert (cache.get(old, "a"), cache.get(new, "a")) == (b"old", None)

    cache.keep(new, "b", b"." * 1000)
    cache.keep(new, "c", b"new")
    assert (cache.get(new, "b"), cache.get(new, "c")) == (None, b"new")


def test_a_slow_answer_from_an_earlier_catalog_neither_is_kept_nor_empties_the_cache():
    cache, old, new = AnswerCache(), object(), object()
    cache.get(old, "slow")
    cache.get(new, "quick")
    cache.keep(new, "quick", b"new")
    cache.keep(old, "slow", b"old")

    assert (cache.get(new, "quick"), cache.get(new, "slow")) == (b"new", None)


def test_a_field_that_the_query_gains_is_part_of_the_question():
    class Later(LinksQuery):
        depth: int = 0

    asked = [Later(lang="de"), Later(depth=0, limit=5, lang="de-AT"), Later(lang="de", depth=1)]
    plain, spelt_out, deeper = (question_of("book", 1, query) for query in asked)

    assert plain == spelt_out != deeper


def test_every_change_reaches_the_answers_that_another_replica_has_kept(api, served, tmp_path):
    collection = api.new_collection(public=True)
    api.add_books(collection, en=sample("en", slice(4, 5)), de=sample("de", slice(5, 6)))
    source, target = f"{collection}-en", f"{collection}-de"
    key = api.post("/v1/admin/keys", json={"role": "reader", "collections": [collection]}).json()
    with Process(tmp_path, "api", "--port", 0, database_url=served.database_url) as replica:
        url = replica.wait_for(r"Crossbook is at (\S+)/ ")[1]

        def seen(key=key["key"]):
            address = f"/v1/books/{source}/sections/5.1/links?lang=de&all=true"
            found, kept = Api(url, key).get(address), Api(url, key).get(address)
            assert found.text == kept.text
            return [link["section"] for link in kept.json()["links"]] if kept.is_success else kept.status_code

        before = seen()
        leaf = next(section for section in before if "." in section)
        api.put(f"/v1/admin/books/{target}/sections/{leaf}/hidden")
        assert leaf not in seen()
        api.delete(f"/v1/admin/books/{target}/sections/{leaf}/hidden")
        link = {"book": source, "section": "5.1", "target": target, "target_section": before[-1]}
        pin = api.post("/v1/admin/corrections", json={"kind": "pin", **link}).json()
        assert seen()[0] == before[-1]
        api.delete(f"/v1/admin/corrections/{pin['id']}")
        assert seen() == before
        api.patch(f"/v1/admin/books/{target}", json={"draft": True})
        assert seen() == seen(api.key) == []
        api.patch(f"/v1/admin/books/{target}", json={"draft": False})
        api.put(f"/v1/admin/books/{source}/sections/5.1/hidden")
        assert (seen(api.key), seen()) == (before, 404)
        api.delete(f"/v1/admin/books/{source}/sections/5.1/hidden")
        api.put(f"/v1/admin/collections/{collection}", json={"public": False})
        assert (seen(), seen(None)) == (before, 404)
        api.delete(f"/v1/admin/keys/{key['id']}")
        assert seen() == 401


def test_a_kept_answer_serves_no_other_question_and_no_other_caller(api, public):
    collection = api.new_collection()
    api.add_books(collection, en=sample("en", slice(4, 5)), de=sample("de", slice(5, 6)))
    reader, book = api.as_role("reader", collection), f"{collection}-en"
    address = f"/v1/books/{book}/sections/5.1/links"
    best = api.links(book, "5.1", "de")["links"][0]["section"]
    assert api.put(f"/v1/admin/books/{collection}-de/sections/{best}/hidden").status_code == 204

    def sections(caller, **parameters):
        return [link["section"] for link in caller.read(address, lang="de", **parameters)["links"]]

    assert best in sections(api, all=True, preview=True)
    assert best not in sections(api, all=True) + sections(reader, all=True, preview=True) + sections(reader)
    assert [len(sections(reader, all=True, limit=limit)) for limit in (1, 2, 1)] == [1, 2, 1]
    assert len(sections(reader, all=True)) > len(sections(reader))
    assert public.get(address, params={"lang": "de"}).status_code == 404
