import pytest

from benchmarks.term_esa import aligned_sections, interpret, match_with_esa
from crossbook.books.types import Book, IndexEntry, Section
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL
from crossbook.glossaries.types import Concept, Glossary
from crossbook.linking.default import storage
from crossbook.linking.default.linker import DefaultLinker
from crossbook.terms.entries import Entries, boil_down, likely_terms
from crossbook.terms.links import candidates_of, merge
from crossbook.terms.matching import best_links, match
from crossbook.terms.ranker import Regression, shipped_ranker
from crossbook.terms.survey import Survey
from tests.samples import sample

LINKER = DefaultLinker(None, None)
RANKER = shipped_ranker(with_model=False)
# A few sentences cannot show that a word is a term.
TRUSTING = RANKER.model_copy(update={"is_term": Regression(constant=2, weights={"is_phrase": -2.5})})


def book_of(*sections, language="en", index=()):
    sections = [Section(id=str(number), title=title, text=text) for number, (title, text) in enumerate(sections)]
    return Book(language=language, sections=sections, index=list(index))


class Surveyed:
    def __init__(self, book, ranker=RANKER):
        self.survey = Survey(book, LINKER.prepare(book), None)
        entries, self.anchors = boil_down(self.survey, ranker, least=0)
        self.entries = storage.unpack(Entries, storage.pack(entries))
        self.kept = likely_terms(ranker.is_term.chance(self.survey.of_terms()))
        self.terms = [self.survey.inventory.spellings[term].casefold() for term in self.kept]


def best_place(book, spelling):
    found = Surveyed(book, TRUSTING)
    places = found.entries.places
    return places.section[places.term == found.terms.index(spelling)][0]


def anchor_start(book, spelling):
    found = Surveyed(book, TRUSTING)
    anchors = found.anchors.of_section(0)
    [start] = anchors.start[anchors.term == found.terms.index(spelling)]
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
    book = book_of(("A", use), ("B", f"{definition} {use} {use}"), language=language)
    assert best_place(book, "médian" if language == "fr" else "median") == 1


def test_an_index_entry_beats_first_use_and_first_use_beats_later_use():
    assert best_place(book_of(USES, ("Prices", USES[1])), "median") == 0
    index = [IndexEntry(term="median", sections=["1", "gone"])]
    assert best_place(book_of(USES, ("Prices", USES[1]), index=index), "median") == 1


def test_a_title_that_every_chapter_has_introduces_nothing():
    definition, drill = ("Location", "The median is the middle."), ("Median", USES[1])
    assert best_place(book_of(definition, drill), "median") == 1
    assert best_place(book_of(definition, drill, drill, drill), "median") == 0


def test_an_anchor_is_the_first_use_that_is_not_part_of_something_else():
    text = "$x = mean$ The sample mean, a sample mean, one sample mean, any sample mean, mean-field. So the mean is 3."
    assert anchor_start(book_of(("A", text)), "mean") == text.index("mean is")


def test_a_word_that_only_shares_the_stem_is_a_term_of_its_own():
    text = "There is variability. Take a variable, or two variables, or the third variable."
    book = book_of(("Variables", text), ("Variability", "The variability is the spread."))
    assert anchor_start(book, "variable") == text.index("variable,")
    assert (best_place(book, "variable"), best_place(book, "variability")) == (0, 1)


def test_a_phrase_that_is_too_rare_for_linking_is_a_term_where_the_book_names_it():
    book = Book.model_validate(sample("en"))
    book.sections[0].text += " Such a mean is called the trimmed mean."
    assert "trimmed mean" not in LINKER.prepare(book).terms
    assert best_place(book, "trimmed mean") == 0


def links_between(a, b, hidden=()):
    a, b = Surveyed(a), Surveyed(b)
    links = merge([best_links(match(a.entries, b.entries)[0], b.entries, RANKER, book=7, hidden=hidden)])
    return [
        (section, link)
        for section in range(a.survey.size)
        for link in candidates_of(a.anchors.of_section(section), links)
    ]


@pytest.fixture(scope="module")
def pair():
    return [Book.model_validate(sample(language)) for language in ("en", "fr")]


def test_with_no_model_and_no_glossary_terms_that_are_spelt_alike_are_linked(pair):
    texts = [node.section.text.casefold() for node in pair[0].nodes()]
    found = {
        texts[section][link.start : link.end]: link.translation.casefold() for section, link in links_between(*pair)
    }
    assert (found["histogram"], found["correlation"]) == ("histogramme", "corrélation")
    assert not {"the", "data", "example", "try"} & found.keys()


def test_a_term_is_never_linked_to_one_with_another_number():
    def diabetes(language, pattern, *numbers):
        names = [pattern.format(number) for number in numbers]
        return book_of(*((name, f"{name}: {name}. {name}.") for name in names), language=language)

    def translations(*numbers):
        english = diabetes("en", "Type {} diabetes", 1, "II")
        links = links_between(english, diabetes("fr", "Diabète de type {}", *numbers))
        return {(section, link.translation) for section, link in links}

    assert translations(2, 1) == {(0, "Diabète de type 1"), (1, "Diabète de type 2")}
    assert translations(1) == {(0, "Diabète de type 1")}


@pytest.mark.parametrize("listed", [{}, {"Хайме III": "James III"}])
def test_a_shared_number_alone_links_no_terms(listed):
    encoder, ranker = load_encoder(DEFAULT_MODEL), shipped_ranker(with_model=True)
    concepts = [Concept(id=theirs, terms={"ru": [ours], "en": [theirs]}) for ours, theirs in listed.items()]
    linker = DefaultLinker(Glossary(concepts=concepts) if listed else None, encoder)

    def monarchs(language, text, *names):
        book = book_of(*((name, text.format(name)) for name in names), language=language)
        return boil_down(Survey(book, linker.prepare(book), encoder), ranker)[0]

    russian = monarchs("ru", "{0} — это монарх. {0}: войны. {0}: флот.", "Пётр I", "Екатерина II", "Иван IV", *listed)
    english = monarchs(
        "en", "{0} is a monarch. {0}: wars. {0}: navy.", "Elizabeth I", "Catherine II", "Henry IV", *listed.values()
    )
    links = best_links(match(russian, english)[0], english, ranker, book=0)
    found = {name.decode() for name in links.translation if b" " in name}
    assert found == {"Catherine II", *listed.values()}


def test_a_word_is_not_translated_as_one_of_its_variants():
    english = Surveyed(book_of(("Vitamins", "Vitamins. " * 4), ("Vitamin A", "Vitamin A. " * 4)))
    french = Surveyed(book_of(("Vitamine A", "La vitamine A. " * 4), language="fr"))
    found = match(english.entries, french.entries)[0]
    pairs = zip(found.term, found.translation, strict=True)
    assert [english.terms[ours] for ours, theirs in pairs if french.terms[theirs] == "vitamine a"] == ["vitamin a"]


def test_nothing_links_to_a_hidden_section(pair):
    targets = sorted({link.target for _, link in links_between(*pair)})
    left = {link.target for _, link in links_between(*pair, hidden=targets[1:])}
    assert targets[0] in left
    assert left.isdisjoint(targets[1:])


def test_the_order_of_two_books_changes_no_bit(pair):
    a, b = (Surveyed(book).entries for book in pair)

    def rows(matches):
        return sorted(zip(matches.term, matches.translation, RANKER.same.chance(matches.features), strict=True))

    assert rows(match(a, b)[0]) == rows(match(b, a)[1]) != []


def test_esa_knows_a_translation_that_is_spelt_differently(pair):
    a, b = map(Surveyed, pair)
    halves = aligned_sections(*LINKER.link(a.survey.vectors, b.survey.vectors)).T
    meanings = [interpret(book.survey, book.kept, book.entries, own) for book, own in zip((a, b), halves, strict=True)]
    found = match_with_esa(a.entries, b.entries, *meanings)
    assert len(found.term) > len(match(a.entries, b.entries)[0].term)
    alike = dict(zip(b.terms, meanings[1].terms @ meanings[0].terms[a.terms.index("sample")], strict=True))
    assert alike["échantillon"] > 2 * max(alike["corrélation"], alike["histogramme"])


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
        texts = [node.section.text for node in source.nodes()]
        for section, link in links_between(source, target):
            assert 0 <= link.start < link.end <= len(texts[section])
            assert link.target < len(target.nodes())
