"""A private collection with all that is hard to show: markup in its text, figures, a PDF, Arabic, hidden sections."""

import base64
import io
from dataclasses import dataclass
from functools import cache
from urllib.parse import parse_qs, quote, urlsplit

from PIL import Image

from tests.crossbook.books.pdf.typesetting import HEIGHT, Pdf
from tests.harness import Api

MARKUP = '<img src=x onerror="alert(1)"><b>bold'
ODD_ID = 'block-v1:a+b@c?d#e%f "<g>'
SECRET = "The answer is forty-two"
SHOWN_INK, HIDDEN_INK = (0, 0, 255), (255, 0, 0)
LONG_CHAPTER = 70

_SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><circle cx="20" cy="20" r="9"/></svg>'
_MEAN = "The mean is the sum of the values divided by their number. The variance measures spread around the mean."


@dataclass(frozen=True)
class Shelf:
    api: Api
    id: str

    def book(self, language):
        return f"{self.id}-{language}"

    def page(self, language, section, kind="read"):
        return f"/{kind}/{self.book(language)}/{quote(section, safe='')}"

    def sign(self, section="1", language="en", api=None, **fields):
        wanted = {"book": self.book(language), "section": section, **fields}
        response = (api or self.api).post("/v1/signed-urls", json=wanted)
        assert response.status_code == 200, response.text
        return response.json()["path"]

    def token(self, *where, **fields):
        return parse_qs(urlsplit(self.sign(*where, **fields)).query)["token"][0]


@cache
def private_shelf(served):
    """Section 1 of the English book is pinned to section 1 of the others. Tests must not change it."""
    shelf = Shelf(served.api, served.api.new_collection(title=MARKUP))
    api = shelf.api
    api.succeeded(api.send_glossary(shelf.id, ("terms.csv", b"en,fr\nmean,moyenne <img src=x>\n")))
    jobs = [
        api.send_book(shelf.id, shelf.book(language), content, language=language)
        for language, content in {"en": _english(), "fr": _french(), "ar": _arabic(), "de": ("a.pdf", _pdf())}.items()
    ]
    for job in jobs:
        api.succeeded(job)
    for language, section in (("en", "1.2"), ("fr", "1.1"), ("de", "1.2"), ("de", "2.2")):
        assert api.put(f"/v1/admin/books/{shelf.book(language)}/sections/{section}/hidden").status_code == 204
    for language in ("fr", "ar", "de"):
        link = {"book": shelf.book("en"), "section": "1", "target": shelf.book(language), "target_section": "1"}
        assert api.post("/v1/admin/corrections", json={"kind": "pin", **link}).status_code == 201
    return shelf


def colours(picture):
    return {colour for _, colour in Image.open(io.BytesIO(picture)).convert("RGB").getcolors(1 << 24)}


def _images(*names):
    return {name: {"media_type": "image/svg+xml", "data": base64.b64encode(_SVG).decode()} for name in names}


def _section(id, title, text, *sections, figure=None):
    html = {"html": f'<p>{text}</p><img src="images/{figure}">'} if figure else {}
    return {"id": id, "title": title, "text": text, "sections": sections, **html}


def _english():
    wide = "$$" + " + ".join(f"x_{{{number}}}" for number in range(60)) + "$$"
    steps = [
        _section(f"3.{number}", f"Step {number}", f"Stir {number} times.") for number in range(1, LONG_CHAPTER + 1)
    ]
    sections = [
        _section(
            "1",
            f"The mean {MARKUP}",
            f"{_MEAN} {MARKUP} It is $\\frac{{1}}{{n}}\\sum x_i$.\n\n{wide}",
            _section("1.1", "A picture of $\\mu$", _MEAN, figure="shown.svg"),
            _section("1.2", "Solutions", SECRET, _section("1.2.1", "More solutions", SECRET), figure="hidden.svg"),
        ),
        _section(ODD_ID, "An odd address", "Platforms bring ids of their own."),
        _section("3", "A long recipe", "", *steps),
    ]
    described = {"title": MARKUP, "authors": MARKUP, "license": MARKUP}
    return {**described, "sections": sections, "images": _images("shown.svg", "hidden.svg")}


def _french():
    text = "La moyenne est la somme des valeurs divisée par leur nombre. L’écart mesure la dispersion."
    solutions = _section("1.1", "Corrigés", SECRET, figure="hidden.svg")
    sections = [
        _section("1", f"La moyenne {MARKUP}", text, solutions, figure="shown.svg"),
        *(_section(str(number), f"Valeurs {number}", text) for number in range(2, 14)),
        _section("cats", "Les chats", "Le chat dort sur le canapé.", figure="cat.svg"),
    ]
    return {"title": MARKUP, "sections": sections, "images": _images("shown.svg", "hidden.svg", "cat.svg")}


def _arabic():
    text = (
        "المتوسط الحسابي هو مجموع القيم مقسوما على عددها، أي $\\bar x = \\frac{1}{n}\\sum x_i$. ويقيس التباين التشتت."
    )
    return {"title": "مبادئ الإحصاء", "sections": [_section("1", "المتوسط الحسابي", text)]}


def _pdf():
    """Sections 1.2 and 2.2 are drawn in HIDDEN_INK. Chapter 2 is set in two columns."""
    pdf = Pdf()

    def section(title, level, ink, x=72, width=95):
        pdf.canvas.setFillColorRGB(*(value / 255 for value in ink))
        pdf.y += 12
        pdf.bookmark(title, level)
        pdf.lines(title, font="Times-Bold", size=14, x=x)
        pdf.prose(SECRET + "." if ink == HIDDEN_INK else "", x=x, width=width)
        pdf.canvas.rect(x, HEIGHT - pdf.y - 20, 100, 20, stroke=0, fill=1)
        pdf.y += 24

    section("1 Mittelwert", 0, SHOWN_INK)
    section("1.1 Aufgaben", 1, SHOWN_INK)
    section("1.2 Lösungen", 1, HIDDEN_INK)
    section("1.3 Ausblick", 1, SHOWN_INK)
    pdf.lines("The next page has the figure:")
    pdf.turn()
    pdf.canvas.setFillColorRGB(0, 0, 1)
    pdf.canvas.rect(72, 400, 300, 300, stroke=0, fill=1)
    pdf.turn()
    section("2 Streuung", 0, SHOWN_INK, width=45)
    section("2.1 Aufgaben", 1, SHOWN_INK, width=45)
    pdf.y = 100
    section("2.2 Lösungen", 1, HIDDEN_INK, x=320, width=15)
    pdf.turn()
    section("3 Ende", 0, SHOWN_INK)
    pdf.turn()
    return pdf.save()
