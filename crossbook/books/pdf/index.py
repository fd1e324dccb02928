"""The back-of-book index: terms in alphabetical order, each followed by page numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from crossbook.books.numbering import comparable, roman_value
from crossbook.books.pdf.body import Body
from crossbook.books.pdf.characters import WORD
from crossbook.books.pdf.hyphens import Spelling
from crossbook.books.pdf.types import Line

_REFERENCE = re.compile(r"(\d{1,4}|[ivxl]{1,7})(?:[–—-](\d{1,4}|[ivxl]{1,7}))?(?:ff?\.?|[nt])?")
_CROSS_REFERENCE = re.compile(r"[,.(] ?(?:see|siehe|s\.|voir|véase|ver|vedi|zie|см\.) .*|^(?:see|siehe|voir) .*", re.I)
_MIN_ENTRIES = 10
_MAX_RANGE = 30


@dataclass(frozen=True, slots=True)
class Term:
    text: str
    pages: list[int]


@dataclass(frozen=True, slots=True)
class Index:
    terms: list[Term]
    positions: set[int]
    """The lines of its entries."""


def read_index(body: Body, labels: list[str], spelling: Spelling) -> Index:
    page_of = {label.lower(): page for page, label in reversed(list(enumerate(labels)))}
    index = Index([], set())
    for run in _runs(body, page_of):
        entries = list(_entries([body.lines[position] for position in run]))
        initials = [comparable(main)[:1] for main, sub, _ in entries if not sub]
        ordered = sum(a <= b for a, b in pairwise(initials)) >= 0.85 * (len(initials) - 1)
        if len(initials) >= _MIN_ENTRIES and ordered and len(set(initials)) > 3:
            index.positions.update(run)
            pages: dict[str, list[int]] = defaultdict(list)
            for main, sub, references in entries:
                pages[spelling.join([main, sub]).strip()] += _pages(references, page_of)
            index.terms.extend(Term(text, found) for text, found in pages.items() if found and WORD.search(text))
    return index


def _runs(body: Body, page_of: dict[str, int]) -> Iterator[list[int]]:
    """Stretches in the book's second half where most lines end in page numbers."""
    last = body.lines[-1].page
    run: list[int] = []
    for page in range(last // 2, last + 1):
        on_page = body.on_page(page)
        ends = (body.lines[position].text.rstrip(",").rpartition(" ")[2] for position in on_page)
        entries = [p for p, end in zip(on_page, ends, strict=True) if _pages([end.lstrip(".")], page_of)]
        if entries and len(entries) >= 0.45 * (entries[-1] + 1 - entries[0]) and len(entries) >= (2 if run else 6):
            start = on_page.start if run and entries[0] - on_page.start < 4 else entries[0]
            while start > on_page.start and (len(body.lines[start - 1].text) == 1):
                start -= 1
            run += range(start, entries[-1] + 1)
            if on_page.stop - entries[-1] <= 4:
                continue
        if run:
            yield run
            run = []
    if run:
        yield run


def _entries(lines: list[Line]) -> Iterator[tuple[str, str, list[str]]]:
    """Main term, subentry and references. A line that is indented within its column belongs to the term above."""
    lefts: dict[int, set[int]] = defaultdict(set)
    for line in lines:
        lefts[line.page].add(round(line.left))
    main = sub = ""
    for line in lines:
        text, references = _split(line.text)
        text = _CROSS_REFERENCE.sub("", text)
        indented = any(0.5 * line.size < line.left - left < 5 * line.size for left in lefts[line.page])
        if text and (indented or text[0] in "–—-"):
            sub = text.lstrip("–—-~, ")
        elif text:
            main, sub = text, ""
        if references:
            yield main, sub, references


def _split(text: str) -> tuple[str, list[str]]:
    words = text.replace(",", ", ").split()
    references: list[str] = []
    while words and (reference := _REFERENCE.fullmatch(words[-1].strip(",;.–"))):
        # In `Windows 95, 12` and `appendix i, 12` a comma parts the term from its pages.
        if references and len(words) > 1 and not words[-2].endswith((",", ";", ".")) and not reference[1].isdecimal():
            break
        references.append(reference[0])
        words.pop()
    return " ".join(words).rstrip(" .,:…"), references[::-1]


def _pages(references: list[str], page_of: dict[str, int]) -> list[int]:
    pages: list[int] = []
    for reference in references:
        match = _REFERENCE.fullmatch(reference)
        if match and match[1] in page_of:
            first, last = match[1], match[2] or match[1]
            if not roman_value(first):
                last = first[: max(0, len(first) - len(last))] + last  # 123–5
            pages += range(page_of[first], min(page_of.get(last, 0), page_of[first] + _MAX_RANGE) + 1) or [
                page_of[first]
            ]
    return pages
