"""Headings recognised by their numbers and fonts, and the levels that these imply."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from crossbook.books.numbering import roman_value, split_number
from crossbook.books.pdf.body import Body
from crossbook.books.pdf.characters import WORD
from crossbook.books.pdf.levels import fit_levels, rank_headings
from crossbook.books.pdf.types import Heading, Line, Style

# `Figure 2.1`, `Example 4`, `Satz 3.2 (Bayes)`: one word and a counter.
_COUNTED = re.compile(r"[^\W\d_]{2,}\.? ?(?:[A-Z]\.)?\d+(?:[.-]\d+)*(?:$|[.:]| [(–—-]|(?<=[.-]\d) |(?<=[.-]\d\d) )")
_CODE_OR_FORMULAS = re.compile(r"mono|cour|consol|code|tt\d|math|cmmi|cmsy|symbol", re.IGNORECASE)
_DOTTED = re.compile(r"\w{1,3}\.\d")
_MAX_TITLE = 160
_LONG_SECTION = 12_000
"""In characters: about five pages. Where most of the text lies in longer sections, they are worth dividing."""


def complete_outline(known: list[Heading], body: Body, skipped: set[int], has_levels: bool) -> list[Heading]:
    """Adds what bookmarks or contents leave out: unlisted chapters and, if they are coarse, the levels below them."""
    taken = skipped | {position for heading in known for position in range(heading.start, heading.end)}
    coarse = _is_coarse(known, body)
    by_style: dict[Style, list[Heading]] = defaultdict(list)
    for candidate in _candidates(body, taken, faint_too=coarse):
        by_style[candidate.style].append(candidate)
    chapter_styles = _chapter_styles(known, body)
    listed = Counter(heading.style for heading in known)
    added: list[Heading] = []
    bold: list[Heading] = []
    faint: list[Heading] = []
    for style, candidates in by_style.items():
        if style in chapter_styles:
            added += [heading for heading in candidates if heading.page > 0 and body.opens_page(heading)]
        elif coarse or not has_levels:
            numbered = _numbered_in_order(candidates, body)
            (added if body.is_large(style) or style.bold else faint).extend(numbered)
            # The author chose to leave unnumbered headings out of a level that is mostly listed.
            if coarse and listed[style] < len(candidates) and _is_heading_style(candidates, numbered, body):
                rest = [heading for heading in candidates if not heading.number and _leads_text(heading, body)]
                (added if body.is_large(style) else bold if style.bold else faint).extend(rest)
    # Lines no larger than the text have many other uses, so they count only where little else divides the book.
    for doubtful in (bold, faint):
        if _is_coarse(known + added, body):
            added += doubtful
    added += _filling_gaps([h for candidates in by_style.values() for h in candidates], known + added)
    added = sorted(_without_title_page(added, known, body), key=lambda heading: heading.start)
    headings = sorted(known + added, key=lambda heading: (heading.start, heading.page))
    if has_levels:
        fit_levels(added, known, body)
    else:
        rank_headings(headings, body)
    return headings


def _candidates(body: Body, taken: set[int], faint_too: bool) -> Iterator[Heading]:
    lines = body.lines
    end = 0
    for start, line in enumerate(lines):
        if start < end or start in taken or not (body.stands_out(line) or (faint_too and _differs(line, body))):
            continue
        end = start + 1
        while body.continues(end) and end not in taken and _wraps(body, end):
            end += 1
        text = "\n".join(line.text for line in lines[start:end])
        number, title, division = split_number(text)
        if number.isalpha() and not division and (title[1:2] == "." or not text.startswith(f"{number}.")):
            number, title = "", text
        if len(text) > _MAX_TITLE or not WORD.search(title) or (title[0].islower() and not number):
            continue
        if (division and not number) or (_COUNTED.match(text) and not division) or not _is_set_apart(body, start):
            continue
        is_sentence = title.endswith((".", ":", ",", ";")) and not body.is_large(line.style)
        if is_sentence and not (number and line.bold):
            continue
        heading = Heading(start, end, line.page, title, line.style, number, division)
        body.take_label(heading)
        end = heading.end
        yield heading


def _differs(line: Line, body: Body) -> bool:
    """Whether a line of the text's size is numbered like a section, in capitals, or in a font of its own."""
    if line.size < 0.9 * body.style.size or len(line.text) > 70 or _CODE_OR_FORMULAS.search(line.style.font):
        return False
    return line.style.font != body.style.font or line.text.isupper() or bool(_DOTTED.match(line.text))


def _wraps(body: Body, position: int) -> bool:
    above, line = body.lines[position - 1], body.lines[position]
    if above.text.isupper() and line.style == body.style:
        return line.text.isupper()
    return line.style == above.style and not _DOTTED.match(line.text)


def _is_set_apart(body: Body, position: int) -> bool:
    above, line = body.lines[position - 1], body.lines[position]
    step = line.baseline - above.baseline
    if above.page != line.page or step <= 0 or body.is_large(line.style):
        return True
    return step > (body.leading + 0.15) * body.style.size or (line.bold and above.text.endswith("."))


def _chapter_styles(known: list[Heading], body: Body) -> set[Style]:
    """The large styles whose headings nearly all open a page."""
    counts = Counter(heading.style for heading in known if heading.style.size > 1.25 * body.style.size)
    opening = Counter(heading.style for heading in known if body.opens_page(heading))
    return {style for style, count in counts.items() if count >= 2 and opening[style] >= 0.9 * count}


def _is_coarse(headings: list[Heading], body: Body) -> bool:
    """Whether there is at most one level, or else most of the text lies in long sections."""
    if len({heading.level for heading in headings}) < 2 and len({(h.style.size, h.depth) for h in headings}) < 2:
        return True
    starts = [0, *sorted(heading.start for heading in headings), len(body.lines)]
    lengths = [sum(len(line.text) for line in body.lines[start:end]) for start, end in pairwise(starts)]
    return 2 * sum(length for length in lengths if length > _LONG_SECTION) > sum(lengths)


def _numbered_in_order(candidates: list[Heading], body: Body) -> list[Heading]:
    """The numbered ones, if their numbers count up as those of sections do."""
    numbered = [heading for heading in candidates if heading.number]
    if not numbered or (len(numbered) < 3 and not body.stands_out(body.lines[numbered[0].end - 1])):
        return []
    steps = pairwise([_counter(part) for part in heading.number.split(".")] for heading in numbered)
    in_order = 1 + sum(b[-1] <= 1 or (b > a and (len(b) > 1 or b[0] <= a[0] + 2)) for a, b in steps)
    if in_order < 0.6 * len(numbered):
        return []
    # A bold `1.` no larger than the text is as often an item of a list, and those start over.
    is_list = sum(heading.number == "1" for heading in numbered) != 1 or not numbered[0].style.bold
    large = body.is_large(numbered[0].style)
    return [h for h in numbered if large or h.depth or h.division or h.title.isupper() or not is_list]


def _filling_gaps(candidates: list[Heading], headings: list[Heading]) -> list[Heading]:
    """A `2.4` between the headings `2.3` and `2.5` is one too, however it is set."""
    starts = {heading.number: heading.start for heading in headings}
    found = {}
    for heading in candidates:
        above, _, last = heading.number.rpartition(".")
        if above and heading.number not in starts:
            before, after = (starts.get(f"{above}.{int(last) + step}") for step in (-1, 1))
            if before is not None and after is not None and before < heading.start < after:
                found[heading.number] = heading
    return list(found.values())


def _counter(part: str) -> int:
    return int(part) if part.isdecimal() else roman_value(part) or ord(part[0].upper()) - ord("A") + 1


def _leads_text(heading: Heading, body: Body) -> bool:
    """Whether prose follows, perhaps after further headings. Labels follow the title of a figure."""
    following = body.lines[heading.end : heading.end + 5]
    if heading.style.size > 1.5 * body.style.size and body.opens_page(heading):
        return any(line.style == body.style or len(line.text) > 45 for line in following)
    for line in following:
        if not body.stands_out(line):
            is_prose = line.style == body.style, len(line.text) > 30
            return any(is_prose) if body.stands_out(body.lines[heading.end - 1]) else all(is_prose)
        if not WORD.search(line.text):
            return False
    return False


def _is_heading_style(candidates: list[Heading], numbered: list[Heading], body: Body) -> bool:
    if numbered:
        return body.is_large(numbered[0].style)
    first = candidates[0]
    leading = [heading for heading in candidates if _leads_text(heading, body)]
    varied = len({heading.title for heading in leading}) > 0.3 * len(leading)
    wordy = sum(len("".join(WORD.findall(h.title))) > 0.45 * len(h.title) for h in leading) > 0.7 * len(leading)
    enough = 1 if body.is_large(first.style) and (first.style.bold or body.opens_page(first)) else 2
    return len(leading) >= max(enough, 0.6 * len(candidates)) and varied and wordy


def _without_title_page(added: list[Heading], known: list[Heading], body: Body) -> list[Heading]:
    """The title, the authors and the date are set in styles that the rest of the book does not use."""
    front = body.lines[0].page + max(1, min(4, body.lines[-1].page // 10))
    uses = Counter(heading.style for heading in known + added)

    def is_front_matter(heading: Heading) -> bool:
        if heading.page >= front or heading.number == "1" or heading.depth or heading.division:
            return False
        text = sum(len(body.lines[position].text) for position in body.on_page(heading.page))
        return uses[heading.style] == 1 or (text < 300 and len(body.lines) > 200)

    return [heading for heading in added if not is_front_matter(heading)]
