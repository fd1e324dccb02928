from app.links.answers import AnswerCache
from tests.samples import sample


def test_an_answer_holds_only_for_its_catalog_and_while_there_is_room():
    cache, old, new = AnswerCache(most_bytes=1000), object(), object()
    cache.keep(old, "a", b"old")
    assert (cache.get(old, "a"), cache.get(new, "a")) == (b"old", None)

    cache.keep(new, "b", b"." * 1000)
    assert cache.get(new, "a") is None
    cache.keep(new, "c", b"new")
    assert (cache.get(new, "b"), cache.get(new, "c")) == (None, b"new")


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
