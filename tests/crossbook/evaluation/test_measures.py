from math import log2

import numpy as np
import pytest

from crossbook.evaluation.measures import calibration_error, estimate, score
from crossbook.evaluation.types import Labels, Query, RankedLink


def query(number, target="b"):
    return Query("a", str(number), target)


def scored(grades, links):
    return score(Labels("set", {query(0): grades}), {query(0): [RankedLink(section) for section in links]})


def test_ndcg_gives_the_textbook_example_its_published_value():
    # Six results graded 3, 2, 3, 0, 1, 2 have an NDCG of 0.961.
    assert scored({"a": 3, "b": 2, "c": 3, "e": 1, "f": 2}, "abcdef")["ndcg@10"] == pytest.approx(0.961, abs=5e-4)


def test_the_thesis_form_does_not_discount_the_second_place():
    figures = scored({"a": 3}, "xa")
    assert (figures["thesis ndcg@10"], figures["ndcg@10"]) == pytest.approx((1, 1 / log2(3)))
    assert scored({"a": 3}, "xyza")["thesis ndcg@10"] == pytest.approx(0.5)


def test_the_thesis_form_averages_over_pairs_of_books():
    labels = Labels("set", {query(0): {"x": 3}, query(1): {"x": 3}, query(2): {"x": 3}, query(0, "c"): {"x": 3}})
    figures = score(labels, {query(0, "c"): [RankedLink("x")]})
    assert (figures["ndcg@10"], figures["thesis ndcg@10"]) == (0.25, 0.5)


def test_a_repeated_link_counts_once_and_the_eleventh_not_at_all():
    assert scored({"a": 3, "b": 3}, "aab")["ndcg@10"] == 1
    assert scored({"k": 3}, "abcdefghijk")["ndcg@10"] == 0


def test_each_measure_counts_only_the_queries_that_it_is_about():
    grades = [{"x": 2, "y": 1}, {"x": 3}, {"y": 1}, {}, {}]
    links = [
        [RankedLink("y"), RankedLink("x")],
        [RankedLink("x", weak=True)],
        [RankedLink("y")],
        [RankedLink("x", weak=True)],
        [RankedLink("x")],
    ]
    queries = [query(number) for number in range(5)]
    figures = estimate(Labels("set", dict(zip(queries, grades, strict=True))), dict(zip(queries, links, strict=True)))
    assert {name: (e.value, e.queries) for name, e in figures.items() if "ndcg" not in name} == {
        "hit@1": (0.5, 2),
        "hit@3": (1, 2),
        "shown": (0.5, 2),
        "silent": (0.5, 2),
        "precision": (0, 3),
    }


def test_calibration_error_weighs_each_bin_by_its_size():
    confidence, correct = np.array([0.25, 0.25, 0.25, 0.25, 1.0]), np.array([1, 0, 0, 0, 0])
    assert calibration_error(confidence, correct) == pytest.approx(0.2)


def test_calibration_is_that_of_first_links_weak_or_not():
    labels = Labels("set", {query(0): {"x": 3}, query(1): {}})
    rankings = {
        query(0): [RankedLink("x", False, 0.8), RankedLink("y", False, 0.7)],
        query(1): [RankedLink("x", True, 0.1)],
    }
    assert score(labels, rankings)["calibration error"] == pytest.approx(0.15)


def test_the_interval_of_a_share_is_that_of_the_binomial_and_repeats():
    labels = Labels("set", {query(number): {"x": 3} for number in range(400)})
    rankings = {query(number): [RankedLink("x")] for number in range(200)}
    figure = estimate(labels, rankings)["hit@1"]
    assert (figure.low, figure.value, figure.high) == pytest.approx((0.451, 0.5, 0.549), abs=0.01)
    assert estimate(labels, rankings)["hit@1"] == figure
