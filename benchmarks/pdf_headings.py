"""How well the top two levels of headings are recovered from a PDF whose bookmarks are removed.

    python -m benchmarks.pdf_headings DATA [MORE.pdf ...]

The bookmarks are the answer. A heading is right if its depth and title agree and its page is at most one off.
"""

import argparse
import tempfile
from pathlib import Path
from typing import NamedTuple

import pypdfium2 as pdfium
from rapidfuzz import fuzz, utils

from crossbook.books.pdf.reader import read_pdf

LEVELS = 2


class Entry(NamedTuple):
    depth: int
    page: int
    title: str


def bookmarked(document: pdfium.PdfDocument) -> list[Entry]:
    """A single bookmark that holds all others stands for the book, and is no level."""
    marks = [mark for mark in document.get_toc() if mark.get_dest()]
    top = int(sum(mark.level == 0 for mark in marks) == 1)
    entries = (Entry(mark.level - top, mark.get_dest().get_index() + 1, mark.get_title()) for mark in marks)
    return [entry for entry in entries if 0 <= entry.depth < LEVELS]


def recovered(document: pdfium.PdfDocument, skipped_pages: set[int]) -> list[Entry]:
    kept = [page for page in range(len(document)) if page not in skipped_pages]
    with tempfile.TemporaryDirectory() as folder, pdfium.PdfDocument.new() as copy:
        path = Path(folder, "copy.pdf")
        copy.import_pages(document, kept)
        copy.save(path)
        nodes = read_pdf(path, path.name).book.nodes()
    return [
        Entry(node.depth, kept[node.section.pages[0] - 1] + 1, node.section.title)
        for node in nodes
        if node.depth < LEVELS and node.section.title and node.section.pages
    ]


def contents_pages(document: pdfium.PdfDocument) -> set[int]:
    """The pages with dotted leaders in the first fifth of the book."""
    texts = (document[page].get_textpage().get_text_range() for page in range(len(document) // 5))
    return {page for page, text in enumerate(texts) if text.replace(" ", "").count("." * 10) > 3}


def agree(truth: Entry, found: Entry) -> bool:
    if truth.depth != found.depth or abs(truth.page - found.page) > 1:
        return False
    # A bookmark may start with the number, which a section's title leaves out.
    words = truth.title.split()
    forms = (" ".join(words[skip:]) for skip in range(3))
    return any(fuzz.ratio(form, found.title, processor=utils.default_process) >= 80 for form in forms)


def differences(truth: list[Entry], found: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    missed, extra = [], list(found)
    for entry in truth:
        if match := next((other for other in extra if agree(entry, other)), None):
            extra.remove(match)
        else:
            missed.append(entry)
    return missed, extra


def f1(right: int, wrong: int) -> float:
    return 2 * right / (2 * right + wrong)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path, help="the benchmark data folder")
    parser.add_argument("more", type=Path, nargs="*", help="PDFs to measure in place of the folder's")
    parser.add_argument("--no-contents", action="store_true", help="remove the printed contents too")
    parser.add_argument("--errors", action="store_true", help="list what was missed and what was added")
    arguments = parser.parse_args()
    all_right = all_wrong = 0
    for path in arguments.more or sorted(arguments.shared.glob("files/books/*.pdf")):
        with pdfium.PdfDocument(path) as document:
            if not (truth := bookmarked(document)):
                continue
            found = recovered(document, contents_pages(document) if arguments.no_contents else set())
        missed, extra = differences(truth, found)
        right, wrong = len(truth) - len(missed), len(missed) + len(extra)
        all_right, all_wrong = all_right + right, all_wrong + wrong
        print(f"{path.name:32} {len(truth):4} headings {len(missed):3} missed {len(extra):3} added", end="  ")
        print(f"F1 {f1(right, wrong):.3f}")
        if arguments.errors:
            for kind, entries in (("missed", missed), ("added", extra)):
                print(*(f"  {kind} {e.depth} p.{e.page} {e.title[:70]}\n" for e in entries[:10]), sep="", end="")
    print(f"All headings: F1 {f1(all_right, all_wrong):.3f}")


if __name__ == "__main__":
    main()
