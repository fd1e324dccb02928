import numpy as np
import pytest
from scipy import sparse

from crossbook.linking.default.arrays import raised, sparse_unit, unit, with_values
from crossbook.linking.default.similarity import centre, products, translated_cosines, usualness


def test_centring_the_cosines_equals_centring_the_vectors():
    a, b = (sparse_unit(sparse.random_array((n, 40), density=0.3, format="csr", rng=n)) for n in (6, 600))
    dense_a, dense_b = (unit(rows.toarray() - rows.sum(axis=0) / (rows.shape[0] + 4)) for rows in (a, b))
    assert centre(products(a, b), usualness(a), usualness(b)) == pytest.approx(dense_a @ dense_b.T, abs=1e-5)


def test_translated_cosines_are_the_mean_of_translating_either_side():
    a, b = (sparse_unit(sparse.random_array((n, 40), density=0.3, format="csr", rng=n)) for n in (6, 600))
    lexicon = sparse.random_array((40, 40), density=0.1, format="csr", rng=0, dtype=np.float32)

    def centred(rows):
        return unit(rows - rows.sum(axis=0) / (len(rows) + 4))

    sides = [(unit(a.toarray() @ lexicon), b.toarray()), (a.toarray(), unit(b.toarray() @ lexicon.T))]
    plain, without_means = translated_cosines(a, b, lexicon)
    assert plain == pytest.approx(sum(ours @ theirs.T for ours, theirs in sides) / 2, abs=1e-5)
    assert without_means == pytest.approx(
        sum(centred(ours) @ centred(theirs).T for ours, theirs in sides) / 2, abs=1e-5
    )


def test_sorting_a_derived_array_leaves_the_original_intact():
    original = sparse.csr_array((np.array([1, 2], np.float32), [1, 0], [0, 2]))
    with_values(original, original.data * 2).sort_indices()
    raised(original, 2).sort_indices()
    assert original.toarray().tolist() == [[2, 1]]
