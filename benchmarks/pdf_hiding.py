"""What hiding one section of a PDF leaves of it, and what it takes from the others.

    python -m benchmarks.pdf_hiding DATA

Leaks are counted in books that pdflatex sets from random text, where each picture's owner is known. Losses are counted
there and in the real PDFs, as the floats and footnotes of other sections' stretches that are painted over.
"""

import argparse
import random
import subprocess
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pypdfium2 as pdfium

from crossbook.books.pdf.reader import read_pdf
from crossbook.books.pdf.render import render_page
from crossbook.books.types import Imported, Stray

BOOKS = 12
SECTIONS = 20
_PROSE = "sample mean varies with every estimate of the spread and this model compares one outcome to another"
_PLACEMENTS = {
    "floating": ["htbp", "htbp", "tbp", "t", "ht"],
    "in place": ["H"],
    "one in five floating": [*"HHHH", "htbp"],
}
_CAPTIONS = ["", "", r"\par\medskip The curve of the estimate", r"\caption{The curve of the estimate}"]


def latex(seed: int, placements: list[str]) -> str:
    """The green of a picture is its section's position times 10, and its blue is its number in the section times 40."""
    draw = random.Random(seed)
    parts = [
        rf"\documentclass[{draw.choice(['10pt', '11pt,twoside', '12pt', '10pt,twocolumn'])}]{{article}}",
        r"\usepackage{xcolor,float,hyperref}\begin{document}",
    ]
    for position in range(SECTIONS):
        parts.append(rf"\section{{Topic {chr(65 + position)}}}")
        for number in range(draw.randint(2, 6)):
            sentences = (
                " ".join(draw.choices(_PROSE.split(), k=draw.randint(6, 18))) for _ in range(draw.randint(3, 10))
            )
            parts.append(" ".join(f"{sentence.capitalize()}." for sentence in sentences) + "\n")
            if draw.random() < 0.25:
                picture = rf"\color[RGB]{{255,{10 * position},{40 * number}}}\rule{{6cm}}{{{draw.randint(3, 9)}cm}}"
                figure = rf"[{draw.choice(placements)}]\centering{{{picture}}}{draw.choice(_CAPTIONS)}"
                parts.append(rf"\begin{{figure}}{figure}\end{{figure}}" + "\n")
    return "\n".join([*parts, r"\end{document}"])


def typeset(source: str) -> bytes:
    with TemporaryDirectory() as folder:
        Path(folder, "book.tex").write_text(source)
        for _ in range(2):  # The second run writes the bookmarks.
            subprocess.run(["pdflatex", "-interaction=batchmode", "book"], cwd=folder, capture_output=True, check=True)
        return Path(folder, "book.pdf").read_bytes()


def count_pictures(pdf: bytes, imported: Imported) -> Counter[str]:
    sections = [node.section for node in imported.book.nodes()]
    first = [section.title for section in sections].index("Topic A")
    assert len(sections) == first + SECTIONS
    counts = Counter[str]()
    for page in range(1, max(section.pages[1] for section in sections if section.pages) + 1):
        pixels = np.asarray(render_page(pdf, page, 200)).astype(int)
        codes = np.where((pixels[..., 0] == 255) & (pixels[..., 1] < 200), 256 * pixels[..., 1] + pixels[..., 2], -1)
        for code in (code for code, area in zip(*np.unique(codes, return_counts=True), strict=True) if area > 500):
            if code >= 0:
                rows, columns = np.nonzero(codes == code)
                x, y = columns.mean() / codes.shape[1], rows.mean() / codes.shape[0]
                over = [s for s in imported.strays if s.page == page and s.left < x < s.right and s.top < y < s.bottom]
                counts += _fate(first + code // 2560, first + _host(pdf, page, x, y), over)
    return counts


def _host(pdf: bytes, page: int, x: float, y: float) -> int:
    """The last section whose heading comes before this place."""
    with pdfium.PdfDocument(pdf) as document:
        width, height = document.get_page_size(page - 1)
        starts = [(mark.get_dest().get_index() + 1, *mark.get_dest().get_view()[1][:2]) for mark in document.get_toc()]
    in_columns = any(left > 0.45 * width for _, left, _ in starts)
    places = [(number, left > 0.45 * width, 1 - top / height) for number, left, top in starts]
    return max(sum(place < (page, in_columns and x > 0.5, y) for place in places) - 1, 0)


def _fate(owner: int, host: int, over: list[Stray]) -> Counter[str]:
    painted_for = {position for stray in over if not stray.seems_in_place for position in stray.owners}
    fate = Counter({"pictures": 1, "lost with another section": len(painted_for - {owner})})
    if owner != host:
        told = any(owner in stray.owners for stray in over)
        fate["floated out"] += 1
        fate["hidden" if owner in painted_for else "left, page named" if told else "left"] += 1
    return fate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path, help="the benchmark data folder")
    arguments = parser.parse_args()
    for name, placements in _PLACEMENTS.items():
        pdfs = (typeset(latex(seed, placements)) for seed in range(BOOKS))
        counts = sum((count_pictures(pdf, read_pdf(pdf, "book.pdf")) for pdf in pdfs), Counter[str]())
        print(f"{name}, {BOOKS * SECTIONS} sections: {dict(counts)}")
    for path in sorted(arguments.shared.glob("files/books/*.pdf")):
        imported = read_pdf(path, path.name)
        strays = [stray for stray in imported.strays if len(stray.owners) > 1]
        losses = sum(len(stray.owners) - 1 for stray in strays if not stray.seems_in_place)
        left_out = sum(len(stray.text) for stray in strays) / sum(len(n.section.text) for n in imported.book.nodes())
        print(
            f"{path.name:26} {len(imported.book.nodes()):4} sections  {losses:3} losses  "
            f"{sum(stray.seems_in_place for stray in strays):3} left and named  {left_out:.2%} of the text set aside"
        )


if __name__ == "__main__":
    main()
