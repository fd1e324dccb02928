import numpy as np
import pytest

from crossbook.books.types import Book, Section
from crossbook.glossaries.types import Concept, Glossary
from crossbook.linking.default.linker import DefaultLinker
from crossbook.linking.default.vocabulary import pairs_in_titles
from crossbook.text.analysis import Analyzer


def vectors_of(*texts, language="en", glossary=None):
    return DefaultLinker(glossary, None).prepare(Book(language=language, sections=[Section(text=t) for t in texts]))


def phrases(vectors):
    return {term for term, is_phrase in zip(vectors.terms, vectors.vocabulary.is_phrase, strict=True) if is_phrase}


def test_words_that_stick_together_are_a_phrase_but_not_across_punctuation():
    found = phrases(vectors_of("Count degrees of freedom. Apples, pears. See: central limit theorem. " * 4))
    assert {"degrees of freedom", "central limit theorem"} <= found
    assert not [phrase for phrase in found if "pears" in phrase or "Apples" in phrase]


def test_a_glossary_phrase_counts_from_its_first_use_and_keeps_the_books_spelling():
    glossary = Glossary(concepts=[Concept(id="sd", terms={"en": ["standard deviation"]})])
    vectors = vectors_of("Two Standard\nDeviations away.", "The standard. Deviation is bad.", glossary=glossary)
    assert phrases(vectors) == {"Standard Deviations"}
    assert vectors.concept_counts.toarray().tolist() == [[1], [0]]


def test_a_text_is_about_as_long_in_chinese_as_in_english():
    english = vectors_of("The heart pumps blood through arteries and veins, and its valves stop it flowing back.")
    chinese = vectors_of("心脏把血液泵入动脉和静脉，心脏的瓣膜可以防止血液倒流。", language="zh")
    assert 0.7 < chinese.outline.own_length[0] / english.outline.own_length[0] < 1.4


def test_a_number_is_part_of_a_phrase_where_a_title_has_it_so():
    titles = ["Type 1 diabetes", "Type II diabetes", "Chapter 3", "Lab 4: Insulin", *(f"Task {n}" for n in range(1, 6))]
    text = "Type 1 diabetes, type 2 diabetes, chapter 3, lab 4, task 2, figure 1. " * 4
    book = Book(language="en", sections=[Section(text=text), *(Section(title=title) for title in titles)])
    vectors = DefaultLinker(None, None).prepare(book)
    assert {term.lower() for term in phrases(vectors)} == {"type 1", "type 2", "type 1 diabetes", "type 2 diabetes"}


@pytest.mark.parametrize(
    ("language", "title", "titles", "kept"),
    [
        ("en", "Vitamin B{}", 12, 12),
        ("en", "Type {}", 6, 6),
        ("en", "Exercise {}", 2, 0),
        ("en", "Solution to exercise B{}", 6, 0),
        ("en", "Figure {}", 40, 0),
        ("de", "Seite {}", 6, 0),
        ("en", "Puzzle {}", 13, 0),
    ],
)
def test_a_series_of_names_is_told_from_titles_that_only_count(language, title, titles, kept):
    pairs = pairs_in_titles([title.format(number + 1) for number in range(titles)], Analyzer(language))
    assert sum(other.isdigit() for _, other in pairs) == kept


def test_a_small_letter_counts_only_for_a_concept_whose_name_has_it_so():
    glossary = Glossary(concepts=[Concept(id=name, terms={"fr": [name]}) for name in ("vitamine A", "chlorophylle a")])
    texts = "La vitamine A.", "La chlorophylle a absorbe.", "La vitamine a un effet."
    vectors = vectors_of(*texts, language="fr", glossary=glossary)
    assert vectors.concept_counts.toarray().tolist() == np.eye(3, 2).tolist()


def test_concepts_that_differ_by_a_number_or_letter_are_counted_apart():
    names = ["type I error", "type II error", "vitamin A", "m-statistic"]
    glossary = Glossary(concepts=[Concept(id=name, terms={"en": [name]}) for name in names])
    texts = (
        "A Type 1 error.",
        "A type 2 error.",
        "Vitamin A.",
        "The m-statistic.",
        "A vitamin, a statistic, type error.",
    )
    assert vectors_of(*texts, glossary=glossary).concept_counts.toarray().tolist() == np.eye(5, 4).tolist()
