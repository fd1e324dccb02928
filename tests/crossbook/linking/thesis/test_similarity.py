import numpy as np
from scipy import sparse

from crossbook.linking.default.outline import Outline
from crossbook.linking.thesis.similarity import cosine, with_parent_baseline


def outline(parents, ends):
    return Outline(np.array(parents, np.int32), np.array(ends, np.int32), np.ones(len(ends), np.float32))


def test_cosine_holds_over_many_terms_and_is_zero_for_an_empty_section():
    values = np.random.default_rng(0).normal(size=(7, 2500)).astype(np.float32)
    unit = values / np.linalg.norm(values, axis=1, keepdims=True)
    values[0] = unit[0] = 0
    np.testing.assert_allclose(cosine(sparse.csc_array(values), 3), unit[:3] @ unit[3:].T, atol=1e-6)


def test_the_baseline_recurs_up_to_the_chapters():
    a, b = outline([0, 0, 1, 2, 4], [4, 4, 4, 4, 5]), outline([0, 0, 0], [3, 2, 3])
    own, of_parents = np.random.default_rng(0).uniform(0.1, 1, (2, 5, 3))

    def blend(scores, i, j):
        parents = a.parent[i], b.parent[j]
        baseline = of_parents[i, j] if parents == (i, j) else blend(of_parents, *parents)
        return (scores[i, j] * baseline**0.5) ** (1 / 1.5)

    expected = [[blend(own, i, j) for j in range(3)] for i in range(5)]
    np.testing.assert_allclose(with_parent_baseline(own, of_parents, a, b, 0.5), expected)
