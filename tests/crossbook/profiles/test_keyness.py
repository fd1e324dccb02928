import numpy as np
import pytest
from scipy import sparse
from scipy.stats import power_divergence

from crossbook.profiles.keyness import best_per_row, log_likelihood


def test_keyness_is_the_g_test_against_the_rest_and_zero_for_underuse():
    counts = sparse.csr_array(np.array([[30, 1]], np.float32))
    keyness = log_likelihood(counts, np.array([1000]), np.array([230, 5000]), 1_001_000).toarray()[0]
    observed = np.array([30, 200])
    expected = observed.sum() * np.array([1000, 1_000_000]) / 1_001_000
    assert keyness[0] == pytest.approx(power_divergence(observed, expected, lambda_="log-likelihood")[0], rel=0.01)
    assert keyness[1] == 0


def test_only_the_greatest_values_of_each_row_are_kept():
    rows = sparse.csr_array(np.array([[1, 5, 3, 4], [0, 0, 0, 0], [9, 0, 1, 0]], np.float32))
    assert best_per_row(rows, 2, least=1).toarray().tolist() == [[0, 5, 0, 4], [0, 0, 0, 0], [9, 0, 0, 0]]
