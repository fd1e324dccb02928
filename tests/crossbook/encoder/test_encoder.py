from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL

TEXTS = ["mean", "median", "", "The variance measures spread.", "The banana is a fruit.", "word " * 2000, "a \ud800"]


@pytest.fixture(scope="module")
def encoder():
    return load_encoder(DEFAULT_MODEL)


def test_a_translation_is_nearer_than_another_sentence(encoder):
    translations = encoder.encode(["Die Varianz misst die Streuung.", "方差衡量离散程度。"])
    assert (translations @ encoder.encode(TEXTS).T).argmax(axis=1).tolist() == [3, 3]


def test_any_text_gives_a_unit_vector(encoder):
    vectors = encoder.encode(TEXTS)
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert encoder.encode([]).shape == (0, encoder.dimensions)


def test_a_vector_does_not_depend_on_its_batch_or_thread(encoder):
    with ThreadPoolExecutor(3) as pool:
        alone = np.concatenate(list(pool.map(lambda text: encoder.encode([text]), TEXTS)))
    assert np.array_equal(encoder.encode(TEXTS * 2)[: len(TEXTS)], alone)


def test_only_the_first_tokens_are_read(encoder):
    one, other = encoder.encode(["one two three four five", "one two three six seven"], max_tokens=5)
    assert np.array_equal(one, other)
