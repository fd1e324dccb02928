"""Lines into paragraphs."""

import re

from crossbook.books.pdf.body import Body
from crossbook.books.pdf.hyphens import Spelling
from crossbook.books.pdf.types import Line

_ITEM = re.compile(r"[•◦▪■●‣–*] |\(?(?:\d{1,2}|[a-z])[.)] ")
_SENTENCE_END = tuple(".!?:。”»")


class Paragraphs:
    def __init__(self, body: Body) -> None:
        self.spelling = Spelling([line.text for line in body.lines])
        self._style = body.style
        self._size = body.style.size
        self._leading = body.leading

    def text(self, lines: list[Line]) -> str:
        paragraphs: list[list[Line]] = []
        current: list[Line] = []
        prose: list[Line] = []
        unfinished: list[Line] = []
        """The last paragraph of the page before. Footnotes and figures may stand between it and its rest."""
        for line in lines:
            if current and current[-1].page != line.page:
                unfinished = prose
            if current and not self._parted(current, line):
                current.append(line)
            elif unfinished and self._resumes(unfinished[-1], line):
                current = unfinished
                current.append(line)
            else:
                current = [line]
                paragraphs.append(current)
            if abs(line.size - self._size) < 0.3:
                prose = current
        kept = (paragraph for paragraph in paragraphs if not self._is_scale(paragraph))
        return "\n\n".join(self.spelling.join(line.text for line in paragraph) for paragraph in kept)

    def _is_scale(self, paragraph: list[Line]) -> bool:
        """The numbers along a figure's axis."""
        return all(line.style != self._style and not any(map(str.isalpha, line.text)) for line in paragraph)

    def _parted(self, paragraph: list[Line], line: Line) -> bool:
        above = paragraph[-1]
        size = max(above.size, line.size)
        step = line.baseline - above.baseline
        ended = above.text.endswith(_SENTENCE_END)
        if abs(above.size - line.size) > 0.08 * size and min(len(above.text), len(line.text)) > 12:
            return True
        if line.page != above.page or step < -2.5 * size:
            return (
                ended
                or abs(above.size - line.size) > 0.3
                or not (line.text[0].islower() or len(above.text) > 0.7 * len(line.text))
            )
        if step > (self._leading + 0.25) * size:
            # A displayed formula, or one that spreads its line, does not end the sentence around it.
            opens = _ITEM.match(line.text) or (line.text[0].isupper() and len(line.text) > 12)
            return ended or step > 4 * size or bool(opens)
        indented = 0.7 * size < line.left - above.left < 4 * size and not _ITEM.match(above.text)
        short = above.right < max(line.right, paragraph[0].right) - 8 * size
        return (ended and (indented or short)) or (
            (ended or short or line.text[0] == "•") and bool(_ITEM.match(line.text))
        )

    def _resumes(self, above: Line, line: Line) -> bool:
        unfinished = not above.text.endswith(_SENTENCE_END) and (line.text[0].islower() or above.text.endswith("-"))
        return unfinished and line.page == above.page + 1 and abs(line.size - above.size) < 0.3
