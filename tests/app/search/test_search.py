import asyncio
import threading

import pytest
from huggingface_hub import snapshot_download
from starlette.exceptions import HTTPException

from app.search.pool import MOST_AT_ONCE, SearchPool
from crossbook.encoder.conversion import SOURCE_FILES
from crossbook.encoder.model import DEFAULT_MODEL, DEFAULT_REVISION
from tests.crossbook.books.pdf.typesetting import Pdf
from tests.harness import Api, Process, eventually

GLOSSARY = ("terms.csv", b"en,de\nvolcano,Vulkan\nglacier,Gletscher\nobsidian,Obsidian\n")
MEMORY = """<tmx version="1.4"><header/><body><tu>
<tuv xml:lang="en"><seg>fire mountain</seg></tuv><tuv xml:lang="de"><seg>Vulkan</seg></tuv>
</tu></body></tmx>"""
BOOK = {
    "title": "Erdkunde",
    "language": "de",
    "sections": [
        {
            "id": "1",
            "title": "Berge",
            "sections": [
                {"id": "1.1", "title": "Lösungen", "text": "Obsidian entsteht am Vulkan aus Lava. Xanthippe."},
                {"id": "1.2", "title": "Vulkane", "text": "Ein Vulkan speit Lava. Jeder Vulkan hat einen Krater."},
            ],
        },
        {"id": "2", "title": "Gletscher", "text": "Ein Gletscher besteht aus Eis. Der Gletscher fließt langsam."},
    ],
}


def search(client, **parameters):
    return eventually(lambda: not (found := client.read("/v1/search", **parameters))["pending_books"] and found)


def sections(client, **parameters):
    return [result["section"] for result in search(client, **parameters)["results"]]


@pytest.fixture
def collection(api):
    """Private, with one book."""
    collection = api.new_collection()
    api.succeeded(api.send_glossary(collection, GLOSSARY))
    api.add_books(collection, de=BOOK)
    yield collection
    api.delete(f"/v1/admin/collections/{collection}")


def test_a_german_term_finds_the_english_section_and_shows_how(public):
    found = search(public, q="konfidenzintervall", collection="demo", lang="en-GB")
    best = found["results"][0]
    assert (found["status"], found["query"], found["query_language"]) == ("found", "Konfidenzintervall", "de")
    assert (best["book"], best["section"][:3]) == ("demo-en", "4.3") and 0.5 < best["score"] <= 1
    assert "confidence" in [best["excerpt"][start:end].lower() for start, end in best["highlights"]]
    assert [(concept["id"], concept["label"]) for concept in found["concepts"]] == [
        ("confidence interval", "Konfidenzintervall")
    ]
    assert [(one["text"], one["chunks"][0]["origin"]) for one in found["translations"]] == [
        ("confidence interval", "glossary")
    ]


@pytest.mark.parametrize(
    ("lang", "expected"), [([], "de en fr"), ("", "de en fr"), ("de, FR", "de fr"), (["en", "fr"], "en fr")]
)
def test_any_number_of_languages_may_be_wanted(public, lang, expected):
    results = search(public, q="confidence interval", collection="demo", lang=lang)["results"]
    assert {result["language"] for result in results} == set(expected.split())
    assert [result["score"] for result in results] == sorted((result["score"] for result in results), reverse=True)


def test_the_status_tells_why_there_are_no_results(public):
    assert search(public, q="recipe for apple pie", collection="demo")["status"] == "no_match"
    assert search(public, q="median", collection="demo", lang="ja")["status"] == "no_books"


@pytest.mark.parametrize(
    ("parameters", "status", "message"),
    [
        ({"q": " "}, 422, "nothing to search for"),
        ({"q": "a" * 4001}, 422, "4000"),
        ({"q": "mean", "lang": "no such"}, 422, "not a language"),
        ({"q": "mean", "collection": "no\x00such"}, 404, "no collection"),
        ({"collection": "demo", "concept": "no such"}, 404, "no concept"),
    ],
)
def test_a_faulty_query_is_told_its_fault(public, parameters, status, message):
    response = public.get("/v1/search", params=parameters)
    assert response.status_code == status and message in response.json()["detail"]


@pytest.mark.parametrize("typed", ["corelation", "Standartabweichung", "standard deviaton", "standart deviation"])
def test_a_mended_term_has_its_language_and_its_concept(public, typed):
    found = search(public, q=typed, collection="demo")
    assert found["query_language"] == ("de" if typed.istitle() else "en")
    assert [concept["id"] for concept in found["concepts"]] == [
        "correlation" if typed == "corelation" else "standard deviation"
    ]


def test_an_empty_concept_is_ignored(public):
    assert sections(public, q="median", collection="demo", concept="") == sections(
        public, q="median", collection="demo"
    )
    assert "nothing to search for" in public.get("/v1/search?collection=demo&concept=").json()["detail"]


def test_a_few_translated_words_are_not_presented_as_a_translation(public):
    asked = {"q": "median qxzvat", "collection": "demo"}
    [translation] = search(public, **asked, lang="fr", query_lang="en")["translations"]
    assert (translation["text"], translation["chunks"][0]["target"]) == (None, "médiane")
    page = public.get("/search", params=asked | {"in": "fr", "ui": "en"}).text
    assert "Also looked for in French" in page and "Searched in" not in page


@pytest.mark.parametrize("differs", [False, True])
def test_an_api_uses_the_workers_model_under_another_name_and_tells_of_another_model(served, public, tmp_path, differs):
    asked = {"q": "доверительный интервал", "collection": "demo", "lang": "en"}
    expected = search(public, **asked)["results"]
    folder = snapshot_download(DEFAULT_MODEL, revision=DEFAULT_REVISION, allow_patterns=SOURCE_FILES)
    settings = {"model": "none" if differs else folder, "database_url": served.database_url}
    with Process(tmp_path, "api", "--port", 0, **settings) as process:
        other = Api(process.wait_for(r"Crossbook is at (\S+)/ ")[1])
        found = search(other, **asked)
        assert expected and found["results"] == ([] if differs else expected)
        assert found["model_differs"] == ("CROSSBOOK_MODEL" in process.log) == differs
        for page in ("/search?q=median&", "/concept?id=median&"):
            assert ("Only words were matched" in other.get(f"{page}collection=demo&ui=en").text) == differs


def test_concepts_can_be_listed_browsed_and_searched_for(public):
    first = public.read("/v1/collections/demo/concepts", q="INTERVALL", lang="de", limit=1)
    second = public.read("/v1/collections/demo/concepts", q="INTERVALL", lang="de", after=first["next"])
    assert "Konfidenzintervall" in [concept["label"] for concept in first["items"] + second["items"]]
    assert first["items"][0] not in second["items"]
    concept = public.read("/v1/collections/demo/concept", id="confidence interval", lang="fr")
    assert concept["label"] == "intervalle de confiance" and concept["terms"]["de"][0] == "Konfidenzintervall"
    places = [(place["book"], place["section"][:3]) for place in concept["explanations"]]
    assert places[0] == ("demo-fr", "4.3") and {("demo-en", "4.3"), ("demo-de", "5.3")} < set(places)
    assert sections(public, collection="demo", lang="de", concept="confidence interval")[0].startswith("5.3")


def test_a_private_collection_is_searched_only_with_its_key(api, public, collection):
    assert sections(api.as_role("reader", collection), q="glacier")[0] == "2"
    assert collection not in public.get("/v1/search", params={"q": "Gletscher"}).text
    for path in (f"/v1/search?q=a&collection={collection}", f"/v1/collections/{collection}/concepts"):
        assert public.get(path).status_code == 404
    assert public.get(f"/v1/collections/{collection}/concept?id=glacier").status_code == 404


def test_hidden_sections_and_drafts_leave_no_trace_even_for_the_admin(api, collection):
    def seen():
        answers = [search(api, q=q, collection=collection) for q in ("xanthipe", "volcanic glass", "Berge", "volcano")]
        answers += [search(api, concept="obsidian", collection=collection)["results"]]
        answers += [api.read(f"/v1/collections/{collection}/concept", id="obsidian")["explanations"]]
        answers += [api.read(f"/v1/collections/{collection}/concepts", used=True)]
        return str(answers)

    secrets = ("Xanthippe", "Lösungen", "Obsidian", "'1.1'")
    assert [secret for secret in secrets if secret in seen()] == list(secrets)
    assert api.put(f"/v1/admin/books/{collection}-de/sections/1.1/hidden").is_success
    assert [secret for secret in secrets if secret in seen()] == []
    assert sections(api, q="volcano", collection=collection)[0] == "1.2"
    assert api.patch(f"/v1/admin/books/{collection}-de", json={"draft": True}).is_success
    assert search(api, q="volcano", collection=collection)["status"] == "no_books"
    assert f"{collection}-de" not in seen()


def highlighted(result):
    return [result["excerpt"][start:end] for start, end in result["highlights"]]


def test_a_note_of_no_clear_owner_is_found_only_while_all_that_may_own_it_are_visible(api):
    pdf = Pdf()
    for title in ("1 Means", "2 Solutions", "3 Outlook"):
        pdf.heading(title, level=0)
        pdf.prose(sentences=15)
    pdf.put("1Xanthippe found the obsidian in a sample.", 72, pdf.y + 20, size=8)
    collection = api.new_collection()
    api.succeeded(api.send_glossary(collection, GLOSSARY))
    api.add_books(collection, en=("book.pdf", pdf.save()))
    hidden = f"/v1/admin/books/{collection}-en/sections/2/hidden"

    def seen():
        answers = [search(api, q=q, collection=collection) for q in ("xanthipe", "found in a sample", "Stichprobe")]
        answers += [search(api, concept="obsidian", collection=collection)["results"]]
        answers += [api.read(f"/v1/collections/{collection}/concepts", used=True)]
        return [secret for secret in ("Xanthippe", "obsidian") if secret in str(answers)]

    found = search(api, q="xanthipe", collection=collection)
    best = found["results"][0]
    assert (found["query"], best["section"], highlighted(best)) == ("Xanthippe", "3", ["Xanthippe"])
    assert sections(api, concept="obsidian", collection=collection) == ["3"]
    assert api.put(hidden).is_success
    assert "3" in sections(api, q="sample outlook", collection=collection)
    assert seen() == []
    assert api.delete(hidden).is_success
    assert seen() == ["Xanthippe", "obsidian"]


@pytest.mark.parametrize("paragraphs", [21, 150])
def test_a_match_late_in_a_long_section_is_in_its_excerpt(api, paragraphs):
    sentence = "Der Gletscher fließt mit $$v = s / t. $$ langsam zu Tal und weiter ins Meer"
    paragraph = f"{sentence * 26}\n\n"
    text = f"{paragraph * paragraphs}{sentence * 12}. Xanthippe sah den Gletscher. {paragraph * 30}"
    collection = api.new_collection()
    api.add_books(collection, de=BOOK | {"sections": [*BOOK["sections"], {"id": "3", "title": "Eis", "text": text}]})
    best = search(api, q="Xanthippe Gletscher", collection=collection)["results"]
    [late] = [result for result in best if result["section"] == "3"]
    assert set(highlighted(late)) == {"Xanthippe", "Gletscher"}


def test_a_name_that_one_book_has_leads_along_its_links_to_another_language_unless_hidden(api, collection):
    texts = {
        "Volcanoes": "A volcano spews lava. Every volcano has a crater.",
        "Glaciers": "A glacier is made of ice. The glacier flows slowly, as the Qxzvat does.",
    }
    english = [{"id": title, "title": title, "text": text} for title, text in texts.items()]
    api.add_books(collection, en={"title": "Geography", "language": "en", "sections": english})
    assert sections(api, q="Qxzvat", collection=collection, lang="de")[0] == "2"
    assert api.put(f"/v1/admin/books/{collection}-de/sections/2/hidden").is_success
    assert "2" not in sections(api, q="Qxzvat", collection=collection, lang="de")


def test_a_memory_translates_queries_until_it_is_removed(api, collection):
    def origins():
        found = search(api, q="fire mountain", query_lang="en", collection=collection)
        return {(chunk["target"], chunk["origin"]) for one in found["translations"] for chunk in one["chunks"]}

    address, teacher = f"/v1/admin/collections/{collection}/memory", api.as_role("teacher", collection)
    upload = {"file": ("words.tmx", MEMORY.encode())}
    assert api.as_role("reader", collection).put(address, files=upload).status_code == 403
    assert teacher.succeeded(teacher.put(address, files=upload))["result"] == {"units": 1, "languages": ["de", "en"]}
    assert origins() == {("Vulkan", "memory")}
    failed = teacher.finished(teacher.put(address, files={"file": ("other.tmx", b"<html/>")}))
    assert "Export the memory as TMX" in failed["error"] and teacher.read(address)["name"] == "words.tmx"
    assert teacher.delete(address).status_code == 204 and teacher.get(address).status_code == 404
    assert ("Vulkan", "memory") not in origins()


def test_a_new_edition_is_searched_as_soon_as_its_job_has_succeeded(api, collection):
    assert sections(api, q="desert", collection=collection) == []
    desert = {"id": "3", "title": "Wüsten", "text": "In der Wüste fällt kaum Regen."}
    api.add_books(collection, de=BOOK | {"sections": [*BOOK["sections"], desert]})
    assert api.read("/v1/search", q="desert", collection=collection)["results"][0]["section"] == "3"


def test_a_collection_that_links_by_the_thesis_method_is_searched_too(api):
    collection = api.new_collection(method="thesis")
    api.succeeded(api.send_glossary(collection, GLOSSARY))
    api.add_books(collection, de=BOOK)
    assert sections(api, q="ice that flows slowly", collection=collection)[0] == "2"


def test_a_flood_is_refused_at_once_while_the_event_loop_stays_free():
    async def flood():
        pool, gate = SearchPool(), threading.Event()

        async def one():
            with pool.admission():
                return await pool.run(gate.wait)

        admitted = [asyncio.create_task(one()) for _ in range(MOST_AT_ONCE)]
        await asyncio.sleep(0)
        try:
            with pytest.raises(HTTPException) as refusal:
                await one()
        finally:
            gate.set()
        assert (refusal.value.status_code, refusal.value.headers) == (429, {"Retry-After": "1"})
        assert all(await asyncio.gather(*admitted)) and await one()

    asyncio.run(flood())
