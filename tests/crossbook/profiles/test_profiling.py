import math

import numpy as np
import pytest

from crossbook.books.types import Book
from crossbook.glossaries.types import Concept, Glossary
from crossbook.linking.default.linker import DefaultLinker
from crossbook.profiles.associates import Associates
from crossbook.profiles.profiling import profile_book
from crossbook.profiles.wording import Wording
from tests.samples import sample
from tests.wordings import baking, demo_glossary, demo_vectors, position, wording_of

TOPICS = {
    "regression": "slope intercept residual predictor fitted line squares outcome trend",
    "probability": "coin dice event chance toss card gamble odds luck",
    "sampling": "survey census stratum cluster frame respondent poll quota household",
    "histogram": "bin bar axis height shape skew peak chart colour",
}


def glossary_of(*names):
    return Glossary(concepts=[Concept(id=name, terms={"en": [name]}) for name in names])


def analysed(glossary, *texts):
    book = Book.model_validate(
        {"language": "en", "sections": [{"title": title, "text": text} for title, text in texts]}
    )
    return Wording.of(DefaultLinker(glossary, None).prepare(book))


@pytest.fixture(scope="module")
def taught():
    """A book in which three sections name each topic and use its words, and a last one only uses the words."""
    named = [(topic, f"{topic}. {words}. " * 3) for topic, words in TOPICS.items() for _ in range(3)]
    glossary = glossary_of(*TOPICS)
    book = analysed(glossary, *named, ("Unnamed", f"{TOPICS['probability']}. " * 3))
    return glossary, book, Associates.learn([book])


def test_keywords_are_what_sets_a_section_apart_from_its_book():
    profiles = profile_book(Wording.of(demo_vectors("en", glossary=True)), demo_glossary(), None)
    keywords = profiles[position(sample("en"), "5.1")].keywords
    spellings = [keyword.spelling for keyword in keywords]
    assert "null hypothesis" in spellings[:3]
    assert not {"null", "sided", "sample", "data"} & set(spellings)
    assert [keyword.keyness for keyword in keywords] == sorted((keyword.keyness for keyword in keywords), reverse=True)


def test_a_chapter_has_the_keywords_of_its_sections_and_knows_where_they_stand():
    book = sample("en")
    chapter = profile_book(Wording.of(demo_vectors("en")), None, None)[position(book, "4")]
    [bootstrap] = [keyword for keyword in chapter.keywords if keyword.spelling.lower() == "bootstrap"]
    assert bootstrap.sections[0] == position(book, "4.4")


def test_a_book_that_is_one_chapter_still_has_keywords():
    assert {"dough", "flour"} <= {word.spelling for word in profile_book(wording_of(baking()), None, None)[0].keywords}


def test_the_spelling_decides_between_concepts_with_one_stem():
    glossary = glossary_of("sampling", "sample", "exceedance")
    book = analysed(glossary, ("A", "Samples. " * 5 + "They exceed it. " * 5), ("B", "Other words entirely. " * 9))
    found = {keyword.spelling: keyword.concepts for keyword in profile_book(book, glossary, None)[0].keywords}
    assert found == {"sample": [1], "exceed": []}


@pytest.mark.parametrize(
    ("language", "word", "name", "is_named"),
    [
        ("fr", "continues", "continuité", False),
        ("en", "samples", "sampling", False),
        ("fr", "continues", "continu", True),
        ("fr", "normaux", "normal", True),
        ("de", "Grundsätze", "Grundsatz", True),
    ],
)
def test_a_word_names_a_concept_in_any_inflection_but_not_by_a_shared_stem(language, word, name, is_named):
    glossary = Glossary(concepts=[Concept(id=name, terms={language: [name]})])
    sections = [{"title": "A", "text": f"{word}. " * 9}, {"title": "B", "text": "Lorem ipsum dolor. " * 9}]
    book = Wording.of(DefaultLinker(glossary, None).prepare(Book(language=language, sections=sections)))
    [keyword] = profile_book(book, glossary, None)[0].keywords
    assert book.is_concept[keyword.term]
    assert (keyword.spelling, keyword.concepts) == ((name, [0]) if is_named else (word, []))


@pytest.mark.parametrize(
    ("names", "word", "named"),
    [
        (["AID", "mean"], "aid", []),
        (["AID", "mean"], "AID", ["AID"]),
        (["BLUE", "blue"], "Blue", ["blue"]),
        (["AID", "MEAN"], "aid", ["AID"]),
        (["T-test", "t-test"], "t-tests", ["t-test"]),
        (["meiosis I"], "meiosis", []),
    ],
)
def test_capitals_and_numbers_decide_what_a_keyword_names(names, word, named):
    glossary = glossary_of(*names)
    book = analysed(glossary, ("", f"{word}. " * 9), ("", "Lorem ipsum dolor. " * 9))
    [keyword] = profile_book(book, glossary, None)[0].keywords
    assert [names[concept] for concept in keyword.concepts] == named


def test_a_concept_is_implied_where_its_associates_stand_without_it(taught):
    glossary, book, associates = taught
    profiles = profile_book(book, glossary, associates)
    assert [glossary.concepts[concept].id for concept, _ in profiles[-1].implied] == ["probability"]
    assert [profile.implied for profile in profiles[:-1]] == [[]] * 12


def test_the_formulas_are_the_papers(taught):
    _, book, associates = taught
    text = book.counts[[12]]
    lists = associates.keyness.toarray()
    uses = np.sqrt((text @ associates.stems.of(book)).toarray()[0])
    listing = np.maximum((lists > 0).sum(axis=0), 1)
    idf = np.log2(len(lists) / listing) + 1
    sizes = (lists > 0).sum(axis=1)
    products = (lists * idf) @ (uses * idf)
    expected = {
        "sum": products,
        "cosine": products / np.linalg.norm(lists * idf, axis=1) / np.linalg.norm(uses * idf),
        "okapi": np.array(
            [
                sum(
                    math.log((len(lists) - listing[word]) / listing[word])
                    * row[word]
                    / (row[word] + size / sizes.mean())
                    for word in np.flatnonzero(row * uses)
                )
                for row, size in zip(lists, sizes, strict=True)
            ]
        ),
    }
    shares = {"cosine": 0.61, "okapi": 0.21, "sum": 0.18}
    expected["mix"] = sum(share * expected[name] / expected[name].max() for name, share in shares.items())
    for formula, scores in expected.items():
        assert associates.scores(book, text, formula)[0] == pytest.approx(scores, rel=1e-4)


@pytest.mark.parametrize("text", ["", "the of and", "$x^2$ 12", "word"])
def test_a_book_with_next_to_no_words_has_empty_profiles(text):
    glossary = glossary_of("sample")
    book = analysed(glossary, ("1", text))
    assert profile_book(book, glossary, Associates.learn([book])) == [([], [])]
