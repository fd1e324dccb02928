"""Lines into paragraphs."""

import re
from collections import Counter
from itertools import pairwise

from crossbook.books.pdf.body import Body
from crossbook.books.pdf.hyphens import Spelling
from crossbook.books.pdf.types import Line

_ITEM = re.compile(r"[•◦▪■●‣–*] |\(?(?:\d{1,2}|[a-z])[.)] ")
_SENTENCE_END = tuple(".!?:。”»")


class Paragraphs:
    def __init__(self, body: Body) -> None:
        self.spelling = Spelling([line.text for line in body.lines])
        self._size = body.style.size
        steps = Counter(
            round((below.baseline - above.baseline) / self._size, 2)
            for above, below in pairwise(body.lines)
            if above.size == below.size == self._size and len(above.text) > 30 and below.baseline > above.baseline
        )
        self._leading = min(steps.most_common(1)[0][0], 2.5) if steps else 1.2
        """The usual step from line to line, in font sizes."""

    def text(self, lines: list[Line]) -> str:
        paragraphs: list[list[Line]] = []
        interrupted: list[Line] | None = None
        for line in lines:
            last = paragraphs[-1] if paragraphs else None
            if last and not self._parted(last, line):
                last.append(line)
            elif interrupted and self._resumes(interrupted[-1], line):
                # Footnotes and figure labels stand between the halves of a paragraph that crosses a page.
                paragraphs[:] = [*(other for other in paragraphs if other is not interrupted), interrupted]
                interrupted.append(line)
            else:
                paragraphs.append([line])
            if abs(line.size - self._size) < 0.3:
                interrupted = paragraphs[-1]
        return "\n\n".join(self.spelling.join(line.text for line in paragraph) for paragraph in paragraphs)

    def _parted(self, paragraph: list[Line], line: Line) -> bool:
        above = paragraph[-1]
        size = max(above.size, line.size)
        step = line.baseline - above.baseline
        ended = above.text.endswith(_SENTENCE_END)
        if abs(above.size - line.size) > 0.08 * size and min(len(above.text), len(line.text)) > 12:
            return True
        if line.page != above.page or step < -2.5 * size:
            return ended or not (line.text[0].islower() or len(above.text) > 0.7 * len(line.text))
        if step > (self._leading + 0.25) * size:
            # A displayed formula, or one that spreads its line, does not end the sentence around it.
            return ended or step > 4 * size or (line.text[0].isupper() and len(line.text) > 12)
        indented = 0.7 * size < line.left - above.left < 4 * size and not _ITEM.match(above.text)
        short = above.right < max(line.right, paragraph[0].right) - 8 * size
        return (ended and (indented or short)) or (
            (ended or short or line.text[0] == "•") and bool(_ITEM.match(line.text))
        )

    def _resumes(self, above: Line, line: Line) -> bool:
        unfinished = not above.text.endswith(_SENTENCE_END) and (line.text[0].islower() or above.text.endswith("-"))
        return unfinished and line.page == above.page + 1 and abs(line.size - above.size) < 0.3
