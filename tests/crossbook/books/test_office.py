import pytest

from tests.crossbook.books.samples import outline, read, texts

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
RELATIONS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="r" '
    'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" '
    'Target="word/document.xml"/></Relationships>'
)
STYLES = (
    '<w:style w:type="paragraph" w:styleId="K"><w:name w:val="Kapitel"/><w:pPr><w:outlineLvl w:val="0"/></w:pPr>'
    '</w:style><w:style w:type="paragraph" w:styleId="berschrift2"><w:name w:val="heading 2"/></w:style>'
)
PROSE = "The mean is the sum of all values divided by their number."
BOLD = "<w:b/>"


def paragraph(text, layout="", font=""):
    return f"<w:p><w:pPr>{layout}</w:pPr><w:r><w:rPr>{font}</w:rPr><w:t>{text}</w:t></w:r></w:p>"


def word(folder, *paragraphs):
    files = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": RELATIONS,
        "word/styles.xml": f"<w:styles {W}>{STYLES}</w:styles>",
        "word/document.xml": f"<w:document {W}><w:body>{''.join(paragraphs)}</w:body></w:document>",
    }
    return read(folder, "a.docx", files).book


def size(points):
    return f'<w:sz w:val="{2 * points}"/>'


def listed(depth):
    return f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="1"/></w:numPr>'


@pytest.mark.parametrize(
    ("chapter", "section"),
    [
        (('<w:pStyle w:val="K"/>',), ('<w:pStyle w:val="berschrift2"/>',)),
        (('<w:outlineLvl w:val="0"/>',), ('<w:outlineLvl w:val="1"/>',)),
        (("", size(18)), ("", size(14))),
        (("", BOLD + size(14)), ("", BOLD)),
        ((listed(0), BOLD), (listed(1), BOLD)),
        (("", BOLD), ("", BOLD)),
    ],
)
def test_headings_without_words_heading_styles_keep_their_levels(tmp_path, chapter, section):
    book = word(
        tmp_path,
        *(paragraph("Location", *chapter), paragraph(PROSE)),
        *(paragraph("Mean", *section), paragraph(PROSE), paragraph("Median", *section), paragraph(PROSE)),
        *(paragraph("Spread", *chapter), paragraph("Variance", *section), paragraph(PROSE)),
    )
    assert outline(book) == ["Location", "  Mean", "  Median", "Spread", "  Variance"]


def test_the_large_lines_of_a_title_page_are_no_headings(tmp_path):
    front = [paragraph("A primer", font=size(20)), paragraph("For nurses", font=size(20))]
    book = word(tmp_path, *front, paragraph("1 Mean"), paragraph(PROSE), paragraph("2 Median"), paragraph(PROSE))
    assert outline(book) == ["A primer", "Mean", "Median"]
    assert texts(book)["A primer"] == "A primer\n\nFor nurses"


def test_hidden_text_stays_hidden(tmp_path):
    book = word(tmp_path, paragraph(PROSE), paragraph("The answer is 4.", font="<w:vanish/>"))
    assert list(texts(book).values()) == [PROSE]


def test_an_odt_file_has_its_large_lines_as_headings_and_loses_hidden_text(tmp_path):
    names = {"office": "office", "text": "text", "style": "style", "fo": "xsl-fo-compatible"}
    spaces = " ".join(f'xmlns:{k}="urn:oasis:names:tc:opendocument:xmlns:{v}:1.0"' for k, v in names.items())
    fonts = {"A": 'fo:font-size="18pt"', "B": 'fo:font-size="14pt"', "H": 'text:display="none"'}
    styles = "".join(
        f'<style:style style:name="{name}" style:family="text"><style:text-properties {font}/></style:style>'
        for name, font in fonts.items()
    )
    body = "".join(
        f'<text:p><text:span text:style-name="{style}">{title}</text:span></text:p>'
        f'<text:p>{PROSE}<text:span text:style-name="H">The answer.</text:span></text:p>'
        for style, title in [("A", "Location"), ("B", "Mean"), ("A", "Spread"), ("B", "Variance")]
    )
    files = {
        "mimetype": "application/vnd.oasis.opendocument.text",
        "styles.xml": f"<office:document-styles {spaces}><office:styles/></office:document-styles>",
        "content.xml": f"<office:document-content {spaces}><office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:text>{body}</office:text></office:body></office:document-content>",
    }
    book = read(tmp_path, "a.odt", files).book
    assert outline(book) == ["Location", "  Mean", "Spread", "  Variance"]
    assert set(texts(book).values()) == {PROSE}
