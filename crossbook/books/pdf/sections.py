"""Cutting the book's lines into sections at its headings."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import groupby

from crossbook.books import tree
from crossbook.books.pdf.body import Body
from crossbook.books.pdf.index import Term
from crossbook.books.pdf.paragraphs import Paragraphs
from crossbook.books.pdf.strays import find_asides
from crossbook.books.pdf.types import Heading, Line, Page
from crossbook.books.types import IndexEntry, Section, Stray

_MIN_FRONT_MATTER = 25
"""In words of prose. With fewer, what stands before the first heading is only a title page."""


@dataclass(frozen=True, slots=True)
class Cut:
    """A section and the lines that are printed from its heading to the next."""

    heading: tree.Heading
    lines: list[Line]


def cut_at_headings(
    headings: list[Heading], body: Body, pages: list[Page], dropped: set[int], paragraphs: Paragraphs, *, is_deck: bool
) -> tuple[list[Cut], list[Stray]]:
    """The text of a float or footnote goes to the section that refers to it, wherever it is printed.

    If that may be any of several, it stays with the stray, so that it can be hidden with each.
    """
    levels = {level: rank for rank, level in enumerate(sorted({heading.level for heading in headings}))}
    front = [body.lines[position] for position in range(headings[0].start) if position not in dropped]
    if sum(len(line.text.split()) for line in front if not body.stands_out(line)) >= _MIN_FRONT_MATTER:
        # At the deepest level, it takes no chapter for its child.
        headings = [Heading(0, 0, front[0].page, "", body.style, level=max(levels)), *headings]
    asides = [] if is_deck else find_asides(headings, body, pages, dropped)
    taken = {line: aside for aside in asides for line in aside.lines}
    cuts = []
    for heading, stop in zip(headings, [*(h.start for h in headings[1:]), len(body.lines)], strict=True):
        lines = [body.lines[position] for position in range(heading.end, stop) if position not in dropped]
        shown = body.lines[heading.start : max(stop, heading.end)]
        # An index has no text of its own, but the reader shows its pages.
        last_page = max((line.page for line in lines or shown), default=heading.page)
        on_page = [line.top for line in shown[: max(heading.end - heading.start, 1)] if line.page == heading.page]
        section = Section(
            title=paragraphs.spelling.join(heading.title.split("\n")),
            text=paragraphs.text([line for line in lines if line not in taken]),
            pages=(heading.page + 1, max(heading.page, last_page) + 1),
            top=0 if is_deck else round(min(max(min(on_page, default=0) / pages[heading.page].height, 0), 1), 4),
        )
        cuts.append(Cut(tree.Heading(levels[heading.level], section, heading.number), lines))
    strays = []
    for aside in asides:
        text = paragraphs.text([line for line in aside.lines if taken[line] is aside])
        if len(aside.place.owners) == 1:
            cuts[aside.place.owners[0]].heading.section.text += "\n\n" + text
        strays.append(aside.place if len(aside.place.owners) == 1 else replace(aside.place, text=text))
    return cuts, strays


def cut_at_pages(body: Body, dropped: set[int], paragraphs: Paragraphs) -> list[Section]:
    kept = (line for position, line in enumerate(body.lines) if position not in dropped)
    return [
        Section(text=paragraphs.text(list(lines)), pages=(page + 1, page + 1), top=0)
        for page, lines in groupby(kept, lambda line: line.page)
    ]


def qualify_numbers(sections: list[Section], above: str) -> None:
    """Where a book counts its sections anew in each chapter, section 2 of chapter 5 gets the id `5.2`."""
    for section in sections:
        printed = section.id
        if printed and above:
            section.id = f"{above}.{printed.rpartition('.')[2]}"
        qualify_numbers(section.sections, section.id if printed[:1].isdecimal() or above else "")


def extend_over_children(sections: list[Section]) -> None:
    for section in sections:
        extend_over_children(section.sections)
        if section.pages:
            ends = [child.pages[1] for child in section.sections if child.pages]
            section.pages = section.pages[0], max([section.pages[1], *ends])


def index_entries(terms: list[Term], cuts: list[Cut]) -> list[IndexEntry]:
    """Of the sections that share a page, a term goes to the one that uses its words most, or else to the longest."""
    on_page: dict[int, list[tuple[str, str]]] = defaultdict(list)
    for cut in cuts if terms else []:
        section = cut.heading.section
        for page, lines in groupby(cut.lines, lambda line: line.page):
            title = section.title if section.pages and section.pages[0] == page + 1 else ""
            on_page[page].append((section.id, " ".join([title, *(line.text for line in lines)]).lower()))
    entries = []
    for term in terms:
        words = [word[: max(4, len(word) - 2)] for word in term.text.lower().replace(",", " ").split()]
        ids = (_likeliest(words, on_page[page]) for page in term.pages if page in on_page)
        entries.append(IndexEntry(term=term.text, sections=list(dict.fromkeys(ids))))
    return [entry for entry in entries if entry.sections]


def _likeliest(words: list[str], sections: list[tuple[str, str]]) -> str:
    if len(sections) == 1:
        return sections[0][0]
    return max(sections, key=lambda section: (sorted(map(section[1].count, words)), len(section[1])))[0]
