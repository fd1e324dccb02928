"""CPU time to convert a PDF, against the time pypdfium2 takes to read its text and font sizes.

    python -m benchmarks.pdf_speed DATA [MORE.pdf ...]

The baseline is the cheapest way to those two: one call for a page's text, and one raw call for each character's size.
It leaves out the text matrix, without which many files report a size of 1.

Crossbook is timed as a running worker uses it: child process, tree, text, index and language.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import psutil
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from crossbook.books.reading import read_book

ROUNDS = 5


def baseline(path: Path) -> None:
    with pdfium.PdfDocument(path) as document:
        for page in document:
            textpage = page.get_textpage()
            textpage.get_text_range()
            handle, font_size = textpage.raw, raw.FPDFText_GetFontSize
            for character in range(textpage.count_chars()):
                font_size(handle, character)
            page.close()


def cpu_time() -> float:
    """Of this process, of the launcher of readers, and of the readers that have ended."""
    return time.process_time() + sum(sum(child.cpu_times()[:4]) for child in psutil.Process().children())


def seconds(work: Callable[[Path], object], path: Path) -> float:
    start = cpu_time()
    work(path)
    time.sleep(0.3)  # A reader's time counts once the launcher has seen it end.
    return cpu_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path, help="the benchmark data folder")
    parser.add_argument("more", type=Path, nargs="*", help="PDFs to measure in place of the folder's")
    arguments = parser.parse_args()
    for path in arguments.more or sorted(arguments.shared.glob("files/books/*.pdf")):
        rounds = [(seconds(baseline, path), seconds(read_book, path)) for _ in range(ROUNDS)]
        theirs, ours = map(min, zip(*rounds, strict=True))
        with pdfium.PdfDocument(path) as document:
            print(f"{path.name:32} {len(document):5} pages  pypdfium2 {theirs:5.2f} s", end="  ")
        print(f"Crossbook {ours:5.2f} s  {ours / theirs:.1f}x")


if __name__ == "__main__":
    main()
