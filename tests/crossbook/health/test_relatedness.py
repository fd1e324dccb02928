import numpy as np
import pytest
from scipy import sparse
from scipy.stats import chi2_contingency, spearmanr

from crossbook.health.relatedness import chi_square, relatedness, spearman


def test_spearman_is_taken_over_the_shared_words():
    random = np.random.default_rng(0)
    own, others = random.integers(1, 9, 40), random.integers(0, 5, (3, 40))
    expected = [spearmanr(own[other > 0], other[other > 0]).statistic for other in others]
    assert spearman(own, others) == pytest.approx(expected)
    assert spearman(own, np.zeros((1, 40))).tolist() == [0]


def test_chi_square_is_pearsons_for_each_token():
    own, other = np.array([50, 30, 20]), np.array([10, 30, 60])
    expected = chi2_contingency([own, other]).statistic / 200
    assert chi_square(own, np.array([other, 7 * other, own])) == pytest.approx([expected, expected, 0])


def test_common_tokens_are_a_mean_over_the_other_documents():
    counts = sparse.csr_array(np.array([[1, 2, 3, 0], [4, 1, 0, 0], [0, 1, 0, 8]], np.float32))
    assert [found.common_tokens for found in relatedness(counts, np.ones(counts.shape[0], bool))] == [1.5, 1.5, 1]


def test_strangers_that_resemble_each_other_still_come_last():
    random = np.random.default_rng(0)
    subject, foreign = random.dirichlet(np.full(300, 0.1), 2)
    hosts = [random.multinomial(800, (subject + random.dirichlet(np.full(300, 0.1))) / 2) for _ in range(16)]
    counts = sparse.csr_array(np.vstack([hosts, random.multinomial(800, foreign, 4)]).astype(np.float32))
    belonging = [found.belonging for found in relatedness(counts, np.ones(counts.shape[0], bool))]
    assert set(np.argsort(belonging)[:4]) == {16, 17, 18, 19}
    assert np.median(belonging) == pytest.approx(0, abs=0.01)
