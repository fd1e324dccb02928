import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader

from crossbook.books.pdf import pages
from crossbook.books.pdf.reader import read_pdf
from crossbook.books.reading import read_book
from crossbook.errors import InputError
from tests.crossbook.books.pdf.typesetting import HEIGHT, WIDTH, Pdf, outline


def small_book(**options):
    pdf = Pdf(**options)
    for title in ("1 Data", "2 Spread"):
        pdf.heading(title)
        pdf.prose()
        pdf.turn()
    return pdf


def with_scans(pdf, count, stamp=None):
    for _ in range(count):
        pdf.canvas.drawImage(ImageReader(Image.new("L", (8, 8), 200)), 0, 0, WIDTH, HEIGHT)
        pdf.turn(header=stamp)
    return pdf.save()


def test_a_pdf_goes_through_the_common_way_in(tmp_path):
    pdf = small_book(lang="en-GB")
    pdf.canvas.setTitle("Statistics")
    pdf.canvas.setAuthor("The Department")
    (tmp_path / "stats.pdf").write_bytes(pdf.save())
    book = read_book(tmp_path / "stats.pdf").book
    assert (book.id, book.title, book.authors, book.language) == ("stats", "Statistics", "The Department", "en")
    assert outline(book) == ["Data", "Spread"]


def test_placeholders_in_the_metadata_are_ignored():
    book = small_book().read()
    assert (book.title, book.authors) == ("", None)


def test_progress_rises_to_one():
    shares = []
    read_pdf(small_book().save(), "book.pdf", shares.append)
    assert shares == sorted(set(shares)) and len(shares) == 3 and shares[-1] == 1


@pytest.mark.parametrize("stamp", [None, "Digitised by the university library"])
def test_a_scan_is_refused_with_the_way_out(stamp):
    with pytest.raises(InputError, match=r"scan\.pdf has no text layer \(3 scanned pages\)\. Run OCR"):
        read_pdf(with_scans(Pdf(), 3, stamp), "scan.pdf")


def test_scanned_pages_in_a_book_are_listed():
    imported = read_pdf(with_scans(small_book(), 3), "book.pdf")
    assert outline(imported.book) == ["Data", "Spread"]
    assert "pictures without text: 3, 4, 5." in imported.warnings[0]


def test_a_file_with_a_password_is_refused():
    with pytest.raises(InputError, match=r"book\.pdf is encrypted"):
        small_book(encrypt="secret").read()


def test_a_file_that_opens_without_a_password_is_read():
    assert outline(small_book(encrypt=StandardEncryption("", "owner", canModify=0)).read()) == ["Data", "Spread"]


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.8])
def test_a_truncated_file_is_refused(share):
    data = small_book().save()
    with pytest.raises(InputError, match="damaged or incomplete"):
        read_pdf(data[: int(share * len(data))], "book.pdf")


def test_a_damaged_page_costs_only_itself():
    data = small_book().save()
    kids = data[data.index(b"/Kids [ ") :].split(b"]")[0]
    last = kids.split()[-3]
    imported = read_pdf(data.replace(kids, kids.replace(last + b" 0 R", b"0" * len(last) + b" 0 R")), "book.pdf")
    assert outline(imported.book) == ["Data"]
    assert imported.warnings == ["Damaged pages of book.pdf were left out: 2. Export it again."]


def test_empty_pages_are_refused():
    pdf = Pdf()
    pdf.turn()
    with pytest.raises(InputError, match="has no text"):
        pdf.read()


def test_text_in_a_font_without_a_character_map_is_refused():
    pdf = Pdf()
    for _ in range(20):
        pdf.lines('!"#$ %&\'( )*+#, -!./ 0$"1 #2%& 3(4!5 6#$7 8"9: ;<!=')
    with pytest.raises(InputError, match="cannot be read as words"):
        pdf.read()


def test_more_pages_than_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr(pages, "MAX_PAGES", 1)
    with pytest.raises(InputError, match="has 2 pages, and the limit is 1"):
        small_book().read()
