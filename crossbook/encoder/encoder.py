"""Runs a converted model."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel
from tokenizers import Tokenizer, Truncation

from crossbook.progress import Progress, unwatched

FORMAT = 2
"""Of converted models. Raise it when the conversion changes."""
DESCRIPTION_FILE = "encoder.json"
NETWORK_FILE = "network.onnx"
TOKENIZER_FILE = "tokenizer.json"
_TOKENS_PER_BATCH = 512
"""Enough for fast matrix products, and few enough that a batch stays in the processor's cache."""
_MOST_CHARACTERS_PER_TOKEN = 20


class Description(BaseModel):
    fingerprint: str
    dimensions: int
    max_tokens: int


class Encoder:
    """Thread-safe. A text's vector does not depend on the texts that are encoded with it, bit for bit."""

    def __init__(self, folder: Path) -> None:
        self._description = Description.model_validate_json((folder / DESCRIPTION_FILE).read_bytes())
        self.fingerprint = self._description.fingerprint
        self.dimensions = self._description.dimensions
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE)).compile()
        self._session = _start_session(folder / NETWORK_FILE)
        self._threads = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

    def encode(
        self, texts: Sequence[str], max_tokens: int | None = None, progress: Progress = unwatched
    ) -> NDArray[np.float32]:
        """Unit vectors of each text's first `max_tokens` tokens, or of all that the model takes. (text x dimension)"""
        limit = min(max_tokens or self._description.max_tokens, self._description.max_tokens)
        tokens = self._tokenize(texts, limit)
        batches = list(_batches_of_equal_length(tokens))
        vectors = np.empty((len(texts), self.dimensions), np.float32)
        pool = ThreadPoolExecutor(self._threads)
        try:
            results = pool.map(lambda batch: self._run([tokens[row] for row in batch]), batches)
            for done, (batch, result) in enumerate(zip(batches, results, strict=True), 1):
                vectors[batch] = result
                progress(done / len(batches))
        finally:
            # After Ctrl-C, nobody should have to wait for the rest of a book.
            pool.shutdown(cancel_futures=True)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def _tokenize(self, texts: Sequence[str], limit: int) -> list[list[int]]:
        # The tokenizer rejects lone surrogates.
        starts = [text[: limit * _MOST_CHARACTERS_PER_TOKEN].encode(errors="replace").decode() for text in texts]
        encodings = self._tokenizer.encode_batch(starts, padding=None, truncation=Truncation(limit))
        return [encoding.ids for encoding in encodings]

    def _run(self, tokens: list[list[int]]) -> NDArray[np.float32]:
        return np.asarray(self._session.run(None, {"tokens": np.array(tokens, np.int64)})[0])


def _start_session(network: Path) -> Any:
    # ONNX Runtime reports to Microsoft unless this is set before it loads.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Higher levels fuse the layer norms into a kernel that is ten times as slow.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])


def _batches_of_equal_length(tokens: list[list[int]]) -> Iterator[list[int]]:
    """Padding would cost time, and would change the last bits of a vector with the company that its text keeps."""
    rows_by_length = defaultdict(list)
    for row, ids in enumerate(tokens):
        rows_by_length[len(ids)].append(row)
    for length, rows in sorted(rows_by_length.items(), reverse=True):
        size = max(1, _TOKENS_PER_BATCH // length)
        for start in range(0, len(rows), size):
            yield rows[start : start + size]
