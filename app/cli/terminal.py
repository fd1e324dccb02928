"""Progress bars and warnings, on standard error. Bars appear only on a terminal."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from crossbook.progress import Progress


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}"
    with tqdm(total=1.0, desc=label, bar_format=layout, disable=None, leave=False, delay=0.3, miniters=0) as bar:

        def show(share: float) -> None:
            bar.update(max(0.0, min(share, 0.9999) - bar.n))

        yield show


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        tqdm.write(f"Warning: {warning}", file=sys.stderr)
