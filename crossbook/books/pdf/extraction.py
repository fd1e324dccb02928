"""A page's lines, with their places and styles.

Each question to PDFium costs a foreign call, so a line is measured at three of its characters instead of at all.
"""

import ctypes
import math
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from crossbook.books.pdf.characters import ACCENTS, RIGHT_TO_LEFT_WORD, WORD, accented, mend_characters
from crossbook.books.pdf.graphics import read_graphics
from crossbook.books.pdf.types import Line, Page, Style

# PDFium puts U+FFFE for a hyphen at the end of a line, and no line break after it.
_FRAGMENT = re.compile(r"[^\s\ufffe](?:[^\r\n\ufffe]*[^\s\ufffe])?\ufffe?")
_ACCENT = re.compile(f"[{''.join(ACCENTS)}]")
_BOLD = re.compile(r"bold|black|heavy|demi|-medi|-bd|^(?:cm|sf|ec)(?:ss)?(?:b[x\di]|sx)|[a-z]t?b$|-w[6-9]", re.I)
_SUBSET = re.compile(r"^[A-Z]{6}\+")
_TURNS = [(1, 0), (0, 1), (-1, 0), (0, -1)]
"""Cosine and sine of each quarter turn of the writing direction."""


def extract_page(document: pdfium.PdfDocument, index: int) -> Page:
    """Lines in the order in which the file draws them. Text across the page's writing direction is left out."""
    page = document[index]
    try:
        return _Characters(page, index).read()
    finally:
        page.close()


class _Characters:
    def __init__(self, page: pdfium.PdfPage, index: int) -> None:
        self._page = page
        self._index = index
        self._bounds = page.get_bbox()
        self._textpage = page.get_textpage()
        self._handle = self._textpage.raw
        self._x, self._y, self._x2, self._y2 = (ctypes.c_double() for _ in range(4))
        self._matrix = raw.FS_MATRIX()
        self._name = ctypes.create_string_buffer(256)
        self._styles: dict[tuple[float, bytes], Style] = {}
        self._text = self._read_text()
        self._turn = self._main_turn()
        self._cos, self._sin = _TURNS[self._turn]
        left, bottom, right, top = self._bounds
        xs, ys = zip(self._turned(left, bottom), self._turned(right, top), strict=True)
        self._left, self._top = min(xs), min(ys)
        self._width, self._height = max(xs) - self._left, max(ys) - self._top
        self._edited = self._attach_accents()
        self._turn_backward_words()
        self._spans = [match.span() for match in _FRAGMENT.finditer(self._text)]

    def read(self) -> Page:
        lines: list[Line] = []
        for start, end in self._in_columns():
            line = self._line(start, end)
            if line and not (lines and _absorb(lines[-1], line)):
                lines.append(line)
        recognised = bool(lines) and self._is_invisible(self._spans[len(self._spans) // 2][0])
        to_place = pdfium.PdfMatrix(self._cos, self._sin, self._sin, -self._cos, -self._left, -self._top)
        graphics = read_graphics(self._page, to_place, self._width * self._height)
        return Page(self._width, self._height, lines, recognised, graphics)

    def _is_invisible(self, i: int) -> bool:
        mode: int = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(self._handle, i))
        return bool(mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE)

    def _read_text(self) -> str:
        """One character for each of PDFium's indexes, so surrogate pairs stay apart for now."""
        count = raw.FPDFText_CountChars(self._handle)
        buffer = (ctypes.c_ushort * (2 * count + 2))()
        written = raw.FPDFText_GetText(self._handle, 0, count, buffer) - 1 if count > 0 else 0
        if written != count:  # The page's text lacks control codes, which stand for ligatures in some fonts.
            return "".join(map(self._character, range(count)))
        text = bytes(buffer)[: 2 * count].decode("utf-16-le", "surrogatepass")
        return text if len(text) == count else "".join(map(chr, buffer[:count]))

    def _character(self, i: int) -> str:
        code: int = raw.FPDFText_GetUnicode(self._handle, i)
        if code == 2 and raw.FPDFText_IsHyphen(self._handle, i):
            return "\ufffe"
        return chr(code) if code <= sys.maxunicode else "\0"

    def _main_turn(self) -> int:
        sample = range(0, len(self._text), len(self._text) // 12 + 1)
        turns = [self._turn_at(i) for i in sample if not self._text[i].isspace()]
        return max(range(4), key=turns.count)

    def _turn_at(self, i: int) -> int | None:
        raw.FPDFText_GetMatrix(self._handle, i, self._matrix)
        return self._matrix_turn()

    def _matrix_turn(self) -> int | None:
        """The writing direction of the character that was last asked about; None if it is slanted."""
        turns = math.atan2(self._matrix.b, self._matrix.a) * 2 / math.pi
        return round(turns) % 4 if abs(turns - round(turns)) < 0.1 else None

    def _turned(self, x: float, y: float) -> tuple[float, float]:
        return x * self._cos + y * self._sin, x * self._sin - y * self._cos

    def _origin(self, i: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._handle, i, self._x, self._y)
        x, y = self._turned(self._x.value, self._y.value)
        return x - self._left, y - self._top

    def _extent(self, i: int) -> tuple[float, float]:
        """Left and right edge of a character."""
        raw.FPDFText_GetCharBox(self._handle, i, self._x, self._x2, self._y, self._y2)
        a = self._x.value * self._cos + self._y.value * self._sin - self._left
        b = self._x2.value * self._cos + self._y2.value * self._sin - self._left
        return (a, b) if a < b else (b, a)

    def _style(self, i: int) -> Style:
        matrix = self._matrix
        raw.FPDFText_GetMatrix(self._handle, i, matrix)
        size = raw.FPDFText_GetFontSize(self._handle, i) * math.hypot(matrix.c, matrix.d)
        name = self._name.value if raw.FPDFText_GetFontInfo(self._handle, i, self._name, 256, None) else b""
        style = self._styles.get((size, name))
        if style is None:
            font = _SUBSET.sub("", name.decode("latin-1"))
            style = self._styles[size, name] = Style(max(round(abs(size), 1), 1.0), font, bool(_BOLD.search(font)))
        return style

    def _line(self, start: int, end: int) -> Line | None:
        text = self._text
        word = WORD.search(text, start, end)
        first = word.end() - 1 if word else start
        style = self._style(first)
        if self._matrix_turn() != self._turn:
            return None
        bold = style.bold
        if word and (middle := WORD.search(text, (first + end) // 2, end)):
            other = self._style(middle.start())
            if bold or other is not style:
                last = self._style(max(middle.start(), end - 2 - (text[end - 2] == " ")))
                bold = bold and other.bold and last.bold
                if other is last:
                    style, first = other, middle.start()
        (left, left_end), (right_start, right) = self._extent(start), self._extent(end - 1)
        baseline = self._origin(first)[1]
        content = mend_characters("".join(self._edited[start:end]) if self._edited else text[start:end])
        if not content or not (0 <= baseline <= self._height and right >= 0 and left <= self._width):
            return None
        return Line(content, self._index, min(left, right_start), max(left_end, right), baseline, style, bold)

    def _attach_accents(self) -> list[str] | None:
        """The page's characters with TeX's accents on their letters, or None if it has no such accents.

        An accent is a character of its own, which PDFium may sort to anywhere in its line. Its place tells its letter.
        """
        pairs = [(m.start(), i) for m in _ACCENT.finditer(self._text) if (i := self._letter_of(m.start())) is not None]
        if not pairs:
            return None
        edited, blanked = list(self._text), list(self._text)
        for at, letter in pairs:
            edited[letter] = accented(edited[letter], self._text[at])
            edited[at], blanked[at] = "", " "
            # PDFium makes up spaces around an accent, even in the middle of a word.
            before, after = at - 1 - (self._text[at - 1] == " "), at + 1 + (self._text[at + 1 : at + 2] == " ")
            if before >= 0 and after - before > 2 and self._text[after : after + 1].strip():
                gap = self._extent(after)[0] - self._extent(before)[1]
                if abs(gap) < 0.18 * self._style(before).size:
                    edited[before + 1 : after] = [""] * (after - before - 1)
        self._text = "".join(blanked)
        return edited

    def _turn_backward_words(self) -> None:
        """PDFium gives some Arabic and Hebrew words from left to right, last letter first.

        Where it turns a word itself, it also turns the letters of each ligature, which were in order.
        """
        for word in RIGHT_TO_LEFT_WORD.finditer(self._text):
            start, end = word.span()
            glyphs = [list(letters) for _, letters in groupby(range(start, end), self._extent)]
            is_backward = self._extent(start)[0] < self._extent(end - 1)[0]
            order = [i for glyph in reversed(glyphs) for i in glyph]
            if is_backward or len(glyphs) < end - start:
                edited = self._edited = self._edited or list(self._text)
                edited[start:end] = [edited[i] for i in (order if is_backward else reversed(order))]

    def _letter_of(self, accent: int) -> int | None:
        size = self._style(accent).size
        raw.FPDFText_GetCharBox(self._handle, accent, self._x, self._x2, self._y, self._y2)
        up = (0.35 if ACCENTS[self._text[accent]] in "\u0327\u0328" else -0.35) * size
        x = (self._x.value + self._x2.value) / 2 - up * self._sin
        y = (self._y.value + self._y2.value) / 2 + up * self._cos
        found: int = raw.FPDFText_GetCharIndexAtPos(self._handle, x, y, 0, 0)
        letter = self._text[found] if found >= 0 else ""
        return found if (letter.isalpha() or letter == "\x10") and letter not in ACCENTS else None

    def _in_columns(self) -> Iterator[tuple[int, int]]:
        """The spans, cut at the gutter where the file draws two columns of prose row by row."""
        long = [span for span in self._spans if span[1] - span[0] > 50]
        sample = long[len(long) // 8 :: max(1, len(long) // 4)]
        if len(long) < 6 or 2 * sum(self._gutter(*span) is not None for span in sample) < len(sample):
            yield from self._spans
            return
        edges = Counter(round(self._extent(cut)[0]) for span in long if (cut := self._gutter(*span)))
        edge, rows = edges.most_common(1)[0]
        if rows < 6:
            yield from self._spans
            return
        second: list[tuple[int, int]] = []
        for start, end in self._spans:
            cut = next((i for i in self._word_starts(start, end) if self._extent(i)[0] > edge - 2), end)
            if start < cut < end and not self._follows_gap(cut):
                yield from (*second, (start, end))
                second = []
                continue
            if cut > start:
                yield start, start + len(self._text[start:cut].rstrip())
            if cut < end:
                second.append((cut, end))
        yield from second

    def _gutter(self, start: int, end: int) -> int | None:
        """Where the second of two runs of prose starts."""
        margin = (end - start) * 2 // 5
        for i in self._word_starts(start + margin, end - margin):
            if self._text[i - 1] == " " and self._text[i].isalpha() and self._follows_gap(i):
                return i
        return None

    def _word_starts(self, start: int, end: int) -> Iterator[int]:
        yield start
        while start := self._text.find(" ", start, end - 1) + 1:
            if self._text[start] != " ":
                yield start

    def _follows_gap(self, i: int) -> bool:
        gap = self._extent(i)[0] - self._extent(i - 2)[1]
        return gap > 9 and gap > 1.2 * self._style(i).size


def _absorb(line: Line, following: Line) -> bool:
    """Adds to a line what goes on beside it: PDFium breaks lines at subscripts and fractions."""
    size = max(line.size, following.size)
    overlap = min(2 * min(line.size, following.size), line.right - line.left + 1)
    if abs(following.baseline - line.baseline) > 0.75 * size or following.left < line.right - overlap:
        return False
    if len(following.text) > len(line.text):
        line.style, line.baseline, line.bold = following.style, following.baseline, following.bold
    line.text += ("" if abs(following.left - line.right) < 0.15 * size else " ") + following.text
    line.right = max(line.right, following.right)
    return True
