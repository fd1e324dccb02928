import pytest

from crossbook.errors import InputError
from tests.crossbook.books.samples import outline, read, texts


def epub(pages, navigation, *, version=3):
    nav = 'href="nav/toc.xhtml" properties="nav"'
    ncx = 'href="nav/toc.ncx" media-type="application/x-dtbncx+xml"'
    items = "".join(f'<item id="p{n}" href="text/{name}"/>' for n, name in enumerate(pages))
    spine = "".join(f'<itemref idref="p{n}"/>' for n in range(len(pages)))
    files = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
        "OPS/book.opf": f"<package><title>Primer</title><language>en</language>"
        f'<item id="n" {nav if version == 3 else ncx}/>{items}<spine>{spine}</spine></package>',
        "OPS/nav/toc.xhtml": f'<html><body><nav epub:type="toc"><ol>{navigation}</ol></nav></body></html>',
        "OPS/nav/toc.ncx": f"<ncx><navMap>{navigation}</navMap></ncx>",
    }
    page = "<?xml version='1.0'?><html><head><title/></head><body>{}</body></html>"
    return files | {f"OPS/text/{name.replace('%20', ' ')}": page.format(body) for name, body in pages.items() if body}


def link(title, target, inner=""):
    return f'<li><a href="../text/{target}">{title}</a><ol>{inner}</ol></li>'


def point(title, target, inner=""):
    return f'<navPoint><navLabel><text>{title}</text></navLabel><content src="../text/{target}"/>{inner}</navPoint>'


@pytest.mark.parametrize(("version", "entry"), [(3, link), (2, point)])
def test_every_paragraph_lands_in_one_section_however_chapters_meet_files(tmp_path, version, entry):
    pages = {
        "a%20b.xhtml": '<p id="one">One</p><p>p1.</p><a id="inner"/><p>p2.</p><h1 id="two">Two</h1><p>p3.</p>',
        "c.xhtml": "<p>p4.</p><h2>Unlisted</h2><p>p5.</p>",
    }
    navigation = entry("One", "a%20b.xhtml#one", entry("Inner", "a%20b.xhtml#inner")) + entry("Two", "a%20b.xhtml#two")
    book = read(tmp_path, "a.epub", epub(pages, navigation + entry("Lost", "c.xhtml#gone"), version=version)).book
    assert outline(book) == ["One", "  Inner", "Two", "  Unlisted"]
    assert texts(book) == {"One": "p1.", "Inner": "p2.", "Two": "p3.\n\np4.", "Unlisted": "p5."}


def test_the_navigation_ranks_files_that_all_start_at_the_top_level(tmp_path):
    pages = {"a.xhtml": "<h1>Chapter 1</h1><h2>Mean</h2>a.<h2>Sums</h2>b.", "b.xhtml": "<h1>Median</h1>c."}
    navigation = link("Basics", "a.xhtml", link("1. Mean", "a.xhtml") + link("Median", "b.xhtml"))
    book = read(tmp_path, "a.epub", epub(pages, navigation)).book
    assert outline(book) == ["Basics", "  Mean", "    Sums", "  Median"]


def test_a_flat_navigation_does_not_flatten_the_headings(tmp_path):
    pages = {"a.xhtml": '<h1 id="a">A</h1>a.<h2 id="b">B</h2>b.<h1 id="c">C</h1>c.'}
    navigation = "".join(link(title, f"a.xhtml#{title.lower()}") for title in "ABC")
    assert outline(read(tmp_path, "a.epub", epub(pages, navigation)).book) == ["A", "  B", "C"]


def test_a_missing_chapter_is_named_in_a_warning(tmp_path):
    imported = read(tmp_path, "a.epub", epub({"a.xhtml": "<h1>A</h1>a.", "gone.xhtml": ""}, ""))
    assert outline(imported.book) == ["A"]
    assert "text/gone.xhtml" in imported.warnings[0]


def test_drm_is_named_as_the_cause(tmp_path):
    locked = {"META-INF/encryption.xml": '<encryption><CipherReference URI="OPS/text/a.xhtml"/></encryption>'}
    with pytest.raises(InputError, match="DRM"):
        read(tmp_path, "a.epub", epub({"a.xhtml": "x"}, "") | locked)


def test_an_entity_reads_no_file(tmp_path):
    (tmp_path / "secret").write_text("SECRET")
    files = epub({"a.xhtml": "<h1>A</h1>a &s;."}, "")
    entity = f'<!DOCTYPE p [<!ENTITY s SYSTEM "file://{tmp_path}/secret">]>'
    files["OPS/book.opf"] = entity + files["OPS/book.opf"].replace("Primer", "Primer&s;")
    files["OPS/text/a.xhtml"] = entity + files["OPS/text/a.xhtml"]
    book = read(tmp_path, "a.epub", files).book
    assert book.title == "Primer"
    assert "SECRET" not in book.model_dump_json()


def test_a_title_may_use_the_names_that_html_has_for_characters(tmp_path):
    files = epub({"a.xhtml": "<h1>A</h1>a."}, "")
    files["OPS/book.opf"] = files["OPS/book.opf"].replace("Primer", "Sch&auml;tzen&nbsp;&amp; Testen")
    assert read(tmp_path, "a.epub", files).book.title == "Schätzen & Testen"
