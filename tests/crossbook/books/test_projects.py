import io

from reportlab.pdfgen.canvas import Canvas

from crossbook.books.reading import read_book
from tests.crossbook.books.samples import ids, outline, picture, read, texts


def test_a_quarto_book_follows_its_parts_includes_and_numbering(tmp_path):
    files = {
        "p/_quarto.yml": "lang: en\nexecute:\n  echo: false\nbook:\n  title: Primer\n  chapters:\n  - index.qmd\n"
        "  - part: Basics\n    chapters: [z.qmd, a.qmd]\n  appendices: [tables.qmd]",
        "p/index.qmd": "# Preface {.unnumbered}\nSee @sec-spread.",
        "p/z.qmd": "---\ntitle: Location\n---\n## Mean\n{{< include _sum.qmd >}}\n```{r}\nhidden()\n```",
        "p/_sum.qmd": "The sum.",
        "p/a.qmd": "# Spread {#sec-spread}\nWide.",
        "p/tables.qmd": "# Tables\nNumbers.",
        "p/draft.qmd": "# Draft\nNo.",
    }
    book = read(tmp_path, "a.zip", files).book
    assert book.title == "Primer"
    assert outline(book) == ["Preface", "Basics", "  Location", "    Mean", "  Spread", "Tables"]
    assert ids(book)[2:] == ["1", "1.1", "sec-spread", "A"]
    assert (texts(book)["Preface"], texts(book)["Mean"]) == ("See 2.", "The sum.")


def test_a_jupyter_book_nests_its_files_and_lists_the_missing_ones(tmp_path):
    files = {
        "_toc.yml": "root: intro\nparts:\n- caption: Gone\n  chapters:\n  - file: lost\n"
        "- caption: Basics\n  chapters:\n"
        "  - file: é/mean\n    sections:\n    - file: é/sum\n  - glob: more/*",
        "intro.md": "# Welcome\nHello.",
        "e\u0301/mean.md": "Before the title.\n\n# Mean\n## Use\nOften.",
        "e\u0301/sum.rst": "Sum\n===\n\nAdd.",
        "more/x.md": "# More\nYes.",
    }
    imported = read(tmp_path, "a.zip", files, language="en")
    assert outline(imported.book) == ["Welcome", "Basics", "  Mean", "    Use", "    Sum", "  More"]
    assert texts(imported.book)["Mean"] == "Before the title."
    assert "book: lost." in imported.warnings[0]


def test_a_bookdown_book_is_one_text_with_parts(tmp_path):
    files = {
        "index.Rmd": "---\ntitle: Primer\n---\n\\newcommand{\\m}{\\bar x}\n\n# Preface {-#preface}\nHi.",
        "01-a.Rmd": "# (PART) Basics {-}\n# Location\nText.",
        "02-b.Rmd": "## Mean\nIt is $\\m$.",
    }
    book = read(tmp_path, "a.zip", files, language="en").book
    assert outline(book) == ["Preface", "Basics", "  Location", "    Mean"]
    assert texts(book)["Mean"] == r"It is $\bar x$."


def test_mkdocs_and_mdbook_give_their_order(tmp_path):
    pages = {"docs/b.md": "# B\nBee.", "docs/a.md": "# A\nAy."}
    mkdocs = {"mkdocs.yml": "nav:\n- Group:\n  - b.md\n- a.md"}
    summary = {"docs/SUMMARY.md": "- [B](b.md)\n  - [A](a.md)\n- [C](c.md)", "docs/c.md": "See."}
    assert outline(read(tmp_path, "a.zip", pages | mkdocs).book) == ["Group", "  B", "A"]
    assert outline(read(tmp_path, "a.zip", pages | summary).book) == ["B", "  A", "C"]


def test_loose_files_go_by_name_and_a_bad_one_costs_only_itself(tmp_path):
    files = {
        "n/ch10.md": "# Ten\nText.",
        "n/ch2.md": "# Two\nText.",
        "n/ch2.html": "<h1>Two, built</h1>x.",
        "n/ch3.ipynb": "{",
        "n/no_heading.md": "Text.",
        "n/README.md": "# Build\nmake.",
        "__MACOSX/n/._ch2.md": "junk",
    }
    imported = read(tmp_path, "a.zip", files, language="en")
    assert outline(imported.book) == ["Two", "Ten", "no heading"]
    assert "ch3.ipynb is not valid JSON" in imported.warnings[0]


def test_a_web_book_follows_the_links_of_its_first_page(tmp_path):
    files = {"index.html": '<nav><a href="z.html">Z</a></nav><h1>Start</h1>s.', "a.html": "<h1>A</h1>a."}
    assert outline(read(tmp_path, "a.zip", files | {"z.html": "<h1>Z</h1>z."}).book) == ["Start", "Z", "A"]


def test_a_folder_reaches_nothing_outside_itself(tmp_path):
    (tmp_path / "secret.md").write_text("# Secret\nSECRET")
    (tmp_path / "secret.png").write_bytes(picture())
    (folder := tmp_path / "book").mkdir()
    (folder / "a.md").write_text(f"# A\nText.\n\n{{{{< include ../secret.md >}}}}\n![]({tmp_path}/secret.png)")
    (folder / "b.md").symlink_to(tmp_path / "secret.md")
    book = read_book(folder, language="en").book
    assert (book.id, texts(book), book.images) == ("book", {"A": "Text."}, {})


def handout():
    data = io.BytesIO()
    canvas = Canvas(data)
    for line in range(5):
        canvas.drawString(72, 600 - 14 * line, "The variance is the mean of the squared deviations from the mean.")
    canvas.save()
    return data.getvalue()


def test_a_cartridge_gives_its_outline_without_quizzes_and_drafts(tmp_path):
    items = "".join(
        f'<item identifier="i-{key}" identifierref="{key}"><title>{key.title()}</title></item>'
        for key in ("page", "talk", "quiz", "draft", "handout")
    )
    files = {
        "imsmanifest.xml": '<manifest xmlns="urn:x"><metadata><lom><general><title><string>Course</string></title>'
        '</general></lom></metadata><organizations><organization><item identifier="root"><item identifier="week">'
        f"<title>Week</title>{items}</item></item></organization></organizations><resources>"
        '<resource identifier="page" type="webcontent" xml:base="wiki_content/" href="page.html"/>'
        '<resource identifier="draft" type="webcontent" href="wiki_content/draft.html"/>'
        '<resource identifier="handout" type="webcontent" href="handout.pdf"/>'
        '<resource identifier="talk" type="imsdt_xmlv1p1"><file href="talk.xml"/></resource>'
        '<resource identifier="quiz" type="imsqti_xmlv1p2"><file href="quiz.xml"/></resource></resources></manifest>',
        "wiki_content/page.html": '<h1>Page</h1>a.<img src="%24IMS-CC-FILEBASE%24/a%20b.png?x=1"><h3>Inner</h3>b.',
        "wiki_content/draft.html": '<meta name="workflow_state" content="unpublished"/>Answers.',
        "web_resources/a b.png": picture(),
        "handout.pdf": handout(),
        "talk.xml": '<topic xmlns="http://www.imsglobal.org/t"><title>T</title><text>&lt;p>Discuss.</text></topic>',
    }
    imported = read(tmp_path, "a.imscc", files)
    book = imported.book
    assert (book.title, len(book.images)) == ("Course", 1)
    assert outline(book) == ["Week", "  Page", "    Inner", "  Talk", "  Handout"]
    assert ids(book)[:2] == ["week", "i-page"]
    assert texts(book)["Talk"] == "Discuss."
    assert texts(book)["Handout"].startswith("The variance is")
    assert [warning.rpartition(": ")[2] for warning in imported.warnings] == ["Quiz.", "Draft."]
