"""A section as the web reader shows it."""

import html
import re

from crossbook.books.formulas import Formula, split_formulas
from crossbook.books.sanitising import html_cleaner
from crossbook.books.types import Section

_BLANK_LINE = re.compile(r"\n\s*\n")
_cleaner = html_cleaner(images=())


def section_html(section: Section) -> str:
    """Its own text as HTML that is safe to print as it is."""
    return section.html or text_html(section.text)


def text_html(text: str) -> str:
    """Escaped paragraphs, with TeX formulas as MathML."""
    marked = "".join(
        html.escape(prose, quote=False).replace("\\$", "$") + Formula.parse(formula).as_html()
        for prose, formula in split_formulas(text)
    )
    paragraphs = (paragraph.strip().replace("\n", "<br>") for paragraph in _BLANK_LINE.split(marked))
    # TeX can ask for links, colours and styles.
    return _cleaner.clean("".join(f"<p>{paragraph}</p>" for paragraph in paragraphs if paragraph))
