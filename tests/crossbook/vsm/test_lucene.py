import random
import subprocess
import sys

import numpy as np
import pytest

from crossbook.vsm.documents import Documents
from crossbook.vsm.phrases import Phrases
from crossbook.vsm.scoring import SparseIndex, concept_scores


def as_lucene_stores(length):
    """Above 24, only the four leading bits of the excess are kept."""
    dropped = max(max(length - 24, 0).bit_length() - 4, 0)
    return length - (length - 24) % 2**dropped


@pytest.mark.parametrize("interpretation", ["find_phrase", "find_all", "find_any"])
def test_both_engines_give_the_same_scores_but_for_the_rounding_of_lengths(interpretation):
    from crossbook.vsm.lucene import LuceneIndex

    rng = random.Random(3)

    def letters(alphabet, least, most):
        return "".join(rng.choices(alphabet, k=rng.randint(least, most)))

    phrases = Phrases([[letters("abcdefghijz", 1, 4) for _ in range(rng.randint(0, 3))] for _ in range(150)], list)
    texts = [letters("aaabbcdefghijxy", 0, rng.choice([0, 8, 30, 400])) for _ in range(40)]
    documents = Documents.of(phrases, texts, [i + 5 if i % 5 == 0 else i + 1 for i in range(40)])
    counts = documents.count(phrases)
    ours = concept_scores(phrases, SparseIndex(phrases, counts), interpretation).toarray()
    lucenes = concept_scores(phrases, LuceneIndex(phrases, documents), interpretation).toarray()

    rounding = np.array([length / as_lucene_stores(length) if length else 1 for length in map(int, counts.lengths)])
    assert np.count_nonzero(ours) > 500
    assert rounding.max() > 1.05
    np.testing.assert_allclose(lucenes, ours * np.sqrt(rounding)[:, None], rtol=1e-5)


def test_without_the_extra_the_error_says_what_to_install():
    program = "import sys; sys.modules['pyserini'] = None; import crossbook.vsm.lucene"
    last_line = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr.splitlines()[-1]
    assert "SetupError" in last_line
    assert "crossbook[lucene]" in last_line


def test_linear_algebra_still_has_its_stack_after_java_has_started():
    code = "import crossbook.vsm.java, numpy; numpy.linalg.inv(numpy.tri(400))"

    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
