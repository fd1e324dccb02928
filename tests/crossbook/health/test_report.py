from itertools import permutations

import pytest

from crossbook.health.report import assess, chapters_of
from crossbook.profiles.wording import Wording
from tests.samples import sample
from tests.wordings import BAKING, baking, demo_vectors, linker, position, vectors_of, wording_of

LANGUAGES = frozenset(["en", "de", "fr"])


def report_on(*books, glossary_languages=None, **options):
    linked = {
        (a, b): int((~linker(**options).link(books[a], books[b])[0].weak[:, 0]).sum())
        for a, b in permutations(range(len(books)), 2)
    }
    return assess([Wording.of(book) for book in books], linked, glossary_languages)


def test_a_book_of_another_subject_is_warned_of_even_as_the_only_one_of_its_language():
    halves = [vectors_of(sample("en", chapters), model=True) for chapters in (slice(2, 5), slice(3, 6))]
    report = report_on(*halves, vectors_of(baking("de"), model=True), model=True)
    assert [health.findings for health in report] == [[], [], ["off_topic"]]
    assert (report[2].relatedness, report[2].related_books, report[2].compared_books) == (None, 0, 2)


def test_without_a_model_books_of_different_languages_are_said_not_to_be_checked():
    report = report_on(demo_vectors("en"), vectors_of(baking("de")))
    assert [(health.findings, health.compared_books) for health in report] == [(["not_checked"], 0)] * 2


def test_the_book_that_belongs_least_in_its_language_ranks_last_and_is_warned_of_without_a_model():
    books = [wording_of(book) for book in (sample("en", slice(4)), baking(), sample("en", slice(3, 6)))]
    report = assess(books, {}, None)
    assert [health.findings for health in report] == [[], ["off_topic"], []]
    belonging = [health.relatedness.belonging for health in report]
    assert belonging[1] < -1 < min(belonging[0], belonging[2])


@pytest.mark.parametrize("chapters", [1, 3])
def test_the_chapters_of_an_off_topic_book_rank_last_though_they_are_most(chapters):
    recipes = baking()
    recipes["sections"] = [{"title": "Baking", "text": text} for text in baking_chapters(chapters)]
    books = [vectors_of(book, model=True) for book in (recipes, baking("de"), sample("en"))]
    ours, _, stranger = report_on(*books, model=True)
    assert (ours.findings, stranger.findings) == ([], ["off_topic"])
    own, foreign = ([chapter.relatedness.belonging for chapter in health.chapters] for health in (ours, stranger))
    assert (len(own), len(foreign)) == (chapters, 6)
    assert max(foreign) < min(own)


def baking_chapters(count):
    texts = [text for _, text in BAKING["en"]]
    return [" ".join(texts[at::count] * 4) for at in range(count)]


def test_a_foreign_chapter_ranks_last_in_a_single_book():
    book = sample("en", slice(2, 6))
    book["sections"].insert(1, baking()["sections"][0])
    book["sections"][1]["text"] = " ".join(section["text"] for section in book["sections"][1]["sections"])
    [health] = assess([wording_of(book)], {}, None)
    assert health.findings == []
    assert min(health.chapters, key=lambda chapter: chapter.relatedness.belonging).position == position(book, "b")


def test_the_glossary_is_judged_for_each_book():
    spanish = {"language": "es", "sections": [{"title": "Media", "text": "La media de la muestra."}]}
    books = [
        Wording.of(demo_vectors("en", glossary=True)),
        *(wording_of(book, glossary=True) for book in (baking(), spanish)),
    ]
    assert [assess([book], {}, LANGUAGES)[0].findings for book in books] == [
        [],
        ["glossary_barely_covers"],
        ["glossary_lacks_language"],
    ]


def test_chapters_are_found_below_a_heading_that_wraps_the_book_and_a_preface_is_left_out():
    book = sample("en")
    preface = {"id": "preface", "title": "Preface", "text": "Thanks to all who read the drafts. " * 20}
    book["sections"] = [{"id": "all", "title": "The book", "sections": [preface, *book["sections"]]}]
    assert chapters_of(wording_of(book)).tolist() == [position(book, chapter) for chapter in "123456"]


def test_books_without_words_get_a_report():
    empty = wording_of({"language": "en", "sections": [{"title": "1"}]})
    assert [health.chapters for health in assess([empty, empty], {}, None)] == [[], []]
    assert assess([], {}, None) == []
