import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import snapshot_download

from crossbook.encoder import conversion
from crossbook.encoder.encoder import Encoder
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL, DEFAULT_REVISION

TELEMETRY = "ORT_DISABLE_TELEMETRY"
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


def test_thinning_leaves_short_texts_alone_and_hardly_moves_long_ones(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(conversion, "_THINNING", {})
    source = snapshot_download(DEFAULT_MODEL, revision=DEFAULT_REVISION, allow_patterns=conversion.SOURCE_FILES)
    conversion.convert(Path(source), tmp_path)
    paragraph = (
        "A sample is drawn because asking everybody costs too much. Its mean differs from that of the population, "
        "and would differ again in another sample. The standard error says by how much it usually does, and it "
        "shrinks with the root of the sample's size, so that four times the data halve it."
    )
    texts = ["standard error", paragraph]
    short, long = (encoder.encode(texts) * Encoder(tmp_path).encode(texts)).sum(axis=1)
    assert short > 0.9995
    assert 0.98 < long < 0.9995


def test_the_runtime_is_told_not_to_report_before_it_loads():
    script = f"""
import os, sys
sys.addaudithook(lambda event, of: event == "import" and of[0] == "onnxruntime" and print(os.environ[{TELEMETRY!r}]))
import worker.tasks, app.main
from crossbook.encoder.loading import load_encoder
load_encoder({DEFAULT_MODEL!r})
"""
    printed = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {TELEMETRY: "0"}, text=True)
    assert printed.split() == ["1"]
