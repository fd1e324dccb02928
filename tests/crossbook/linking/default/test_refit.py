import numpy as np
import pytest

from crossbook.errors import InputError
from crossbook.linking.default.lexicon import induce_lexicon
from crossbook.linking.default.linker import DefaultLinker
from crossbook.linking.default.refit import Corrections, refit
from crossbook.linking.default.signals import gather_signals


def test_a_teacher_who_prefers_whole_chapters_gets_them_for_other_sections_too(linker, encoder, vectors):
    def widen(source, target):
        first = linker.link(source, target)[0].targets[:, 0]
        narrow = np.flatnonzero(target.outline.depth[first] > 0).tolist()
        grades = {at: {int(first[at]): 0, int(target.outline.chapter[first[at]]): 3} for at in narrow[:22]}
        return Corrections(source, target, grades), first, narrow[22:]

    a, b = vectors.values()
    there, first, others = widen(a, b)

    result = refit(linker.ranker, [there, widen(b, a)[0]])

    assert result.held_back == 44
    assert result.after > result.before
    ranks = [
        (one.link(a, b)[0].targets[others] != b.outline.chapter[first[others], None]).cumprod(axis=1).sum()
        for one in (linker, DefaultLinker(None, encoder, result.weights))
    ]
    assert ranks[1] < ranks[0]


def test_the_last_layer_that_is_refitted_gives_the_scores_that_rank(linker, vectors):
    a, b = vectors.values()
    values, ranker = gather_signals(a, b, induce_lexicon(a, b))[0].values, linker.ranker
    expected = ranker.last_layer(ranker.scaling.inputs(values)) @ ranker.output
    assert ranker.scores(values) == pytest.approx(expected, abs=1e-4)


def test_corrections_without_a_pattern_are_not_adopted(linker, vectors):
    a, b = vectors.values()
    chance = np.random.default_rng(0)
    grades = {section: {int(chance.integers(len(b.outline))): 3} for section in range(20)}
    assert refit(linker.ranker, [Corrections(a, b, grades)]).weights is None


def test_too_few_corrections_are_refused_with_the_minimum(linker, vectors):
    with pytest.raises(InputError, match=r"at least 20 corrected sections.* has 1\."):
        refit(linker.ranker, [Corrections(*vectors.values(), {0: {1: 3}})])
