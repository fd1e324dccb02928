"""The tensors of a safetensors file."""

from pathlib import Path

import numpy as np
import safetensors
from numpy.typing import NDArray

_ROWS_AT_ONCE = 8192


class Weights:
    def __init__(self, path: Path) -> None:
        tensors = safetensors.deserialize(path.read_bytes())  # type: ignore[no-untyped-call]
        self._tensors = {name.removeprefix("bert.").removeprefix("roberta."): tensor for name, tensor in tensors}

    def read(self, name: str, rows: slice = slice(None)) -> NDArray[np.float32]:
        tensor = self._tensors[name]
        stored = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}[tensor["dtype"]]
        values = np.frombuffer(tensor["data"], stored).reshape(tensor["shape"])[rows]
        if tensor["dtype"] == "BF16":  # The upper half of a float32, which numpy has no type for.
            return (values.astype(np.uint32) << 16).view(np.float32)
        return values.astype(np.float32)

    def quantised(self, name: str, top: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
        """Whole numbers up to `top`, and what 1 is worth in each row.

        In blocks, because the word table as float32 would be most of a worker's memory.
        """
        blocks, steps = [], []
        for start in range(0, self._tensors[name]["shape"][0], _ROWS_AT_ONCE):
            block = self.read(name, slice(start, start + _ROWS_AT_ONCE))
            largest = np.abs(block).max(axis=1)
            steps.append(np.where(largest > 0, largest, 1) / np.float32(top))
            blocks.append(np.rint(block / steps[-1][:, None]).astype(np.int8))
        return np.concatenate(blocks), np.concatenate(steps)
