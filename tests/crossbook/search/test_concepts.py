from dataclasses import replace

import numpy as np

from crossbook.books.reading import read_book
from crossbook.books.types import Book, Section
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL
from crossbook.glossaries.types import Concept, Glossary
from crossbook.search.concepts import ConceptMatcher, Selection, shared_concepts
from tests.crossbook.search.library import Library
from tests.harness import demo_file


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
