import random

import numpy as np

from crossbook.terms.links import TARGETS_PER_ANCHOR, TermLinks, links_of_section, merge, update


def links_into(book, *rows):
    """A row is a term's number, where it starts, and the confidence. Each anchor is five characters of section 0."""
    term, start, confidence = np.array(rows).reshape(-1, 3).T
    term, start, zeros = term.astype(np.int32), start.astype(np.int32), np.zeros(len(term), np.int32)
    translation = np.array([f"Größe {number}".encode() for number in term], "S")
    floats = confidence.astype(np.float32), zeros.astype(np.float32)
    return TermLinks(zeros, start, start + 5, term, zeros + book, zeros, translation, *floats)


def shown(links, may_show=lambda book, position: True):
    return [(link.term, link.book) for link in links_of_section(links, 0, may_show)]


def test_the_size_does_not_grow_with_the_number_of_books():
    links = merge([links_into(book, (1, 0, 0.7 + book / 200)) for book in range(50)])
    assert links.book.tolist() == [49, 48, 47, 46][:TARGETS_PER_ANCHOR]


def test_a_target_that_may_not_be_shown_gives_way_to_the_next_best():
    links = merge([links_into(1, (1, 0, 0.9), (2, 10, 0.95)), links_into(2, (1, 0, 0.8))])
    assert shown(links) == [(2, 1), (1, 1)]
    assert shown(links, lambda book, position: book != 1) == [(1, 2)]


def test_of_two_anchors_that_overlap_the_better_one_stays():
    links = merge([links_into(1, (1, 0, 0.8), (2, 3, 0.9), (3, 8, 0.7))])
    assert shown(links) == [(2, 1), (3, 1)]
    assert links_of_section(links, 0, lambda *_: True)[0].translation == "Größe 2"


def test_books_coming_and_going_leave_the_links_of_a_full_recompute():
    chance = random.Random(1)
    books = {
        book: links_into(book, *((term, 10 * term, chance.random()) for term in range(6) if chance.random() < 0.8))
        for book in range(12)
    }
    links, present, rebuilds = TermLinks.empty(), set(), 0
    for _ in range(400):
        book = chance.choice(list(books))
        links = update(links, {book}, TermLinks.empty() if book in present else books[book])
        present ^= {book}
        afresh = merge([TermLinks.empty(), *(books[book] for book in present)])
        if links is None:
            links, rebuilds = afresh, rebuilds + 1
        assert shown(links) == shown(afresh)
    assert 0 < rebuilds < 40
