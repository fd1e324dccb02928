import numpy as np
import pytest

from crossbook.books.reading import read_book
from crossbook.books.types import Book, Section
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL
from crossbook.search.ranking import best_sections
from tests.crossbook.search.library import COMPUTERS, GLOSSARY, TEXTS, Library
from tests.harness import demo_file


@pytest.mark.parametrize(
    ("text", "language", "section"),
    [
        ("Konfidenzintervall", "en", "4.3"),
        ("What is a confidence interval?", "de", "5.3"),
        ("intervalo de confianza", "fr", "4.3"),
        ("доверительный интервал", "en", "4.3"),
        ("置信区间", "en", "4.3"),
        ("中位数", "en", "2.2"),
        ("신뢰 구간", "en", "4.3"),
        ("ช่วงความเชื่อมั่น", "en", "4.3"),
        ("güven aralığı", "en", "4.3"),
        ("فترة الثقة", "en", "4.3"),
        ("信頼区間", "en", "4.3"),
        ("Stichproben mit Zurücklegen aus den eigenen Daten ziehen: der Bootstrap", "en", "4.4"),
    ],
)
def test_a_query_in_any_language_finds_the_section_without_a_glossary(demo, text, language, section):
    assert any(found.startswith(section) for found in demo.find(text, language)[:1])


def test_a_chapter_whose_title_has_one_of_the_words_does_not_keep_its_sections_out(demo):
    assert "3.2" in demo.find("условная вероятность", "en")[:2]


@pytest.mark.parametrize(
    "typed", ["probabilite conditionnelle", "PROBABILITÉ CONDITIONNELLE", "probabilite\u0301  Conditionnelle"]
)
def test_accents_and_case_change_nothing(demo, typed):
    expected = [(hit.section, hit.score) for hit in demo.hits("probabilité conditionnelle", "en")]
    assert expected
    assert [(hit.section, hit.score) for hit in demo.hits(typed, "en")] == expected


def test_a_typing_error_is_mended_but_another_ending_is_not(demo):
    assert demo.searcher.read("Standartabweichung").text == "Standardabweichung"
    assert demo.searcher.read("Standardabweichungs").text == "standardabweichungs"


@pytest.mark.parametrize(
    "text", ["recipe for apple pie", "die Französische Revolution", "Французская революция", "the of and", "?", "\x00"]
)
def test_what_the_books_do_not_cover_finds_nothing(demo, text):
    assert demo.find(text, "en") == []


@pytest.mark.parametrize("text", ["рецепт яблочного пирога", "苹果派的做法", "光合作用"])
def test_a_stray_query_in_another_script_is_never_sure_of_its_results(demo, text):
    assert max((hit.score for hit in demo.hits(text, "en")), default=0) < 0.5


@pytest.mark.parametrize("word", ["Delfin", "Okonkwo", "Lakritzschnecke", "delfin okonkwo"])
def test_a_word_that_stands_in_a_book_is_found_however_far_from_the_subject(tmp_path, word):
    aside = "\n\nDer Delfin von Frau Okonkwo frisst eine Lakritzschnecke.\n"
    (file := tmp_path / "book.md").write_text(demo_file("de").read_text() + aside)
    book = read_book(file).book.model_copy(update={"id": "de"})
    assert Library([book], encoder=load_encoder(DEFAULT_MODEL)).find(word)[0] == book.nodes()[-1].section.id


def test_without_a_model_a_word_of_one_language_finds_the_linked_section_of_another():
    texts = {
        "Mice": "The mouse moves the pointer. A mouse has a wheel.",
        "Tables": "A table has a row for each record.",
    }
    english = Book(id="e", language="en", sections=[Section(id=t, title=t, text=text) for t, text in texts.items()])
    assert Library([COMPUTERS], GLOSSARY).find("wheel") == []
    assert Library([COMPUTERS, english], GLOSSARY).find("wheel")[0] == "Mäuse"
    assert "Mäuse" not in Library([COMPUTERS, english], GLOSSARY, hidden=["Mäuse"]).find("wheel")
    assert Library([COMPUTERS, english], GLOSSARY, hidden=["Mice"]).find("wheel") == []


def test_of_two_close_runners_up_the_one_that_is_unlike_the_first_comes_second():
    texts = {"Mäuse": TEXTS["Mäuse"], "Die Maus": TEXTS["Mäuse"], "Abfragen": TEXTS["Abfragen"]}
    book = Book(id="b", language="de", sections=[Section(id=t, title=t, text=text) for t, text in texts.items()])
    [shelf] = Library([book], encoder=load_encoder(DEFAULT_MODEL)).searcher.shelves
    assert [at for at, _ in best_sections(np.array([5, 4.9, 4.8], np.float32), shelf)] == [0, 2, 1]
    assert [at for at, _ in best_sections(np.array([5, 4.9, 2], np.float32), shelf)] == [0, 1, 2]


def test_a_result_lies_inside_no_other_but_its_chapter():
    def section(id, *children):
        return Section(id=id, title=id, text="Text.", sections=list(children))

    chapters = [section("a", section("b", section("c")), section("d", section("e"))), section("f", section("g"))]
    [shelf] = Library([Book(id="b", language="en", sections=chapters)]).searcher.shelves
    scores = np.array([7, 6, 5, 3, 4, 1, 2], np.float32)
    assert ["abcdefg"[found] for found, _ in best_sections(scores, shelf)] == ["a", "b", "e", "g"]


def test_without_a_model_the_glossary_and_rare_words_still_find_sections(computers):
    assert computers.find("mouse")[0] == "Mäuse"
    assert computers.find("codd") == ["Abfragen"]
    assert computers.find("photosynthesis") == []


def test_an_ambiguous_term_has_both_senses_until_one_is_chosen(computers):
    [term] = computers.searcher.read("key").terms
    assert term.concepts == computers.select("button", "identifier").concepts
    assert set(computers.find("key")[:2]) == {"Tasten", "Schlüssel"}
    assert computers.find("key", "de", "identifier") == ["Schlüssel"]
    assert computers.find("key", "de", "button")[0] == "Tasten"


def test_a_quoted_paragraph_finds_its_own_section_first(demo):
    sections = [node.section for node in read_book(demo_file("en")).book.nodes()]
    quotes = {section.id: last for section in sections if len(last := section.text.split("\n\n")[-1]) > 200}
    assert len(quotes) > 10
    assert [id for id, quote in quotes.items() if demo.find(quote, "en")[:1] != [id]] == []


def test_a_hidden_section_scores_exactly_as_if_the_book_had_never_had_it():
    rest = COMPUTERS.model_copy(update={"sections": [s for s in COMPUTERS.sections if s.id != "Mäuse"]})
    encoder = load_encoder(DEFAULT_MODEL)
    hiding, lacking = Library([COMPUTERS], GLOSSARY, encoder, ["Mäuse"]), Library([rest], GLOSSARY, encoder)
    for text in ("key", "mouse", "Zeiger", "Rad der Maus"):
        assert hiding.searcher.read(text).text == lacking.searcher.read(text).text
        assert hiding.find(text) == lacking.find(text)
        assert [hit.score for hit in hiding.hits(text)] == pytest.approx([hit.score for hit in lacking.hits(text)])
    assert hiding.find("key")


@pytest.mark.parametrize("model", [DEFAULT_MODEL, "none"])
def test_a_book_that_is_wholly_hidden_or_has_no_words_finds_nothing(model):
    empty = Book(id="e", language="fr", sections=[Section(id="1", title="1", text="$x$")])
    library = Library([COMPUTERS, empty], GLOSSARY, load_encoder(model), hidden=list(TEXTS))
    assert library.find("key") == library.find("key", "fr") == library.by_concepts("button") == []
    assert library.searcher.explanations(0) == []


@pytest.mark.parametrize(
    ("query", "title"), [("vitamin a", "Vitamin A"), ("trisomy 21", "Trisomy 21"), ("type II error", "Type 2 error")]
)
def test_a_number_or_letter_decides_between_sections_with_no_model_and_no_glossary(query, title):
    titles = ["Vitamin D", "Vitamin A", "Trisomy 13", "Trisomy 21", "Type 1 error", "Type 2 error"]
    sections = [Section(id=name, title=name, text=f"{name} matters. Learn about {name}.") for name in titles]
    assert Library([Book(id="b", language="en", sections=sections)]).find(query, "en")[0] == title


@pytest.mark.parametrize("model", [DEFAULT_MODEL, "none"])
@pytest.mark.parametrize("query", ["1848", "1848?", "uprising in 1848"])
def test_a_year_finds_the_section_that_has_it(model, query):
    texts = {"a": "The uprising of 1830 cost 1848.50 francs.", "b": "The uprising began in 1848.", "c": "It is 11848."}
    book = Book(id="b", language="en", sections=[Section(id=id, title=id, text=text) for id, text in texts.items()])
    assert Library([book], encoder=load_encoder(model)).find(query, "en")[0] == "b"
