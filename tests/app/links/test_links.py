import pytest

from app.links.schemas import SectionLinks
from tests.samples import sample

QUERY = "/v1/books/demo-en/sections/5.1/links"


def test_a_section_links_to_the_one_that_explains_the_same_thing(public):
    answer = public.links("demo-en", "5.1", "de")

    assert SectionLinks.model_validate(answer).model_dump(mode="json") == answer
    assert (answer["status"], answer["language"]) == ("linked", "de")
    assert answer["section"] == {"book": "demo-en", "id": "5.1", "title": "Hypothesis testing"}
    first = answer["links"][0]
    assert (first["book"], first["section"], first["path"], first["weak"]) == ("demo-de", "6.1", ["Testen"], False)
    assert first["excerpt"].startswith("Ein Hypothesentest")
    assert {"source": "null hypothesis", "target": "Nullhypothese"} in first["shared_terms"]


@pytest.mark.parametrize("tag", ["DE", "de-AT", "de_DE", "de_du"])
def test_every_way_of_naming_german_gives_the_same_answer(public, tag):
    assert public.links("demo-en", "5.1", tag) == public.links("demo-en", "5.1", "de")


def test_the_plain_ranking_has_ten_links_a_book_best_first(public):
    links = public.links("demo-en", "5.1", "de", all=True, limit=50)["links"]

    assert len({link["section"] for link in links}) == 10
    assert [link["confidence"] for link in links] == sorted((link["confidence"] for link in links), reverse=True)
    assert links[-1]["weak"]
    assert public.links("demo-en", "5.1", "de", all=True)["links"] == links[:5]


def test_by_default_no_link_is_weak_or_overlaps_a_better_one(public):
    for answer in public.read("/v1/books/demo-en/links", lang="fr")["items"]:
        ids = [link["section"] for link in answer["links"]]
        assert not any(link["weak"] for link in answer["links"])
        assert not any(inner.startswith(f"{outer}.") for inner in ids for outer in ids)
        assert answer["status"] == ("linked" if ids else "no_match")


def test_a_topic_that_no_book_covers_has_no_match(public):
    answer = public.links("demo-de", "2.5", "en")

    assert (answer["status"], answer["links"]) == ("no_match", [])


@pytest.mark.parametrize("parameters", [{"lang": "es"}, {"lang": "en"}, {"lang": "de", "book": "demo-fr"}])
def test_a_language_without_another_book_says_so(public, parameters):
    assert public.read(QUERY, **parameters)["status"] == "no_books"


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/v1/books/nothing/sections/1/links?lang=de", 404, "no book nothing"),
        ("/v1/books/demo-en/sections/99/links?lang=de", 404, "no section 99"),
        (f"{QUERY}?lang=de&book=nothing", 404, "no book nothing"),
        (QUERY, 422, "lang: Field required"),
        (f"{QUERY}?lang=12", 422, "not a language"),
        (f"{QUERY}?lang=de&limit=0", 422, "limit"),
    ],
)
def test_a_wrong_query_gets_a_problem_that_names_the_cause(public, path, status, cause):
    response = public.get(path)

    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
    assert response.json()["status"] == status
    assert cause in response.json()["detail"]


def test_a_whole_book_comes_in_pages_that_agree_with_the_single_query(public):
    items, parameters = [], {}
    while True:
        page = public.read("/v1/books/demo-en/links", lang="de", page_size=7, **parameters)
        items += page["items"]
        if not page["next"]:
            break
        parameters = {"after": page["next"]}

    assert len(items) == public.read("/v1/books/demo-en")["section_count"]
    assert items == [public.links("demo-en", item["section"]["id"], "de") for item in items]


def test_an_unchanged_answer_is_not_sent_again(public):
    tag = public.get(f"{QUERY}?lang=de").headers["etag"]

    assert public.get(f"{QUERY}?lang=de", headers={"If-None-Match": f"W/{tag}"}).status_code == 304
    assert public.get(f"{QUERY}?lang=fr", headers={"If-None-Match": tag}).status_code == 200


def test_links_into_many_books_are_the_best_of_each_books_ranking(api):
    collection = api.new_collection()
    parts = {f"de{start}": sample("de", slice(start, start + 3)) for start in range(5)}
    api.add_books(collection, en=sample("en", slice(3, 5)), **parts)
    source = f"{collection}-en"

    for plain in (True, False):
        each = [
            link
            for name in parts
            for link in api.links(source, "5.1", "de", book=f"{collection}-{name}", all=plain)["links"]
        ]
        best = sorted((link["confidence"] for link in each), reverse=True)[:2]
        assert [link["confidence"] for link in api.links(source, "5.1", "de", all=plain, limit=2)["links"]] == best


def test_a_platforms_own_section_ids_work_and_the_books_own_language_too(api):
    collection, book = api.new_collection(), sample("en", slice(3, 5))
    book["sections"][1]["sections"][0]["id"] = "block-v1:org+c+run+type@html+block@9f ü?"
    api.add_books(collection, ours=book, theirs=sample("en", slice(2, 6)))

    answer = api.links(f"{collection}-ours", "block-v1:org+c+run+type@html+block@9f%20%C3%BC%3F", "en")

    assert (answer["links"][0]["book"], answer["links"][0]["section"]) == (f"{collection}-theirs", "5.1")
