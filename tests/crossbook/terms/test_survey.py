import numpy as np
import pytest

from crossbook.books.types import Book, IndexEntry, Section
from crossbook.linking.default import storage
from crossbook.linking.default.linker import DefaultLinker
from crossbook.terms.candidates import Surveyed, gather_candidates
from crossbook.terms.esa import confident_links
from crossbook.terms.everyday import Examples
from crossbook.terms.ranker import shipped_ranker
from crossbook.terms.ranking import best_links
from crossbook.terms.survey import Survey, survey_book
from tests.samples import sample

LINKER = DefaultLinker(None, None)


def book_of(*sections, language="en", index=()):
    sections = [Section(id=str(number), title=title, text=text) for number, (title, text) in enumerate(sections)]
    return Book(language=language, sections=sections, index=list(index))


def surveyed(book):
    vectors = LINKER.prepare(book)
    return Surveyed(vectors, storage.unpack(Survey, storage.pack(survey_book(book, vectors, Examples.encode(None)))))


def term_number(found, spelling):
    return [term.casefold() for term in found.vectors.terms].index(spelling.casefold())


def best_place(book, spelling):
    found = surveyed(book)
    places = found.survey.places
    return places.section[places.term == term_number(found, spelling)][0]


def anchor_start(book, spelling, section=0):
    found = surveyed(book)
    anchors = found.survey.anchors
    [start] = anchors.start[(anchors.term == term_number(found, spelling)) & (anchors.section == section)]
    return start


USES = ("Incomes", "Report the median. Plot the median. Round the median. Check the median.")


@pytest.mark.parametrize(
    "introduction",
    [
        ("Mean and median", "Sort the values, and take the middle one: the median."),
        ("Location", "The middle value is called the median."),
        ("Location", "The median is the middle value."),
        ("Location", "Definition. We take as median the middle value."),
    ],
)
def test_a_title_or_a_definition_beats_mere_use(introduction):
    assert best_place(book_of(introduction, USES), "median") == 0
    if "median" in introduction[0]:
        assert best_place(book_of(USES, introduction), "median") == 1


@pytest.mark.parametrize(
    ("language", "use", "definition"),
    [
        ("en", "We saw a median there.", "The middle value is called the median."),
        ("de", "Wir sahen dort einen Median.", "Der mittlere Wert wird als Median bezeichnet."),
        ("fr", "On a vu un médian.", "La valeur centrale est appelée le médian."),
    ],
)
def test_a_definition_beats_an_earlier_mention(language, use, definition):
    book = book_of(("A", f"{use} " * 3), ("B", f"{definition} {use} {use}"), language=language)
    assert best_place(book, "médian" if language == "fr" else "median") == 1


def test_an_index_entry_beats_first_use_and_first_use_beats_later_use():
    assert best_place(book_of(USES, ("Prices", USES[1])), "median") == 0
    index = [IndexEntry(term="median", sections=["1", "gone"])]
    assert best_place(book_of(USES, ("Prices", USES[1]), index=index), "median") == 1


def test_a_title_that_every_chapter_has_introduces_nothing():
    drill = ("Median drill", USES[1])
    assert best_place(book_of(drill, drill, drill, ("Location", f"The median is the middle. {USES[1]}")), "median") == 3


def test_an_anchor_is_the_first_use_that_is_not_part_of_something_else():
    text = "$x = mean$ The sample mean, a sample mean, one sample mean, any sample mean, mean-field. So the mean is 3."
    assert anchor_start(book_of(("A", text)), "mean") == text.index("mean is")


def test_a_word_that_only_shares_the_stem_is_passed_over():
    text = "There is variability. Take a variable, or another variable, or a third variable."
    assert anchor_start(book_of(("A", text)), "variable") == text.index("variable,")


def links_between(a, b):
    a, b = surveyed(a), surveyed(b)
    there, _ = gather_candidates(a, b, *map(confident_links, LINKER.link(a.vectors, b.vectors)))
    return best_links(a.survey, b.survey, there, shipped_ranker(False).confidence(there), book=7)


def test_with_no_model_and_no_glossary_terms_that_are_spelt_alike_are_linked():
    source, target = (Book.model_validate(sample(language)) for language in ("en", "fr"))
    links, texts = links_between(source, target), [node.section.text for node in source.nodes()]
    found = {
        texts[section][start:end].casefold(): translation.decode().casefold()
        for section, start, end, translation in zip(
            links.section, links.start, links.end, links.translation, strict=True
        )
    }
    assert (found["histogram"], found["correlation"]) == ("histogramme", "corrélation")
    assert not {"the", "data", "example", "try"} & found.keys()


@pytest.mark.parametrize(
    "odd",
    [
        book_of(("", "$x$")),
        book_of(("The", "")),
        book_of(("Median", "median")),
        book_of(("中位数", "中位数是中间的值。中位数不受极端值影响。"), language="zh"),
        book_of(("Wastani", "Wastani ni jumla. Wastani-"), language="sw"),
    ],
)
def test_books_with_hardly_any_words_give_well_formed_links(odd):
    usual = Book.model_validate(sample("en", slice(1, 2)))
    for source, target in ((odd, usual), (usual, odd), (odd, odd)):
        links = links_between(source, target)
        lengths = np.array([len(node.section.text) for node in source.nodes()])
        assert (links.end <= lengths[links.section]).all()
        assert (links.target < len(target.nodes())).all()
