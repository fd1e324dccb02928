import json

import pytest

from crossbook.books import limits
from crossbook.books.reading import read_book
from crossbook.errors import InputError
from tests.crossbook.books.samples import all_html, ids, outline, picture, read, texts, zipped

GERMAN = "Der Mittelwert einer Stichprobe ist die Summe aller Werte, geteilt durch ihre Anzahl. Er heißt „Maß“. " * 3
MARKDOWN = f"# Größen\n\n{GERMAN}\n\n# Schätzen\n\nà côté – œuvre\n"


def book_json(*sections, **fields):
    return json.dumps({"language": "en", "sections": list(sections)} | fields)


def test_book_json_keeps_the_platforms_ids_and_fills_in_the_rest(tmp_path):
    own = "block-v1:org+c+run+type@html+block@9f"
    source = book_json({"id": own, "title": "Mean", "text": None, "sections": [{"text": "Add and divide."}]})
    book = read(tmp_path, "Intro Stats.json", source).book
    assert (book.id, book.title, book.language) == ("Intro-Stats", "Intro Stats", "en")
    assert ids(book) == [own, "1.1"]
    assert outline(book) == ["Mean", "  Add and divide."]


def test_a_converted_book_reads_back_the_same(tmp_path):
    files = {"book.md": f"{MARKDOWN}\n![Plot](plot.png) $x^2$ [a](https://example.org/?a&b)", "plot.png": picture()}
    book = read(tmp_path, "book.zip", files).book
    again = read(tmp_path, "other.json", book.model_dump_json())
    assert [image.data for image in book.images.values()] == [picture()]
    assert (again.book, again.warnings) == (book, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    book = read(tmp_path, "a.md", MARKDOWN.replace("\n", line_end).encode(encoding)).book
    assert texts(book) == {"Größen": GERMAN.strip(), "Schätzen": "à côté – œuvre"}


def test_nothing_that_postgresql_rejects_is_left(tmp_path):
    bad = "a\0b\ud800c"
    source = book_json({"id": bad, "title": bad, "text": bad, "html": bad}, title=bad, authors=bad, id=bad)
    book = read(tmp_path, "a.json", source).book
    section = book.sections[0]
    assert {book.id, book.title, book.authors, section.id, section.title, section.text, section.html} == {"abc"}


def test_uploaded_html_and_addresses_are_made_safe(tmp_path):
    html = (
        '<p id="main" class="x" style="top:0" onclick="f()">Hi<script>f()</script></p><form><input></form>'
        '<img src="https://example.org/a.png"><img src="images/../a.png"><a href="javascript:f()">there</a>'
        '<math display="block" href="/x"><mi mathvariant="bold">x</mi></math>'
    )
    images = {"page.png": {"media_type": "image/png", "data": "PGh0bWw+"}}
    source = book_json({"title": "A", "html": html, "url": "javascript:f()"}, images=images)
    imported = read(tmp_path, "a.json", source)
    section = imported.book.sections[0]
    assert section.html == (
        '<p>Hi</p><a rel="noopener noreferrer">there</a><math display="block"><mi mathvariant="bold">x</mi></math>'
    )
    assert section.text.startswith("Hi\n\nthere")
    assert (section.url, imported.book.images, len(imported.warnings)) == (None, {}, 2)


def test_the_text_overrules_the_metadata_on_the_language_but_not_the_user(tmp_path):
    source = book_json({"title": "Lage", "text": GERMAN}, language="en-US")
    found, given = read(tmp_path, "a.json", source), read(tmp_path, "a.json", source, language="fr_CH", title="Mine")
    assert found.book.language == "de"
    assert "says that it is in English, but its text is German" in found.warnings[0]
    assert (given.book.language, given.book.title) == ("fr", "Mine")
    assert "looks German" in given.warnings[0]


def test_a_few_words_do_not_overrule_the_metadata(tmp_path):
    imported = read(tmp_path, "a.json", book_json({"title": "Test", "text": "The mean."}, language="de-AT"))
    assert (imported.book.language, imported.warnings) == ("de", [])


def test_a_book_without_headings_is_split_with_a_warning(tmp_path):
    imported = read(tmp_path, "notes.txt", "\n\n".join([GERMAN] * 40))
    assert len(imported.book.sections) == 4
    assert imported.book.sections[0].title.startswith("Der Mittelwert einer")
    assert "no headings" in imported.warnings[0]


def test_plain_text_gets_its_tree_from_numbers_and_not_from_lists_or_contents(tmp_path):
    prose = "The mean is the sum of all values divided by\ntheir number, as everybody knows from school."
    source = (
        f"Contents\n\n1 Location 3\n1.1 Mean 3\n1.2 Median 4\n2 Spread 5\n\n1 Location\n\n1.1 Mean\n\n{prose}\n\n"
        f"1. Add them\n2. Divide them\n\n{prose}\n\n1.2 Median\n\n{prose}\n\nChapter 2\n\nSpread\n\n{prose}\n"
    )
    book = read(tmp_path, "a.txt", source).book
    assert outline(book) == ["Location", "  Mean", "  Median", "Spread"]
    assert ids(book) == ["1", "1.1", "1.2", "2"]
    assert texts(book)["Median"] == prose.replace("\n", " ")
    assert "2. Divide them" in texts(book)["Mean"]


def test_underlined_lines_are_headings_in_plain_text(tmp_path):
    book = read(tmp_path, "a.txt", "One\n***\n\nText.\n\nInner\n=====\nMore <b>.\n\nTwo\n***\n\nEnd.").book
    assert outline(book) == ["One", "  Inner", "Two"]
    assert "More &lt;b&gt;." in all_html(book)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", MARKDOWN),
        ("a", MARKDOWN),
        ("a.md", book_json({"title": "Größen", "text": "x"}, {"title": "Schätzen"})),
        ("a.doc", "<html><h1>Größen</h1>x<h1>Schätzen</h1>y"),
        ("a.pdf", {"a.md": MARKDOWN}),
    ],
)
def test_a_mislabelled_file_is_read_by_its_content(tmp_path, name, content):
    assert outline(read(tmp_path, name, content).book) == ["Größen", "Schätzen"]


def nested(depth):
    return {"title": "a", "sections": [nested(depth - 1)] if depth > 1 else []}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.md", "", "is empty"),
        ("a.md", " \n# Only a heading\n", "has no text"),
        ("a.json", '{"sections": [{"title": "a"', "ends too early"),
        ("a.json", '{"sections": [],}', "comma stands before"),
        ("a.json", r'{"sections": [{"text": "\sigma"}]}', "backslash"),
        ("a.json", '{"title": "a" "sections": []}', "a comma or a closing bracket is missing"),
        ("a.json", '{"sections" []}', "a colon is missing"),
        ("a.json", '{"sections": []}}', "more follows after its end"),
        ("a.json", '{"sections": [{title: "a"}]}', "a name in double quotes"),
        ("a.json", '{"chapters": []}', 'no "sections"'),
        ("a.json", book_json(), "has no text"),
        ("a.json", book_json({"title": ["a"]}), r"sections\[0\].title"),
        ("a.json", book_json({"id": 1, "text": "a"}, {"id": "1", "text": "b"}), "duplicate section ids: '1'"),
        ("a.json", book_json({"id": "a/b", "text": "a"}), "no slash"),
        ("a.json", book_json({"text": "a", "pages": [5, 2]}), "impossible place"),
        ("a.json", book_json(nested(limits.MAX_DEPTH + 1)), "levels of sections"),
        ("a.json", book_json(*[{"text": "a"}] * (limits.MAX_SECTIONS + 1)), "20,001 sections"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.html", "<div>" * 5000 + "a", "too deeply"),
        ("a.pdf", "<!DOCTYPE html><h1>Log in</h1>Please.", "a web page"),
        ("a.epub", zipped({"a.md": MARKDOWN})[:-30], "cut short"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(99), "Save it as .docx"),
        ("a.png", picture(), "OCR"),
        ("a.bin", bytes(range(256)), "does not read"),
        ("a.csv", "en,de\nmean,Mittel", "glossary"),
        ("a.zip", {"a.png": picture()}, "holds no text"),
        ("a.docx", {"[Content_Types].xml": "<a/>", "word/document.xml": "<w"}, "cannot be read"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "data",
)
def test_bad_input_is_refused_with_its_name_and_the_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(tmp_path, name, content)
    assert name in str(refusal.value)


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big.pdf").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + limits.MEGABYTE)
    with pytest.raises(InputError, match="501 MB"):
        read_book(tmp_path / "big.pdf")


def test_an_archive_that_unpacks_past_the_limit_is_refused_unread(tmp_path):
    archive = bytearray(zipped({"a.md": MARKDOWN}))
    size = archive.rindex(b"PK\x01\x02") + 24
    archive[size : size + 4] = (limits.MAX_UNPACKED_BYTES + 1).to_bytes(4, "little")
    with pytest.raises(InputError, match="unpacks to 2,048 MB"):
        read(tmp_path, "a.zip", bytes(archive))


def test_book_json_may_have_capital_field_names_decimal_ids_and_null_sections(tmp_path):
    source = '{"Sections": [{"ID": 1.1, "Title": "A", "TEXT": "x"}, null, {"id": 1.10, "title": "B", "top": 0.5}]}'
    imported = read(tmp_path, "a.json", source, language="en")
    sections = [(s.id, s.title, s.text, s.top) for s in imported.book.sections]
    assert (sections, imported.warnings) == ([("1.1", "A", "x", None), ("1.10", "B", "", 0.5)], [])


def test_book_json_that_would_lose_a_repeated_field_is_refused(tmp_path):
    with pytest.raises(InputError, match="'text' twice"):
        read(tmp_path, "a.json", '{"sections": [{"title": "A", "text": "One.", "text": "Two."}]}')


def test_tex_typed_into_json_with_single_backslashes_keeps_its_commands(tmp_path):
    source = r'{"sections": [{"title": "A", "text": "See\nup: $\bar x = \frac{\nu}{2} \times \rho$"}]}'
    book = read(tmp_path, "a.json", source, language="en").book
    assert book.sections[0].text == "See\nup: " + r"$\bar x = \frac{\nu}{2} \times \rho$"


def test_paragraphs_with_formulas_count_towards_the_language(tmp_path):
    source = book_json({"title": "A", "text": f"{GERMAN} $x_i = 1$"}, language=None)
    assert read(tmp_path, "a.json", source).book.language == "de"


@pytest.mark.parametrize(("text", "encoding"), [("Среднее значение равно сумме", "cp1251"), ("平均数是总和", "gbk")])
def test_a_book_that_was_garbled_before_it_was_saved_is_refused(tmp_path, text, encoding):
    with pytest.raises(InputError, match="Save it as UTF-8"):
        read(tmp_path, "a.md", f"# 1\n\n{text}".encode(encoding).decode("latin-1"))


@pytest.mark.parametrize(
    "labels", [("CHAPTER I.", "CHAPTER II."), ("Chapter One\n\n", "Chapter Two\n\n"), ("第一章", "第二章")]
)
def test_typed_chapters_may_be_counted_in_words_or_other_numerals(tmp_path, labels):
    source = f"{labels[0]} Mean\n\nIt is the sum, divided.\n\n{labels[1]} Median\n\nIt is the middle."
    book = read(tmp_path, "a.txt", source).book
    assert [(section.id, section.title) for section in book.sections] == [("1", "Mean"), ("2", "Median")]


def test_an_amount_that_opens_a_heading_stays_in_its_title(tmp_path):
    book = read(tmp_path, "a.md", "# 3.5 million people\n\nMany.\n\n# Few\n\nNot many.").book
    assert [section.title for section in book.sections] == ["3.5 million people", "Few"]
