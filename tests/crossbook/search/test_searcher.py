from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.search_data import links_between
from crossbook.books.reading import read_book
from crossbook.books.types import Book, Section
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL
from crossbook.glossaries.types import Concept, Glossary
from crossbook.linking.default import storage
from crossbook.linking.default.linker import DefaultLinker
from crossbook.search.concepts import ConceptMatcher, Selection, shared_concepts
from crossbook.search.index import BookIndex, build_index
from crossbook.search.query import QueryEncoder
from crossbook.search.ranking import best_sections
from crossbook.search.searcher import Searcher
from crossbook.search.shelf import Shelf, Volume
from crossbook.search.wording import as_translation
from crossbook.translation.termbase import Termbase
from tests.harness import demo_file

TEXTS = {
    "Tasten": "Jede Taste der Tastatur sendet ein Zeichen. Eine Taste kann klemmen.",
    "Schlüssel": "Ein Schlüssel bestimmt jede Zeile einer Tabelle. Der Schlüssel ist eindeutig.",
    "Mäuse": "Die Maus bewegt den Zeiger. Eine Maus hat ein Rad und eine Taste. Maus, Maus, Maus!",
    "Geräte": "Ein Eingabegerät liefert Daten. Jedes Eingabegerät braucht einen Treiber.",
    "Abfragen": "Eine Abfrage liest eine Tabelle und wählt eine Zeile aus. Codd erfand sie.",
}
COMPUTERS = Book(id="b", language="de", sections=[Section(id=t, title=t, text=text) for t, text in TEXTS.items()])
GLOSSARY = Glossary(
    concepts=[
        Concept(id="button", terms={"en": ["key"], "de": ["Taste"]}),
        Concept(id="identifier", terms={"en": ["key"], "de": ["Schlüssel"]}),
        Concept(id="device", terms={"en": ["input device"], "de": ["Eingabegerät"]}, broader=["mouse"]),
        Concept(id="mouse", terms={"en": ["mouse"], "de": ["Rollkugel", "Maus"]}, broader=["device", "unknown"]),
        Concept(id="keyboard", terms={"en": ["keyboard"], "de": ["Tastatur"]}, broader=["device"]),
        Concept(id="table", terms={"en": ["table"], "de": ["Tabelle"]}),
        Concept(id="row", terms={"en": ["row"], "de": ["Zeile"]}),
    ]
)


class Library:
    def __init__(self, books, glossary=None, encoder=None, hidden=()):
        self.ids = {book.id: [node.section.id for node in book.nodes()] for book in books}
        termbase, volumes = Termbase(glossary), defaultdict(list)
        linker = DefaultLinker(glossary, encoder)
        vectors = {book.id: linker.prepare(book) for book in books}
        for book in books:
            index = build_index(book, vectors[book.id])
            visible = ~np.isin(self.ids[book.id], hidden)
            volumes[book.language].append(Volume(book.id, storage.unpack(BookIndex, storage.pack(index)), visible))
        shelves = [Shelf(language, some, termbase) for language, some in volumes.items()]
        self.searcher = Searcher(
            shelves, termbase, [], encoder and QueryEncoder(encoder), links_between(vectors, linker)
        )

    def select(self, *ids, **options):
        return Selection(tuple(self.searcher.termbase.numbers[id] for id in ids), **options)

    def hits(self, text, language="de", *concepts):
        return self.searcher.search(self.searcher.read(text), [language], 10, self.select(*concepts)).hits

    def find(self, *arguments):
        return self.named(self.hits(*arguments))

    def translated(self, text, language):
        chunks = self.searcher.search(self.searcher.read(text), [language], 1).translations[language]
        return [chunk.target for chunk in chunks if chunk.origin]

    def translation(self, text, language):
        found = self.searcher.search(self.searcher.read(text), [language], 1)
        return as_translation(found.query, found.translations[language])

    def by_concepts(self, *ids, **options):
        return self.named(self.searcher.search_concepts(self.select(*ids, **options), ["de"], 10).hits)

    def named(self, hits):
        return [self.ids[hit.book][hit.position] for hit in hits]


@pytest.fixture(scope="module")
def computers():
    return Library([COMPUTERS], GLOSSARY)


@pytest.fixture(scope="module")
def demo():
    """With the model and no glossary."""
    books = [read_book(demo_file(code)).book.model_copy(update={"id": code}) for code in ("en", "de", "fr")]
    return Library(books, encoder=load_encoder(DEFAULT_MODEL))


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


@pytest.mark.parametrize(("language", "section"), [("de", "1.5"), ("en", "2.3")])
def test_a_phrase_that_does_not_mean_what_its_words_do_is_not_translated_word_by_word(demo, language, section):
    assert demo.find("ecart type", language)[0].startswith(section)
    assert demo.translated("ecart type", language) == []


def test_a_phrase_is_shown_as_the_one_term_that_the_books_have_for_it(demo):
    assert demo.translated("null hypothesis", "de") == ["Nullhypothese"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("What is an input device?", "Eingabegerät"),
        ("mouse, keyboard, table and Codd", "Maus, Tastatur, Tabelle … Codd"),
        ("table 2", "Tabelle 2"),
        ("95% table", "95% Tabelle"),
        ("the row (table 0.05)", "Zeile (Tabelle 0.05)"),
        ("mouse trap", None),
        ("How does the mouse move a table?", None),
    ],
)
def test_only_what_has_most_of_its_content_words_translated_is_a_translation(computers, text, expected):
    assert computers.translation(text, "de") == expected


def test_several_of_the_books_nearest_terms_in_a_row_are_no_translation(demo):
    assert demo.translation("variance", "de") == "Varianz"
    assert demo.translated("variance of the median", "de") == ["Varianz", "Median"]
    assert demo.translation("variance of the median", "de") is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Was ist ein Fehler 1. Art?", "type I error"),
        ("Chi-Quadrat-Test", "chi-squared test"),
        ("co2", "carbon dioxide"),
        ("Röntgenstrahlen", "X-ray"),
    ],
)
def test_a_term_with_a_number_or_a_letter_is_translated_whole_and_by_the_closest_synonym(text, expected):
    concepts = [
        Concept(id="error", terms={"de": ["Fehler 1. Art"], "en": ["type I error"]}),
        Concept(id="test", terms={"de": ["s-Test", "Chi-Quadrat-Test"], "en": ["s-test", "chi-squared test"]}),
        Concept(id="ray", terms={"de": ["Röntgenstrahlen"], "en": ["X-ray", "roentgen ray"]}),
        Concept(id="gas", terms={"de": ["Kohlendioxid", "CO2"], "en": ["carbon dioxide"]}),
    ]
    book = Book(id="b", language="en", sections=[Section(id="1", title="Tests", text="Tests have errors.")])
    assert Library([book], Glossary(concepts=concepts)).translation(text, "en") == expected


@pytest.mark.parametrize("letter", "kntxz")
def test_a_single_letter_is_not_translated(demo, letter):
    assert demo.translated(f"{letter} standard deviation", "de") == ["Standardabweichung"]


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


def test_an_ambiguous_term_is_translated_in_the_sense_that_the_books_use():
    assert Library([COMPUTERS], GLOSSARY).translated("key", "de") == ["Taste"]
    assert Library([COMPUTERS], GLOSSARY, hidden=["Tasten", "Mäuse"]).translated("key", "de") == ["Schlüssel"]


def test_a_quoted_paragraph_finds_its_own_section_first(demo):
    sections = [node.section for node in read_book(demo_file("en")).book.nodes()]
    quotes = {section.id: last for section in sections if len(last := section.text.split("\n\n")[-1]) > 200}
    assert len(quotes) > 10
    assert [id for id, quote in quotes.items() if demo.find(quote, "en")[:1] != [id]] == []


def test_a_concept_that_is_not_a_sense_of_the_query_narrows_the_results(computers):
    assert computers.find("Taste", "de", "mouse") == ["Mäuse"]


def test_a_concept_goes_by_the_synonym_that_the_books_use(computers):
    assert computers.searcher.termbase.label(*computers.select("mouse").concepts, "de") == ("Maus", "de")


def test_an_everyday_word_does_not_name_an_acronym():
    texts = {"a": "The sky is blue. A blue die is rolled.", "b": "The OLS estimate is linear. OLS is unbiased."}
    book = Book(id="b", language="en", sections=[Section(id=id, title=id, text=text) for id, text in texts.items()])
    terms = ["BLUE", "OLS", "estimate", "mean", "mode"]
    library = Library([book], Glossary(concepts=[Concept(id=term, terms={"en": [term]}) for term in terms]))
    assert library.searcher.sections_per_concept == [0, 1, 1, 0, 0]
    assert [term.concepts for term in library.searcher.read("blue ols").terms] == [library.select("OLS").concepts]


def test_concepts_are_joined_by_and_or_by_or(computers):
    assert computers.by_concepts("button", "mouse") == ["Mäuse"]
    assert set(computers.by_concepts("button", "mouse", match="any")) == {"Mäuse", "Tasten"}
    assert computers.by_concepts("mouse", "table") == []


def test_widening_adds_narrower_and_broader_concepts_at_a_lower_weight(computers):
    assert computers.by_concepts("device") == ["Geräte"]
    first, *wider = computers.by_concepts("device", widen=True)
    assert (first, set(wider)) == ("Geräte", {"Mäuse", "Tasten"})
    assert computers.by_concepts("keyboard", widen=True) == ["Tasten", "Geräte"]


def test_a_concept_is_found_in_a_language_that_the_glossary_lacks():
    concepts = [
        Concept(id="interval", terms={"en": ["confidence interval"]}, broader=["pie"]),
        Concept(id="pie", terms={"en": ["apple pie"]}),
    ]
    book = read_book(demo_file("de")).book.model_copy(update={"id": "de"})
    library = Library([book], Glossary(concepts=concepts), load_encoder(DEFAULT_MODEL))
    for found in (
        library.named(library.searcher.explanations(0)),
        library.by_concepts("interval"),
        library.by_concepts("interval", "pie", match="any"),
        library.by_concepts("pie", widen=True),
        library.find("Stichprobe", "de", "interval"),
    ):
        assert found[0].startswith("5.3")
    assert library.by_concepts("pie") == library.by_concepts("interval", "pie") == []
    assert library.find("Stichprobe", "de", "pie") == []


def test_a_section_that_is_only_likely_to_be_about_a_concept_scores_by_that_chance():
    concepts = [Concept(id="interval", terms={"en": ["confidence interval"]})]
    book = read_book(demo_file("de")).book.model_copy(update={"id": "de"})
    searcher = Library([book], Glossary(concepts=concepts), load_encoder(DEFAULT_MODEL)).searcher
    [ranking] = searcher.rank(searcher.read("confidence interval"))[1]

    def best_score(chance):
        stand_in = replace(ranking, chances=np.full_like(ranking.chances, chance))
        return ConceptMatcher(searcher.termbase, lambda _: [stand_in]).scores(Selection((0,)), ranking.shelf).max()

    assert best_score(0.99) > best_score(0.65) > best_score(0.5) == 0


def test_shared_concepts_are_those_that_half_of_the_results_name(computers):
    places = [(hit.shelf, hit.section) for hit in computers.hits("table")]
    [table, row] = computers.select("table", "row").concepts
    assert set(shared_concepts(places, [])) == {(table, 2), (row, 2)}
    assert shared_concepts(places, [table]) == [(row, 2)]


def test_a_concept_is_explained_where_it_is_the_subject_not_where_it_is_mentioned(computers):
    assert computers.named(computers.searcher.explanations(*computers.select("button").concepts)) == ["Tasten"]


def test_a_hidden_section_scores_exactly_as_if_the_book_had_never_had_it():
    rest = COMPUTERS.model_copy(update={"sections": [s for s in COMPUTERS.sections if s.id != "Mäuse"]})
    encoder = load_encoder(DEFAULT_MODEL)
    hiding, lacking = Library([COMPUTERS], GLOSSARY, encoder, ["Mäuse"]), Library([rest], GLOSSARY, encoder)
    for text in ("key", "mouse", "Zeiger", "Rad der Maus"):
        assert hiding.searcher.read(text).text == lacking.searcher.read(text).text
        assert hiding.find(text) == lacking.find(text)
        assert [hit.score for hit in hiding.hits(text)] == pytest.approx([hit.score for hit in lacking.hits(text)])
    assert hiding.find("key")


def test_a_translation_is_never_spelt_as_only_a_hidden_section_spells_it():
    texts = {"shown": "The monarchy fell in a storm.", "hidden": "MONARCHIES rise. MONARCHIES fall. MONARCHIES end."}
    book = Book(id="b", language="en", sections=[Section(id=id, title=id, text=text) for id, text in texts.items()])
    for hidden, expected in (([], "MONARCHIES"), (["hidden"], "monarchy")):
        searcher = Library([book], hidden=hidden).searcher
        found = searcher.search(searcher.read("Monarchie", "de"), ["en"], 1)
        assert as_translation(found.query, found.translations["en"]) == expected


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
