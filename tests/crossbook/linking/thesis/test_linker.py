from dataclasses import astuple

import numpy as np
import pytest

from crossbook.books.types import Book, Section
from crossbook.errors import InputError
from crossbook.glossaries.types import Concept, Glossary
from crossbook.linking.thesis.config import AllTerms, Lsa, Neighbour, Pca, Prune, ThesisMethod
from crossbook.linking.thesis.linker import ThesisLinker
from crossbook.linking.types import NONE

TERMS = {
    "Spread": [("variance", "Varianz"), ("standard deviation", "Standardabweichung"), ("range", "Spannweite")],
    "Centre": [("arithmetic mean", "arithmetisches Mittel"), ("median", "Zentralwert"), ("mode", "Modus")],
    "Tests": [("null hypothesis", "Nullhypothese"), ("test of significance", "Signifikanztest"), ("power", "Güte")],
    "Lines": [("regression", "Regression"), ("slope", "Steigung"), ("residual", "Residuum")],
}
PAIRS = [pair for pairs in TERMS.values() for pair in pairs]
GLOSSARY = Glossary(concepts=[Concept(id=en, terms={"en": [en], "de": [de]}) for en, de in PAIRS])


def book(language, *chapters):
    def section(topic):
        return Section(id=topic, text=", ".join(pair[language == "de"] for pair in TERMS[topic]))

    sections = [Section(id="+".join(topics), sections=list(map(section, topics))) for topics in chapters]
    return Book(language=language, sections=sections)


ENGLISH = book("en", ["Spread", "Centre"], ["Tests", "Lines"])
GERMAN = book("de", ["Lines", "Tests"], ["Centre", "Spread"])
VARIANTS = [
    ThesisMethod(),
    ThesisMethod(engine="lucene"),
    ThesisMethod(transformations=(Prune(), Lsa(dimensions=4), Neighbour(weight=0.1)), parent_transformations=(Pca(),)),
]


def link(a, b, method=VARIANTS[0]):
    linker = ThesisLinker(method, GLOSSARY)
    return linker.link(linker.prepare(a), linker.prepare(b))


@pytest.mark.parametrize("method", VARIANTS)
def test_each_section_finds_its_counterpart_in_both_directions(method):
    for links in link(ENGLISH, GERMAN, method):
        assert links.targets[:, 0].tolist() == [3, 5, 4, 0, 2, 1]
        assert not links.weak[:, 0].any()
        assert links.weak[:, -1].all()
        assert (np.diff(links.confidence) <= 0).all()


@pytest.mark.parametrize("other", [GERMAN, book("en", ["Lines"], ["Centre", "Tests"]), ENGLISH])
@pytest.mark.parametrize("method", VARIANTS[::2])
def test_stored_vectors_in_either_order_give_the_same_bits(method, other):
    linker = ThesisLinker(method, GLOSSARY)
    a, b = (linker.load(linker.prepare(book).to_bytes()) for book in (ENGLISH, other))
    np.testing.assert_equal(
        list(map(astuple, linker.link(b, a)[::-1])), list(map(astuple, link(ENGLISH, other, method)))
    )


def test_shared_terms_are_whole_terms_as_each_book_spells_them():
    text = "Null\nhypothesis need tests of significance. It is arithmetic. Mean people have power."
    english = Book(language="en", sections=[Section(text=text)])
    german = Book(language="de", sections=[Section(text="Nullhypothesen, Signifikanztests, arithmetisches Mittel")])
    linker = ThesisLinker(ThesisMethod(), GLOSSARY)
    a, b = linker.prepare(english), linker.prepare(german)
    cited = [(a.terms[i], b.terms[j]) for i, j in linker.link(a, b)[0].terms[0, 0] if i != NONE]
    assert sorted(cited) == [("Null hypothesis", "Nullhypothesen"), ("tests of significance", "Signifikanztests")]


@pytest.mark.parametrize(
    "method", [*VARIANTS, ThesisMethod(transformations=(Prune(terms=AllTerms()), Pca(), Neighbour()))]
)
def test_a_book_without_any_concept_gets_only_weak_links(method):
    cookery = Book(language="de", sections=[Section(text="Zwiebeln schälen"), Section(title="1")])
    for links in link(ENGLISH, cookery, method):
        assert links.weak.all()
        assert np.isfinite(links.confidence).all()
        assert (links.terms == NONE).all()


def test_the_fingerprint_follows_the_variant_and_the_glossary():
    smaller = Glossary(concepts=GLOSSARY.concepts[1:])
    linkers = [ThesisLinker(method, glossary) for method in VARIANTS[::2] * 2 for glossary in (GLOSSARY, smaller)]
    assert len({linker.fingerprint for linker in linkers}) == 4


def test_a_missing_glossary_or_language_is_named():
    with pytest.raises(InputError, match="there is no glossary"):
        ThesisLinker(ThesisMethod(), None)
    with pytest.raises(InputError, match="no terms in French, the language of Le livre"):
        link(ENGLISH, Book(title="Le livre", language="fr", sections=[Section(text="variance")]))


def test_a_book_too_large_to_compare_is_refused():
    with pytest.raises(InputError, match="Atlas has 5,001 sections"):
        link(ENGLISH, Book(title="Atlas", language="de", sections=[Section(text="Varianz")] * 5001))
