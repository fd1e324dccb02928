"""Small PDFs for the tests."""

import io
import itertools
import textwrap

from reportlab.pdfgen.canvas import Canvas

from crossbook.books.pdf.reader import read_pdf

WIDTH, HEIGHT = 595, 842
ROMAN, BOLD, ITALIC, SANS = "Times-Roman", "Times-Bold", "Times-Italic", "Helvetica"
_SUBJECTS = ["The sample", "Each estimate", "A histogram", "The median", "Every outcome", "This model", "One trial"]
_CLAIMS = ["depends on", "says little about", "grows with", "is compared with", "shrinks towards"]
_OBJECTS = ["the population mean", "its standard error", "the observed spread"]


class Pdf:
    """Sets lines from the top of the page down. Positions are in points from the top left corner."""

    def __init__(self, **options):
        self._file = io.BytesIO()
        self.canvas = Canvas(self._file, pagesize=(WIDTH, HEIGHT), **options)
        self.y = 100
        self._keys = itertools.count()
        self._sentences = (
            f"{subject} {claim} {thing}."
            for subject, claim, thing in zip(*map(itertools.cycle, (_SUBJECTS, _CLAIMS, _OBJECTS)), strict=True)
        )

    def put(self, text, x, y, font=ROMAN, size=10):
        self.canvas.setFont(font, size)
        self.canvas.drawString(x, HEIGHT - y, text)

    def lines(self, *texts, font=ROMAN, size=10, x=72):
        for text in texts:
            self.y += 1.2 * size
            self.put(text, x, self.y, font, size)

    def heading(self, *texts, size=14, font=BOLD, level=None, bookmark=None):
        """With a level, it gets a bookmark."""
        self.y += 12
        if level is not None:
            self.bookmark(bookmark or " ".join(texts), level)
        self.lines(*texts, font=font, size=size)
        self.y += 6

    def bookmark(self, title, level):
        key = f"mark{next(self._keys)}"
        self.canvas.bookmarkHorizontalAbsolute(key, HEIGHT - self.y)
        self.canvas.addOutlineEntry(title, key, level)

    def prose(self, opening="", sentences=7, x=72, width=95):
        text = " ".join([opening, *itertools.islice(self._sentences, sentences)]).strip()
        self.lines(*textwrap.wrap(text, width), x=x)
        self.y += 8
        return text

    def entry(self, title, page, x=72, leader=True, font=ROMAN):
        self.lines(title + " ." * 30 * leader, x=x, font=font)
        self.put(str(page), 500, self.y, font)

    def turn(self, header=None, footer=None):
        if header:
            self.put(header, 72, 50, size=9)
        if footer:
            self.put(str(footer), 290, 800)
        self.canvas.showPage()
        self.y = 100

    def save(self):
        self.canvas.save()
        return self._file.getvalue()

    def read(self):
        return read_pdf(self.save(), "book.pdf").book


def outline(book):
    return ["  " * node.depth + node.section.title for node in book.nodes()]


def texts(book):
    return {node.section.title: node.section.text for node in book.nodes()}


def all_text(book):
    return "\n\n".join(node.section.text for node in book.nodes())
