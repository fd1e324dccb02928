"""Formulas read the same in every language."""

import re
import zlib
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from crossbook.linking.default.arrays import tally
from crossbook.text.formulas import FORMULA

_BUCKETS = 4096
_LAYOUT = re.compile(r"\\(?:left|right|[bB]igg?[lr]?|q?quad|displaystyle|limits|[,;:! ])(?![a-zA-Z])")
_SYMBOL = re.compile(r"\\[a-zA-Z]+|[^\s{}$&]")


def count_symbols(texts: Sequence[str]) -> sparse.csr_array:
    """TeX commands and pairs of neighbouring symbols. (text x hash)"""
    hashes = [[zlib.crc32(run.encode(errors="replace")) for run in _runs(text)] for text in texts]
    rows = np.repeat(np.arange(len(texts)), [len(row) for row in hashes])
    columns = np.array([value for row in hashes for value in row], np.int64) % _BUCKETS
    return tally(rows, columns, (len(texts), _BUCKETS))


def _runs(text: str) -> list[str]:
    runs = []
    for formula in FORMULA.finditer(text):
        symbols = _SYMBOL.findall(_LAYOUT.sub(" ", formula[0]))
        runs += [symbol for symbol in symbols if len(symbol) > 1] + list(map("".join, pairwise(symbols)))
    return runs
