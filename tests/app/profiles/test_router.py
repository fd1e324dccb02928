import pytest

from crossbook.profiles.dictionary import PARTNERS
from tests.courses import Course, course_book, untouched_course
from tests.harness import DEMO
from tests.wordings import partly_translated, when_ready


def profile(api, book, section, lang="de", **parameters):
    return when_ready(api, f"/v1/books/{book}/sections/{section}/profile", lang=lang, **parameters)


def vocabulary(*arguments, **parameters):
    return {entry["term"].lower(): entry["translation"] for entry in profile(*arguments, **parameters)["vocabulary"]}


def mapped(api, collection, **parameters):
    """The labels, and the sections as (book, id)."""
    address = f"/v1/collections/{collection}/map"
    topics = when_ready(api, address, **parameters)["topics"]
    pages = [api.read(f"{address}/{topic['id']}", preview=parameters.get("preview", False)) for topic in topics]
    assert [len(page["items"]) for page in pages] == [sum(topic["sections"].values()) for topic in topics]
    labels = " ".join(label.lower() for topic in topics for label in topic["labels"])
    return labels, {(item["book"], item["section"]) for page in pages for item in page["items"]}


@pytest.fixture
def course(served):
    course = untouched_course(served)
    when_ready(course.api, f"/v1/collections/{course.id}/map")
    return course


def test_a_profile_gives_keywords_concepts_and_vocabulary_in_the_students_language(public):
    answer = profile(public, "demo-en", "5.1", "de-AT")
    assert "null hypothesis" in [keyword["term"] for keyword in answer["keywords"][:3]]
    concept = {"id": "null hypothesis", "term": "null hypothesis", "translation": "Nullhypothese", "implied": False}
    assert concept in answer["concepts"]
    assert vocabulary(public, "demo-en", "5.1", "fr")["null hypothesis"] == "hypothèse nulle"


@pytest.mark.parametrize("lang", ["en", "sw"])
def test_with_nothing_to_translate_into_there_are_still_keywords(public, lang):
    answer = profile(public, "demo-en", "5.1", lang)
    assert answer["keywords"]
    assert answer["vocabulary"] == []


def test_without_a_glossary_the_vocabulary_is_learnt_from_the_books(course):
    answer = profile(course.api, course.book("en"), "5.1")
    assert answer["concepts"] == []
    entry = {"term": "null hypothesis", "translation": "Nullhypothese", "concept": None, "definition": None}
    assert entry in answer["vocabulary"]


def test_the_vocabulary_has_the_names_that_the_books_use_whatever_the_glossary_prefers(api, tmp_path):
    collection, glossary = api.new_collection(), tmp_path / "glossary.csv"
    glossary.write_text("id,en,de\na,null hypothesis,Leerannahme\nb,null hypothesis,Nullhypothese\n")
    api.succeeded(api.send_glossary(collection, glossary))
    api.add_books(collection, en=course_book("en"), de=course_book("de"))
    listed = profile(api, f"{collection}-en", "5.1")["vocabulary"]
    found = {entry["term"]: (entry["translation"], entry["concept"]) for entry in listed}
    assert found["null hypothesis"] == ("Nullhypothese", "b")


def test_a_hidden_section_lends_no_words_to_its_chapter_or_the_map(course):
    book = course.book("en")

    def keywords(**parameters):
        return " ".join(word["term"].lower() for word in profile(course.api, book, "4", **parameters)["keywords"])

    assert "bootstrap" in keywords()
    course.hide("en", "4.4")
    assert "bootstrap" not in keywords()
    assert "bootstrap" in keywords(preview=True)
    assert course.api.as_role(None).get(f"/v1/books/{book}/sections/4.4/profile?lang=de").status_code == 404
    labels, sections = mapped(course.api, course.id, lang="en")
    assert "bootstrap" not in labels
    assert mapped(course.api, course.id, preview=True)[1] - sections == {(book, "4.4")}


@pytest.mark.parametrize("withhold", [Course.make_draft, lambda course, language: course.hide(language, "6")])
def test_what_students_may_not_read_gives_no_translations_and_no_labels(course, withhold):
    assert "p-wert" in mapped(course.api, course.id, lang="de")[0]
    withhold(course, "de")
    public = course.api.as_role(None)
    assert "null hypothesis" not in vocabulary(public, course.book("en"), "5.1", preview=True)
    assert "null hypothesis" in vocabulary(course.api, course.book("en"), "5.1", preview=True)
    labels, sections = mapped(public, course.id, lang="de", preview=True)
    assert "p-wert" not in labels
    assert (course.book("de"), "6.1") not in sections


def test_a_private_collection_has_no_map_for_strangers(api, public):
    collection = api.new_collection()
    assert api.read(f"/v1/collections/{collection}/map") == {"status": "ready", "topics": []}
    for path in (f"/v1/collections/{collection}/map", f"/v1/collections/{collection}/map/1", f"/map/{collection}"):
        assert public.get(path).status_code == 404


def test_a_topics_sections_are_paged_and_filtered_by_language(public):
    when_ready(public, "/v1/collections/demo/map")
    german = public.read("/v1/collections/demo/map/1", lang="de")["items"]
    first = public.read("/v1/collections/demo/map/1", lang="de", limit=1)
    assert first["items"] + public.read("/v1/collections/demo/map/1", lang="de", after=first["next"])["items"] == german
    assert {item["language"] for item in german} == {"de"}
    assert public.get("/v1/collections/demo/map/99").status_code == 404


def test_profiles_follow_a_collection_as_it_grows_and_shrinks(api, served):
    collection = api.new_collection()
    english, german = f"{collection}-en", f"{collection}-de"
    stored = "SELECT p.xmin::text FROM section_profiles p JOIN books b USING (analysis_id) WHERE b.id = %s"
    api.add_books(collection, en=partly_translated("en"))
    assert vocabulary(api, english, "b0") == {}
    before = served.sql(stored, english)

    api.add_books(collection, de=partly_translated("de"))
    assert vocabulary(api, english, "b0")["dough"] == "Teig"
    assert served.sql(stored, english) == before
    [link, *_] = api.links(english, "b1", "de")["links"]
    assert (link["section"], link["translation"]) == ("b1", True)
    assert {book for book, _ in mapped(api, collection)[1]} == {english, german}

    assert api.delete(f"/v1/admin/books/{german}").is_success
    assert vocabulary(api, english, "b0") == {}
    assert {book for book, _ in mapped(api, collection)[1]} == {english}


def test_a_book_that_is_no_longer_a_draft_lends_its_translations(api):
    collection = api.new_collection()
    api.add_books(collection, en=partly_translated("en"))
    german = [f"{collection}-de{number}" for number in range(PARTNERS + 1)]
    for response in [api.send_book(collection, book, partly_translated("de"), draft=True) for book in german]:
        api.succeeded(response)
    when_ready(api, f"/v1/admin/collections/{collection}/health")
    assert vocabulary(api, f"{collection}-en", "b0") == {}
    for book in german:
        api.patch(f"/v1/admin/books/{book}", json={"draft": False}).raise_for_status()
        assert vocabulary(api, f"{collection}-en", "b0")["dough"] == "Teig"
        api.patch(f"/v1/admin/books/{book}", json={"draft": True}).raise_for_status()


def test_links_between_independent_books_are_no_translations(public):
    assert {link["translation"] for link in public.links("demo-en", "5.1", "de", all=True)["links"]} == {False}


def test_the_thesis_method_has_profiles_and_a_map_too(api):
    collection = api.new_collection(method="thesis")
    api.succeeded(api.send_glossary(collection, DEMO / "glossary.csv"))
    api.add_books(collection, en=course_book("en"), de=course_book("de"))
    assert vocabulary(api, f"{collection}-en", "5.1")["null hypothesis"] == "Nullhypothese"
    assert (f"{collection}-de", "6.1") in mapped(api, collection)[1]
    health = when_ready(api, f"/v1/admin/collections/{collection}/health")
    assert [[warning["kind"] for warning in book["warnings"]] for book in health["books"]] == [["not_checked"]] * 2
