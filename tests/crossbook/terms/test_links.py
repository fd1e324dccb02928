import random

import numpy as np

from crossbook.terms.links import TARGETS_PER_TERM, Anchors, TermLinks, candidates_of, choose, merge, update


def links_into(book, *rows):
    """A row is a term's number and the confidence."""
    term, confidence = np.array(rows).reshape(-1, 2).T
    term, zeros = term.astype(np.int32), np.zeros(len(term), np.int32)
    translation = np.array([f"Größe {number}".encode() for number in term], "S")
    return TermLinks(term, zeros + book, zeros, translation, confidence.astype(np.float32), zeros.astype(np.float32))


def chosen(links, may_show=lambda book, position: True, starts=range(0, 60, 10), chances=1.0):
    """Each term, from 0, has an anchor of five characters."""
    start = np.array(starts)
    anchors = Anchors(0 * start, np.arange(len(start)), start, start + 5, np.broadcast_to(chances, len(start)))
    return choose(candidates_of(anchors.of_section(0), links, least=0.5), may_show)


def shown(*arguments, **keywords):
    return [(link.term, link.book) for link in chosen(*arguments, **keywords)]


def test_the_size_does_not_grow_with_the_number_of_books():
    links = merge([links_into(book, (1, 0.7 + book / 200)) for book in range(50)])
    assert links.book.tolist() == [49, 48, 47, 46][:TARGETS_PER_TERM]


def test_a_target_that_may_not_be_shown_gives_way_to_the_next_best():
    links = merge([links_into(1, (1, 0.9), (2, 0.95)), links_into(2, (1, 0.8))])
    assert shown(links) == [(2, 1), (1, 1)]
    assert shown(links, lambda book, position: book != 1) == [(1, 2)]


def test_of_two_anchors_that_overlap_the_better_one_stays():
    links = merge([links_into(1, (0, 0.8), (1, 0.9), (2, 0.7))])
    assert [link.translation for link in chosen(links, starts=[0, 3, 8])] == ["Größe 1", "Größe 2"]


def test_a_doubtful_use_of_a_term_ranks_lower_or_is_left_out():
    links = merge([links_into(1, (0, 0.9), (1, 0.9), (2, 0.8))])
    assert shown(links, starts=[0, 10, 20], chances=[0.4, 0.7, 1]) == [(2, 1), (1, 1)]


def test_books_coming_and_going_leave_the_links_of_a_full_recompute():
    chance = random.Random(1)
    books = {
        book: links_into(book, *((term, chance.uniform(0.5, 1)) for term in range(6) if chance.random() < 0.8))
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
