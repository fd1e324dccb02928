"""CPU time to convert a PDF, against the time pypdfium2 takes to read its text and font sizes.

    python -m benchmarks.pdf_speed SHARED [MORE.pdf ...]

The baseline is the cheapest way to those two: one call for a page's text, and one raw call for each character's size.
It leaves out the text matrix, without which many files report a size of 1.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from crossbook.books.finishing import finish
from crossbook.books.pdf.reader import read_pdf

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


def convert(path: Path) -> None:
    finish(read_pdf(path, path.name), path.name)


def seconds(work: Callable[[Path], None], path: Path) -> float:
    start = time.process_time()
    work(path)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path, help="the benchmark data folder")
    parser.add_argument("more", type=Path, nargs="*", help="PDFs to measure in place of the folder's")
    arguments = parser.parse_args()
    for path in arguments.more or sorted(arguments.shared.glob("files/books/*.pdf")):
        rounds = [(seconds(baseline, path), seconds(convert, path)) for _ in range(ROUNDS)]
        theirs, ours = map(min, zip(*rounds, strict=True))
        with pdfium.PdfDocument(path) as document:
            print(f"{path.name:32} {len(document):5} pages  pypdfium2 {theirs:5.2f} s", end="  ")
        print(f"Crossbook {ours:5.2f} s  {ours / theirs:.2f}x")


if __name__ == "__main__":
    main()
