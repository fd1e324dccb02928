import base64
import json

from tests.crossbook.books.samples import all_html, ids, outline, picture, read, texts


def text_of(folder, source, name="a.md"):
    return read(folder, name, f"# One\n\n{source}\n\n# Two\n\nEnd.\n", language="en").book.sections[0].text


def test_front_matter_anchors_and_numbers_are_taken(tmp_path):
    source = (
        "---\ntitle: Statistics: a primer\nauthor: A. Writer\nlang: en\n---\n"
        "# Preface {-}\nHello.\n# 1 Location {#sec:location}\n## 1.1 Mean\nSee \\@ref(sec:location).\n"
        "```\n# not a heading\n```\n<!--\n# nor this\n-->\n(spread)=\n# 2 Spread\nWide.\n"
    )
    book = read(tmp_path, "a.md", source).book
    assert (book.title, book.authors) == ("Statistics: a primer", "A. Writer")
    assert outline(book) == ["Preface", "Location", "  Mean", "Spread"]
    assert ids(book) == ["at-1", "sec:location", "1.1", "spread"]
    assert texts(book)["Mean"] == "See 1.\n\n# not a heading"


def test_a_heading_may_have_any_kind_of_space_after_its_marks(tmp_path):
    book = read(tmp_path, "a.md", "#\xa01\xa0Mean\nSum.\n\n#\u30002 Median\nMiddle.\n", language="en").book
    assert (ids(book), outline(book)) == (["1", "2"], ["Mean", "Median"])


def test_a_lone_top_heading_is_the_title(tmp_path):
    book = read(tmp_path, "a.md", "# Primer\n\n## Mean\nSum.\n\n## Median\nMiddle.\n").book
    assert (book.title, outline(book)) == ("Primer", ["Mean", "Median"])


def test_formulas_pass_through_untouched_and_prices_stay_prices(tmp_path):
    source = "It costs $5 or $10. Let $ a_1 * b_2 * c $ and `df$x + df$y`.\n\n$$\na\n= b\n- c\n$$\n\n    d$e + f$g"
    book = read(tmp_path, "a.md", f"# A\n{source}", language="en").book
    assert book.sections[0].text == (
        "It costs $5 or $10. Let $a_1 * b_2 * c$ and df$x + df$y.\n\n$$a = b - c$$\n\nd$e + f$g"
    )
    assert all_html(book).count("<math") == 2


def test_the_authors_macros_are_expanded(tmp_path):
    source = "$$\\newcommand{\\E}[1]{\\mathbb{E}[#1]}$$\n\nSo $\\E{X} = \\E Y$."
    assert text_of(tmp_path, source) == r"So $\mathbb{E}[X] = \mathbb{E}[Y]$."


def test_r_markdown_shows_what_the_built_book_would(tmp_path):
    source = (
        "```{r setup, include=FALSE}\nsecret()\n```\n```{r}\n# add\nmean(x)\n```\n"
        '```{r, echo=FALSE, fig.cap="A plot."}\nplot(x)\n```\nThere are `r n` ducks.\n\n'
        '```{definition, name="Mean"}\nThe *sum* over $n$.\n```'
    )
    expected = "# add\nmean(x)\n\nA plot.\n\nThere are … ducks.\n\nMean\n\nThe sum over $n$."
    assert text_of(tmp_path, source, "a.Rmd") == expected


def test_a_callouts_title_is_no_section_and_an_unclosed_div_swallows_none(tmp_path):
    source = "# One\n::: {.callout-note}\n## Careful\nText.\n:::\n::: example\nOpen.\n\n# Two\nA.\n\n# Three\nB.\n"
    book = read(tmp_path, "a.qmd", source).book
    assert outline(book) == ["One", "Two", "Three"]
    assert texts(book)["One"] == "Careful\n\nText.\n\nOpen."


def test_myst_directives_and_roles_keep_their_text(tmp_path):
    source = (
        "````{prf:theorem} Bayes\n:label: bayes\n\nFor {term}`events <event>` and {math}`x^2`:\n"
        "```{math}\n:label: e\np = q\n```\n````\n```{tableofcontents}\n```\n:::{note}\nMind it.\n:::"
    )
    assert text_of(tmp_path, source) == "Bayes\n\nFor events and $x^2$:\n\n$$p = q$$\n\nMind it."


def test_pandocs_tables_are_tables_and_not_headings(tmp_path):
    grid = "+---+-----+\n| a | $x$ |\n+===+=====+\n| 1 | 2   |\n+---+-----+"
    multiline = "---------\nc    d\n---- ----\n3    4\n\n5    6\n---------"
    pipe = "| e | $P(A|B)$ |\n|---|---|\n| 7 | 8 |"
    expected = "a | $x$\n1 | 2\n\nc | d\n3 | 4\n5 | 6\n\ne | $P(A|B)$\n7 | 8"
    assert text_of(tmp_path, f"{grid}\n\n{multiline}\n\n{pipe}") == expected


def test_a_footnote_stays_with_its_section(tmp_path):
    book = read(tmp_path, "a.md", "# One\nClaim.[^a]\n\n# Two\nEnd.\n\n[^a]: Source.\n").book
    assert texts(book) == {"One": "Claim.\n\n1 Source.", "Two": "End."}


def test_a_notebook_keeps_its_code_output_and_plots(tmp_path):
    plot = {"data": {"image/png": base64.b64encode(picture()).decode(), "text/plain": "<Figure>"}}
    cells = [
        {"cell_type": "markdown", "source": ["# Mean\n", "Add $x_i$."]},
        {"cell_type": "code", "source": "# sum\nprint(3)", "outputs": [{"name": "stdout", "text": ["3\n"]}, plot]},
        {"cell_type": "code", "source": "hidden()", "metadata": {"tags": ["remove-cell"]}},
    ]
    book = read(tmp_path, "a.ipynb", json.dumps({"nbformat": 4, "cells": cells}), language="en").book
    assert texts(book) == {"Mean": "Add $x_i$.\n\n# sum\nprint(3)\n\n3"}
    assert f'src="images/{next(iter(book.images))}"' in all_html(book)


def test_a_fence_that_swallows_the_later_sections_is_reported(tmp_path):
    imported = read(tmp_path, "a.md", "# Mean\n\nThe sum.\n\n```r\nx <- 1\n\n# Median\n\nThe middle.", language="en")
    assert imported.warnings == ["A ``` in a.md is never closed, so '# Median' is no section. Close it."]
