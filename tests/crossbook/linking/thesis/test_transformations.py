import numpy as np
import pytest
from scipy import sparse

from crossbook.linking.thesis.config import (
    AddedTerms,
    AllTerms,
    GlossaryTerms,
    LowVarianceTerms,
    Lsa,
    Neighbour,
    Pca,
    Prune,
    UnusedTerms,
)
from crossbook.linking.thesis.space import Space
from crossbook.linking.thesis.transformations import transform

VALUES = np.array([[1, 0, 5, 9], [2, 0, 5, 0], [3, 0, 5, 0], [4, 0, 5, 0], [5, 0, 6, 1]], np.float32)
ORIGINS = ["find_any", "find_any", "find_all", "find_phrase"]
# A chapter with two sections, a second chapter, and another book's chapter.
PARENTS = np.array([-1, 0, 0, -1, -2])


def transformed(*steps):
    return transform(Space(sparse.csc_array(VALUES), np.array(ORIGINS)), steps, PARENTS).values.toarray()


@pytest.mark.parametrize(
    ("terms", "kept"),
    [
        (AllTerms(), []),
        (UnusedTerms(), [0, 2, 3]),
        (LowVarianceTerms(count=2), [0, 3]),
        (LowVarianceTerms(count=0), [0, 1, 2, 3]),
        (LowVarianceTerms(share=0.75), [3]),
        (GlossaryTerms(interpretation="find_any"), [2, 3]),
    ],
)
def test_pruning_removes_the_terms_of_its_filter(terms, kept):
    np.testing.assert_array_equal(transformed(Prune(terms=terms)), VALUES[:, kept])


@pytest.mark.parametrize(("distance", "copied"), [(-1, [3, 3, 2, 1, 3]), (1, [4, 3, 3, 3, 3]), (-2, [3] * 5)])
def test_a_neighbour_is_a_sibling_or_else_the_average(distance, copied):
    result = transformed(Neighbour(distance=distance, weight=0.5))
    np.testing.assert_array_equal(result[:, :4], VALUES)
    np.testing.assert_allclose(result[:, 4], 0.5 * np.array(copied), rtol=1e-6)


@pytest.mark.parametrize("centre", [False, True])
@pytest.mark.parametrize("scale", [False, True])
def test_lsa_is_the_truncated_svd(centre, scale):
    left, singular, _ = np.linalg.svd(VALUES - centre * VALUES.mean(axis=0))
    expected = left[:, :2] * (singular[:2] if scale else 1)
    result = transformed(Lsa(dimensions=2, centre=centre, scale=scale))
    np.testing.assert_allclose(result @ result.T, expected @ expected.T, atol=1e-3)


def test_pca_projects_on_the_eigenvectors_of_the_covariance():
    expected = (VALUES - VALUES.mean(axis=0)) @ np.linalg.eigh(np.cov(VALUES.T))[1][:, -2:]
    result = transformed(Pca(dimensions=2))
    np.testing.assert_allclose(result @ result.T, expected @ expected.T, atol=1e-3)


def test_a_reduction_gives_no_more_dimensions_than_the_data_has():
    assert transformed(Lsa(dimensions=100, scale=False)).shape == (5, 3)


def test_steps_chain_through_their_labels():
    result = transformed(
        Pca(terms=GlossaryTerms(interpretation="find_any"), dimensions=1, label="topics"),
        Neighbour(terms=AddedTerms(label="topics"), weight=1),
        Prune(terms=AddedTerms(label="topics")),
    )
    np.testing.assert_allclose(abs(result), np.c_[VALUES[:, 2:], [0, 0, 1, 2, 0]], atol=1e-5)
