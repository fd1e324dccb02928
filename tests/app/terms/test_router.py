import textwrap

import pytest
from bs4 import BeautifulSoup

from app.terms.marking import SCREEN_CHARACTERS, TERMS_PER_SCREEN
from tests.crossbook.books.pdf.typesetting import Pdf
from tests.harness import DEMO, eventually
from tests.samples import sample, sections_of

CHANCE = {"en": slice(2, 4), "de": slice(3, 5)}
"""Both have the normal distribution: in section 3.6 and in 4.4. Section 4.2 of the English book uses it."""


def answer(api, book, section, lang="de", **parameters):
    return api.read(f"/v1/books/{book}/sections/{section}/terms", lang=lang, **parameters)


def settled(api, book, section, lang="de", **parameters):
    return eventually(lambda: (got := answer(api, book, section, lang, **parameters))["status"] != "pending" and got)


def target_of(api, book):
    found = {found["text"]: found["target"] for found in answer(api, book, "4.2")["terms"]}.get("normally distributed")
    return found and (found["book"], found["section"])


def chance(language):
    return sample(language, CHANCE[language])


def test_a_term_leads_to_where_it_is_introduced_with_its_translation(public):
    found = settled(public, "demo-en", "4.2", "de-AT")
    assert (found["status"], found["language"], found["section"]["id"]) == ("linked", "de", "4.2")
    term = next(term for term in found["terms"] if term["text"] == "normally distributed")
    assert (term["translation"], term["target"]["book"], term["target"]["section"]) == (
        "Normalverteilung",
        "demo-de",
        "4.4",
    )
    confidences = [term["confidence"] for term in found["terms"]]
    assert confidences == sorted(confidences, reverse=True)
    assert answer(public, "demo-en", "4.2", limit=1)["terms"] == found["terms"][:1]


def test_the_status_says_why_there_are_no_terms(public):
    assert settled(public, "demo-en", "1.4")["status"] == "no_match"
    assert answer(public, "demo-en", "4.2", "ja")["status"] == "no_books"
    assert public.get("/v1/books/demo-en/sections/99/terms?lang=de").status_code == 404


@pytest.mark.parametrize("method", ["default", "thesis"])
def test_offsets_count_code_points_of_the_text_under_either_method(api, public, method):
    collection, source = api.new_collection(method=method), chance("en")
    if method == "thesis":
        api.succeeded(api.send_glossary(collection, DEMO / "glossary.csv"))
    for section in sections_of(source):
        section["text"] = "😀 𝒳 é " + section["text"]
    api.add_books(collection, en=source, de=chance("de"))
    terms = settled(api, f"{collection}-en", "4.2")["terms"]
    text = api.read(f"/v1/books/{collection}-en/sections/4.2")["text"]
    assert "normally distributed" in [text[term["start"] : term["end"]] for term in terms]
    assert public.get(f"/v1/books/{collection}-en/sections/4.2/terms?lang=de").status_code == 404


def test_drafts_hidden_sections_and_deleted_books_give_way_to_the_next_best(api):
    collection = api.new_collection()
    source, one, other = (f"{collection}-{name}" for name in ("en", "one", "other"))
    api.add_books(collection, en=chance("en"), one=chance("de"))
    assert eventually(lambda: target_of(api, source)) == (one, "4.4")

    api.succeeded(api.send_book(collection, other, chance("de"), draft=True))
    api.put(f"/v1/admin/books/{one}/sections/4/hidden").raise_for_status()
    assert target_of(api, source) is None
    assert {term["target"]["book"] for term in answer(api, source, "4.1")["terms"]} == {one}

    api.patch(f"/v1/admin/books/{other}", json={"draft": False}).raise_for_status()
    eventually(lambda: target_of(api, source) == (other, "4.4"))
    api.delete(f"/v1/admin/books/{other}").raise_for_status()
    assert target_of(api, source) is None
    api.delete(f"/v1/admin/books/{one}/sections/4/hidden").raise_for_status()
    eventually(lambda: target_of(api, source) == (one, "4.4"))


def test_terms_follow_a_new_edition_of_either_book(api):
    collection = api.new_collection()
    source, target = f"{collection}-en", f"{collection}-de"
    api.add_books(collection, en=chance("en"), de=chance("de"))
    assert eventually(lambda: target_of(api, source)) == (target, "4.4")

    german = chance("de")
    next(section for section in sections_of(german) if section["id"] == "4.4")["id"] = "normal"
    german["sections"].insert(0, {"id": "thanks", "title": "Dank", "text": "Wir danken allen Freunden."})
    api.succeeded(api.send_book(collection, target, german))
    assert target_of(api, source) in (None, (target, "normal"))
    eventually(lambda: target_of(api, source) == (target, "normal"))

    english = chance("en")
    for section in sections_of(english):
        section["text"] = "This was added later. " + section["text"]
    api.succeeded(api.send_book(collection, source, english))
    terms = eventually(lambda: answer(api, source, "4.2")["terms"])
    text = api.read(f"/v1/books/{source}/sections/4.2")["text"]
    assert text.startswith("This was added later.")
    assert [text[term["start"] : term["end"]] for term in terms] == [term["text"] for term in terms]
    assert "normally distributed" in [term["text"] for term in terms]


def test_the_reader_underlines_a_handful_on_a_screen_and_each_term_once(public):
    settled(public, "demo-en", "3.6")
    prose = BeautifulSoup(public.get("/read/demo-en/3?lang=de").text, "lxml").select_one("#source .prose")
    terms = prose.select("a.term")
    assert len({term["aria-describedby"] for term in terms}) == len(terms) > TERMS_PER_SCREEN
    for term in terms:
        term.insert(0, "\0")
    places = [at for at, character in enumerate(prose.text) if character == "\0"]
    assert all(far - near >= SCREEN_CHARACTERS for near, far in zip(places, places[TERMS_PER_SCREEN:], strict=False))


def test_a_section_shown_as_pages_lists_its_terms(api):
    pdf = Pdf()
    for section in sections_of(chance("en")):
        if section["text"] and not section["sections"]:
            if pdf.y > 450:
                pdf.turn()
            pdf.heading(f"{section['id']} {section['title']}", level=0)
            pdf.lines(*textwrap.wrap(section["text"].encode("ascii", "ignore").decode(), 95))
    collection = api.new_collection(public=True)
    api.add_books(collection, en=("book.pdf", pdf.save()), de=chance("de"))
    settled(api, f"{collection}-en", "4.2")
    pane = BeautifulSoup(api.get(f"/read/{collection}-en/4.2?lang=de").text, "lxml").select_one("#source")
    listed = {link.b.text: link["href"] for link in pane.select(".term-list a")}
    assert listed["Normalverteilung"] == f"/read/{collection}-de/4.4?lang=de"
    assert not pane.select("a.term")
