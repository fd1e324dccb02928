"""HTML, Word, ODT and LaTeX."""

import pypandoc
import pytest

from tests.crossbook.books.samples import all_html, ids, outline, picture, read, texts


def exported(folder, markdown, ending):
    (folder / "plot.png").write_bytes(picture())
    target = folder / f"made.{ending}"
    pypandoc.convert_text(
        markdown, ending, "markdown", ["-s", "--mathml", f"--resource-path={folder}"], outputfile=target
    )
    return target.read_bytes()


@pytest.mark.parametrize("ending", ["docx", "odt", "epub"])
def test_every_format_gives_the_same_tree_formulas_and_images(tmp_path, ending):
    source = (
        "---\ntitle: Primer\n---\n# Location\n\nSee $x^{2}$.\n\n## Mean\n\n![](plot.png)\n\nSum.\n\n# Spread\n\nWide."
    )
    book = read(tmp_path, f"a.{ending}", exported(tmp_path, source, ending), language="en").book
    assert book.title == "Primer"
    assert outline(book) == ["Location", "  Mean", "Spread"]
    assert texts(book) == {"Location": "See $x^{2}$.", "Mean": "Sum.", "Spread": "Wide."}
    assert "<msup>" in all_html(book)
    assert [image.data for image in book.images.values()] == [picture()]


def test_bold_lines_are_the_headings_of_a_word_file_without_styles(tmp_path):
    word = exported(tmp_path, "**Mean**\n\nThe sum, **divided**.\n\n**Median**\n\nThe middle.", "docx")
    assert texts(read(tmp_path, "a.docx", word).book) == {"Mean": "The sum, divided.", "Median": "The middle."}


def test_a_web_page_loses_its_menus_and_contents(tmp_path):
    page = (
        '<html><nav>Home</nav><h1>Contents</h1><ul><li><a href="#a">A</a><li><a href="#b">B</a><li><a href="#c">C</a>'
        '</ul><section id="a"><h1>A<a class="headerlink" href="#a">¶</a></h1>Loose <b>text</b>.<script>f()</script>'
        '<aside><h2>Tip</h2>Boxed.</aside></section><table><tr><td><h1 id="_Toc1">B</h1><p>In a cell.'
        "<h1>C</h1><p>More of the layout table, which holds most of the page.</table><footer>©</footer></html>"
    )
    book = read(tmp_path, "a.html", page).book
    assert (outline(book), ids(book)) == (["A", "B", "C"], ["a", "2", "3"])
    assert texts(book)["A"] == "Loose text.\n\nTip\n\nBoxed."
    assert texts(book)["C"].endswith("page.")


@pytest.mark.parametrize(
    "formula",
    [
        r"\(x^{2}\)",
        r'<span class="math inline">\(x^{2}\)</span>',
        '<script type="math/tex">x^{2}</script>',
        '<img class="equation_image" src="https://example.org/e" data-equation-content="x^{2}">',
        "<m:math><m:msup><m:mi>x</m:mi><m:mn>2</m:mn></m:msup></m:math>",
        '<span class="katex"><math><semantics><msup><mi>x</mi><mn>2</mn></msup>'
        '<annotation encoding="application/x-tex">x^{2}</annotation></semantics></math>'
        '<span class="katex-html">x2</span></span>',
    ],
)
def test_every_way_of_writing_a_formula_gives_tex_and_mathml(tmp_path, formula):
    book = read(tmp_path, "a.html", f"<h1>A</h1><p>So {formula} costs $5, not $6.", language="en").book
    assert book.sections[0].text == "So $x^{2}$ costs $5, not $6."
    assert "<msup><mi>x</mi>" in all_html(book)


def test_typed_numbers_mend_headings_of_the_wrong_style(tmp_path):
    page = "<h1>1 One</h1><p>a.<p>1.1 Typed<p>b.<h1>1.2 Too high</h1><p>c.<p>7.5 Percent agree<p>d.<h1>2 Two</h1>e."
    assert outline(read(tmp_path, "a.html", page).book) == ["One", "  Typed", "  Too high", "Two"]


def test_a_page_is_read_in_the_encoding_that_it_declares(tmp_path):
    page = '<meta charset="windows-1251"><h1>Среднее</h1><p>Сумма значений.'.encode("cp1251")
    assert texts(read(tmp_path, "a.html", page).book) == {"Среднее": "Сумма значений."}


def latex(body, preamble=""):
    return f"\\documentclass{{book}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def test_a_latex_project_follows_its_inputs_macros_and_shorthands(tmp_path):
    preamble = r"\usepackage[english,ngerman]{babel}\usepackage{own}\title{Skript}\graphicspath{{bilder/}}"
    body = "\\chapter*{Vorwort}Hallo.\n\\part{Grundlagen}\\include{teile/eins}\n%\\input{alt}\n\\input{fehlt}"
    files = {
        "skript/haupt.tex": latex(body + r"\appendix\chapter{Tabellen}Zahlen.", preamble),
        "skript/own.sty": r"\newcommand{\E}{\mathbb{E}}\def\loop{\loop}",
        "skript/teile/eins.tex": '\\chapter{Sch"atzen}\\label{ch:eins}\n\\input teile/zwei\n',
        "skript/teile/zwei.tex": r'\section{Ma"se}5\% von $\E X$ in \ref{weg}.\includegraphics{kurve}\loop',
        "skript/bilder/kurve.pdf": picture("PDF"),
    }
    imported = read(tmp_path, "a.zip", files)
    book = imported.book
    assert (book.title, book.language) == ("Skript", "de")
    assert outline(book) == ["Vorwort", "Grundlagen", "  Schätzen", "    Maße", "Tabellen"]
    assert ids(book)[2:] == ["ch:eins", "1.1", "A"]
    assert texts(book)["Maße"] == r"5% von $\mathbb{E}X$ in …."
    assert [image.media_type for image in book.images.values()] == ["image/png"]
    assert len(imported.warnings) == 1
    assert "book: fehlt." in imported.warnings[0]


def test_broken_latex_costs_only_the_formatting_of_its_own_section(tmp_path):
    body = r"\chapter{A}Fine.\section{B}\begin{itemize}\item Open \emph{end} $x$.\section{C}Also fine."
    imported = read(tmp_path, "a.tex", latex(body), language="en")
    assert outline(imported.book) == ["A", "  B", "  C"]
    assert texts(imported.book) == {"A": "Fine.", "B": "Open end $x$.", "C": "Also fine."}
    assert "plain text: B." in imported.warnings[0]


def test_latex_reads_nothing_outside_the_upload(tmp_path):
    secret = tmp_path / "secret.tex"
    secret.write_text("SECRET")
    body = (
        rf"\chapter{{A}}Text.\input{{{secret}}}\input{{secret}}\lstinputlisting{{{secret}}}\input{{a}}\get{{{secret}}}"
    )
    imported = read(tmp_path, "a.tex", latex(body, r"\newcommand{\get}[1]{\input{#1}}"), language="en")
    assert texts(imported.book) == {"A": "Text."}
    assert "missing" in imported.warnings[0]


def test_beamer_frames_are_sections_under_the_authors_own(tmp_path):
    source = (
        r"\documentclass{beamer}\begin{document}\section{Location}\begin{frame}[t]{Mean}Add.\end{frame}"
        r"\begin{frame}{Mean}Divide.\end{frame}\begin{frame}\frametitle{Median}Sort.\end{frame}"
        r"\section{Spread}\begin{frame}Wide.\end{frame}\end{document}"
    )
    book = read(tmp_path, "a.tex", source).book
    assert outline(book) == ["Location", "  Mean", "  Median", "Spread"]
    assert texts(book) == {"Location": "", "Mean": "Add.\n\nDivide.", "Median": "Sort.", "Spread": "Wide."}
