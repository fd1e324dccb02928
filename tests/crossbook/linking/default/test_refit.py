import numpy as np
import pytest

from crossbook.errors import InputError
from crossbook.linking.default.linker import DefaultLinker
from crossbook.linking.default.refit import Corrections, refit


def test_a_teacher_who_prefers_whole_chapters_gets_them_for_other_sections_too(linker, encoder, vectors):
    a, b = vectors.values()
    first = linker.link(a, b)[0].targets[:, 0]
    narrow = np.flatnonzero(b.outline.depth[first] > 0).tolist()
    corrected, others = narrow[:22], narrow[22:]
    grades = {section: {int(first[section]): 0, int(b.outline.chapter[first[section]]): 3} for section in corrected}

    result = refit(linker.ranker, [Corrections(a, b, grades)])

    assert result.held_back == len(corrected)
    assert result.after > result.before
    ranks = [
        (one.link(a, b)[0].targets[others] != b.outline.chapter[first[others], None]).cumprod(axis=1).sum()
        for one in (linker, DefaultLinker(None, encoder, result.weights))
    ]
    assert ranks[1] < ranks[0]


def test_corrections_without_a_pattern_are_not_adopted(linker, vectors):
    a, b = vectors.values()
    chance = np.random.default_rng(0)
    grades = {section: {int(chance.integers(len(b.outline))): 3} for section in range(20)}
    assert refit(linker.ranker, [Corrections(a, b, grades)]).weights is None


def test_too_few_corrections_are_refused_with_the_minimum(linker, vectors):
    with pytest.raises(InputError, match=r"at least 20 corrected sections.* has 1\."):
        refit(linker.ranker, [Corrections(*vectors.values(), {0: {1: 3}})])
