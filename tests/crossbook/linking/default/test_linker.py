from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple

import numpy as np
import pytest

from crossbook.books.types import Book, Section
from crossbook.evaluation.books import section_ids
from crossbook.linking.default import linker as linker_module
from crossbook.linking.default.linker import DefaultLinker
from crossbook.linking.types import LINKS_PER_BOOK, NONE, TERMS_PER_LINK

COUNTERPARTS = {
    "1.1": "1.1",
    "2.2": "1.4",
    "2.3": "1.5",
    "2.4": "1.6",
    "3.2": "3.3",
    "3.3": "3.4",
    "3.5": "4.2",
    "3.6": "4.4",
    "4.2": "4.5",
    "4.3": "5.3",
    "5.2": "6.3",
    "5.4": "6.4",
    "5.5": "6.5",
    "6.2": "2.2",
}
BIOLOGY = {
    "en": [
        (
            "Photosynthesis",
            "Plants use sunlight to turn water and carbon dioxide into sugar. Chlorophyll absorbs light.",
        ),
        ("The heart", "The heart pumps blood through arteries and veins. Its valves keep the blood flowing one way."),
        ("Genes", "A gene is a stretch of DNA on a chromosome. Children inherit their genes from both parents."),
        ("Nerves", "Neurons carry electrical signals to the brain. They pass a signal on at a synapse."),
        ("Immunity", "White blood cells attack viruses and bacteria. A vaccine teaches the body to make antibodies."),
    ],
    "zh": [
        ("免疫系统", "白细胞攻击病毒和细菌。疫苗使身体产生抗体，抗体能识别病原体。"),
        ("神经系统", "神经元把电信号传到大脑。信号通过突触从一个神经元传给另一个神经元。"),
        ("遗传", "基因是染色体上的一段DNA。孩子从父母双方继承基因。"),
        ("血液循环", "心脏把血液泵入动脉和静脉。心脏瓣膜防止血液倒流。"),
        ("光合作用", "植物利用阳光把水和二氧化碳转化为糖。叶绿素吸收光能。"),
    ],
    "hi": [
        ("प्रतिरक्षा", "श्वेत रक्त कोशिकाएँ वायरस और जीवाणुओं पर हमला करती हैं। टीका शरीर में एंटीबॉडी बनाता है।"),
        ("तंत्रिका तंत्र", "न्यूरॉन विद्युत संकेतों को मस्तिष्क तक ले जाते हैं। संकेत सिनैप्स से आगे बढ़ता है।"),
        ("आनुवंशिकता", "जीन गुणसूत्र पर डीएनए का एक भाग है। बच्चों को जीन माता और पिता से मिलते हैं।"),
        ("हृदय", "हृदय धमनियों और शिराओं में रक्त पंप करता है। वाल्व रक्त को एक दिशा में बहने देते हैं।"),
        ("प्रकाश संश्लेषण", "पौधे सूर्य के प्रकाश से पानी और कार्बन डाइऑक्साइड को शर्करा में बदलते हैं।"),
    ],
}


def book_of(language, sections):
    return Book(language=language, sections=[Section(title=title, text=text) for title, text in sections])


def first_links(links, books):
    """By the English section's id: the German section's id, or None if the link is weak."""
    targets = section_ids(books["de"])
    rows = zip(section_ids(books["en"]), links.targets[:, 0], links.weak[:, 0], strict=True)
    return {section: None if weak else targets[target] for section, target, weak in rows}


def same(one, other):
    return all(map(np.array_equal, astuple(one), astuple(other)))


def check_contract(links, source, target):
    shape = len(source.outline), min(LINKS_PER_BOOK, len(target.outline))
    assert links.targets.shape == links.confidence.shape == links.weak.shape == shape
    assert links.terms.shape == (*shape, TERMS_PER_LINK, 2)
    assert (links.targets.dtype, links.confidence.dtype, links.terms.dtype) == (np.int32, np.float32, np.int32)
    assert all(len(set(row) & set(range(len(target.outline)))) == shape[1] for row in links.targets.tolist())
    assert ((links.confidence >= 0) & (links.confidence <= 1)).all()
    assert (np.diff(links.confidence) <= 0).all()
    assert (np.diff(links.weak.astype(int)) >= 0).all()
    assert (links.terms < [len(source.terms), len(target.terms)]).all()


@pytest.mark.parametrize(("with_glossary", "with_model"), [(False, True), (True, True), (True, False)])
def test_sections_link_to_their_counterparts(books, glossary, encoder, vectors, with_glossary, with_model):
    linker = DefaultLinker(glossary if with_glossary else None, encoder if with_model else None)
    a, b = (linker.prepare(books[language], vectors[language].to_bytes()) for language in ("en", "de"))
    there, back = linker.link(a, b)
    check_contract(there, a, b)
    check_contract(back, b, a)
    assert first_links(there, books).items() >= COUNTERPARTS.items()


def test_a_topic_that_the_other_book_lacks_gets_only_weak_links(linker, books, vectors):
    links, _ = linker.link(vectors["de"], vectors["en"])
    lorenz_curve, price_indexes = (section_ids(books["de"]).index(id) for id in ("1.7", "2.5"))
    assert links.weak[[lorenz_curve, price_indexes]].all()


@pytest.mark.parametrize(("language", "least_shown"), [("zh", 5), ("hi", 3)])
def test_books_of_five_sections_link_with_confidence_in_any_script(linker, language, least_shown):
    """Hindi is not among the languages that the model was tuned for."""
    a, b = (linker.prepare(book_of(one, BIOLOGY[one])) for one in ("en", language))
    for links in linker.link(a, b):
        assert links.targets[:, 0].tolist() == [4, 3, 2, 1, 0]
        assert np.count_nonzero(~links.weak[:, 0]) >= least_shown
        assert links.weak[:, 1:].all()


@pytest.mark.parametrize("language", ["en", "de"])
def test_books_on_unrelated_subjects_get_only_weak_links(linker, books, vectors, language):
    biology = linker.prepare(book_of("en", BIOLOGY["en"]))
    five = linker.prepare(Book(language=language, sections=books[language].sections[0].sections[:5]))
    for statistics in (vectors[language], five):
        assert all(links.weak.all() for links in linker.link(biology, statistics))


@pytest.mark.parametrize("with_glossary", [False, True])
def test_shared_terms_are_translations_that_both_sections_use(books, glossary, encoder, vectors, with_glossary):
    linker = DefaultLinker(glossary if with_glossary else None, encoder)
    a, b = (linker.prepare(books[language], vectors[language].to_bytes()) for language in ("en", "de"))
    links, _ = linker.link(a, b)
    pairs = [(a.terms[x], b.terms[y]) for x, y in links.terms[section_ids(books["en"]).index("2.3"), 0] if x != NONE]
    assert {("standard deviation", "Standardabweichung"), ("variance", "Varianz")} <= set(pairs)
    assert "deviation" not in dict(pairs)

    section, rank, place = np.nonzero(links.terms[..., 0] != NONE)
    in_a, in_b = links.terms[section, rank, place].T
    assert a.subtree_mentions.toarray()[section, in_a].all()
    assert b.subtree_mentions.toarray()[links.targets[section, rank], in_b].all()


def test_links_are_the_same_when_swapped_stored_or_made_in_threads(linker, vectors):
    a, b = vectors.values()
    expected = linker.link(a, b)
    stored_a, stored_b = (linker.load(book.to_bytes()) for book in (a, b))
    with ThreadPoolExecutor(3) as pool:
        for back, there in pool.map(linker.link, [stored_b] * 3, [stored_a] * 3):
            assert same(there, expected[0])
            assert same(back, expected[1])


def test_a_new_edition_encodes_only_what_changed_and_equals_a_fresh_one(encoder, books, vectors, monkeypatch):
    edition = books["en"].model_copy(deep=True)
    edition.sections[1].sections[0].text = "A histogram has bars."
    fresh = DefaultLinker(None, encoder).prepare(edition).to_bytes()
    encoded, encode = [], encoder.encode
    monkeypatch.setattr(encoder, "encode", lambda texts, *rest: encoded.extend(texts) or encode(texts, *rest))
    assert DefaultLinker(None, encoder).prepare(edition, vectors["en"].to_bytes()).to_bytes() == fresh
    assert [text for text in encoded if ". " in text] == ["Histograms and shape. A histogram has bars."]


def test_vectors_of_another_kind_are_ignored(linker, books):
    book = book_of("en", BIOLOGY["en"])
    expected = linker.prepare(book).to_bytes()
    for previous in (b"not vectors", expected[:200], DefaultLinker(None, None).prepare(book).to_bytes()):
        assert linker.prepare(book, previous).to_bytes() == expected


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("with_model", [True, False])
@pytest.mark.parametrize(
    ("language", "sections"),
    [
        ("en", [("Mean", "")]),
        ("en", [("1", "$x^2$ 42"), ("", "the of and")]),
        ("de", [("Übung", "Dasselbe noch einmal.")] * 12),
        ("", [("😀", "a" * 5000)]),
    ],
)
def test_books_with_next_to_no_text_can_be_linked(glossary, encoder, with_model, language, sections):
    linker = DefaultLinker(glossary, encoder if with_model else None)
    odd = linker.load(linker.prepare(book_of(language, sections)).to_bytes())
    for other in (odd, linker.prepare(book_of("en", BIOLOGY["en"]))):
        there, back = linker.link(odd, other)
        check_contract(there, odd, other)
        check_contract(back, other, odd)


@pytest.mark.filterwarnings("error")
def test_huge_books_are_linked_part_by_part(linker, books, vectors, monkeypatch):
    monkeypatch.setattr(linker_module, "MOST_SECTIONS_AT_ONCE", 30)
    a, b = vectors.values()
    there, back = linker.link(a, b)
    check_contract(there, a, b)
    check_contract(back, b, a)
    assert first_links(there, books).items() >= COUNTERPARTS.items()


def test_the_fingerprint_follows_glossary_model_and_weights(linker, glossary, encoder):
    weights = linker.ranker.model_copy(update={"output": linker.ranker.output[::-1]}).model_dump_json()
    refitted = DefaultLinker(None, encoder, weights)
    others = [refitted, DefaultLinker(glossary, encoder), DefaultLinker(None, None)]
    assert len({one.fingerprint for one in (linker, DefaultLinker(None, encoder), *others)}) == 4
    assert DefaultLinker(None, None, weights).fingerprint == others[-1].fingerprint
