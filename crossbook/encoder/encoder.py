"""Runs a converted model."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Literal

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel
from tokenizers import Tokenizer, Truncation

from crossbook.progress import Progress, unwatched

DESCRIPTION_FILE = "encoder.json"
TOKENIZER_FILE = "tokenizer.json"
_TOKENS_PER_BATCH = 512
"""Enough for fast matrix products, and few enough that a batch stays in the processor's cache."""
_MOST_CHARACTERS_PER_TOKEN = 20

# CTranslate2 leaves these kernels off unless asked; they take a sixth off the time.
if {"X86_V4", "AVX512_SKX"} & set(np.show_config("dicts")["SIMD Extensions"].get("found", ())):
    os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")

Pooling = Literal["first", "mean"]


class Description(BaseModel):
    fingerprint: str
    pooling: Pooling
    dimensions: int
    max_tokens: int


class Encoder:
    """Thread-safe. A text's vector does not depend on the texts that are encoded with it, bit for bit."""

    def __init__(self, folder: Path) -> None:
        self._description = Description.model_validate_json((folder / DESCRIPTION_FILE).read_bytes())
        self.fingerprint = self._description.fingerprint
        self.dimensions = self._description.dimensions
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE)).compile()
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._model = ctranslate2.Encoder(str(folder), compute_type="int8", inter_threads=cores, intra_threads=1)
        # One more than the model runs at once, so that a batch is always waiting.
        self._threads = cores + 1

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
        output = self._model.forward_batch(tokens)
        states = np.asarray(output.last_hidden_state)
        pooled: NDArray[np.float32] = states[:, 0].copy() if self._description.pooling == "first" else states.mean(1)
        return pooled


def _batches_of_equal_length(tokens: list[list[int]]) -> Iterator[list[int]]:
    """Padding would cost time, and would change the last bits of a vector with the company that its text keeps."""
    rows_by_length = defaultdict(list)
    for row, ids in enumerate(tokens):
        rows_by_length[len(ids)].append(row)
    for length, rows in sorted(rows_by_length.items(), reverse=True):
        size = max(1, _TOKENS_PER_BATCH // length)
        for start in range(0, len(rows), size):
            yield rows[start : start + size]
