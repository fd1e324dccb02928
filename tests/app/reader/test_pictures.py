import io

import pytest
from bs4 import BeautifulSoup
from PIL import Image

from tests.crossbook.books.pdf.typesetting import HEIGHT, Pdf
from tests.harness import ADMIN_KEY, Api, Process
from tests.private_shelf import HIDDEN_INK, SECRET, SHOWN_INK, colours, private_shelf


@pytest.fixture
def shelf(served):
    return private_shelf(served)


@pytest.fixture
def student(shelf, public):
    token = shelf.token(scope="reader")
    return lambda address, **query: public.get(address, params={"token": token, **query})


def cuttings(response):
    return BeautifulSoup(response.text, "lxml").select("#source img.cutting")


def test_a_figure_cannot_run_scripts(shelf, student):
    headers = student(shelf.page("en", "1.1") + "/images/shown.svg").headers
    assert (headers["content-type"], headers["x-content-type-options"]) == ("image/svg+xml", "nosniff")
    assert headers["content-security-policy"].startswith("sandbox;")


def test_a_hidden_sections_figure_cannot_be_had_through_any_section(shelf, student):
    for section in ("1", "1.1", "1.2"):
        assert student(shelf.page("en", section) + "/images/hidden.svg").status_code == 404


def test_a_pdf_section_is_its_part_of_the_pages_with_the_text_for_screen_readers(shelf, student, public):
    page = student(shelf.page("de", "1.3"))
    assert [image["alt"] for image in cuttings(page)] == ["Page 1", "Page 2"]  # The second has only a figure.
    assert "standard error" in BeautifulSoup(page.text, "lxml").select_one("#source .prose .visually-hidden").text
    for image in cuttings(page):
        width, height = Image.open(io.BytesIO(public.get(image["src"]).content)).size
        assert (width, height) == pytest.approx((int(image["width"]), int(image["height"])), abs=10)
        assert (width % 8, height % 8) == (0, 0)
        assert image["loading"] == "lazy"
    assert cuttings(student(shelf.page("de", "1.3"), text=1)) == []


def test_no_address_gives_a_student_any_of_a_hidden_sections_print(shelf, student):
    sections = ("1", "1.1", "1.2", "1.3", "2", "2.1", "2.2", "3")
    answers = {
        (section, page): student(f"{shelf.page('de', section)}/pages/{page}")
        for section in sections
        for page in range(6)
    }
    inks = {place: colours(answer.content) for place, answer in answers.items() if answer.status_code == 200}
    assert list(inks) == [("1", 1), ("1.1", 1), ("1.3", 1), ("1.3", 2), ("3", 4)]
    for ink in inks.values():
        assert SHOWN_INK in ink
        assert not any(red > blue + 40 for red, _, blue in ink)


def test_what_is_printed_of_a_hidden_section_outside_its_stretch_is_hidden_with_it(api, public):
    pdf = Pdf()

    def in_red(write, *arguments, **options):
        pdf.canvas.setFillColorRGB(1, 0, 0)
        write(*arguments, **options)
        pdf.canvas.setFillColorRGB(0, 0, 1)

    def turn():
        in_red(pdf.put, "Solutions", 72, 50, size=9)
        pdf.turn()
        pdf.canvas.setFillColorRGB(0, 0, 1)

    pdf.heading("Preface", level=0)
    pdf.prose()
    for title in ("1 Means", "2 Solutions", "3 Outlook", "4 Sources"):
        in_red(pdf.entry, title, 2 if title < "4" else 3)
    pdf.y += 20
    pdf.prose()
    turn()
    pdf.heading("1 Means", level=0)
    pdf.prose()
    in_red(pdf.heading, "2 Solutions", level=0)
    in_red(pdf.prose, "Figure 1 has the curve.1")
    pdf.heading("3 Outlook", level=0)
    pdf.prose(sentences=30)
    in_red(pdf.put, f"1{SECRET}.", 72, 700, size=8)
    turn()
    in_red(pdf.canvas.rect, 150, HEIGHT - 280, 300, 180, stroke=0, fill=1)
    in_red(pdf.put, f"Figure 1: {SECRET}", 200, 300)
    pdf.y = 325
    pdf.prose()
    pdf.heading("4 Sources", level=0)
    pdf.prose()
    turn()
    collection = api.new_collection(public=True)
    api.add_books(collection, en=("book.pdf", pdf.save()))
    book = f"{collection}-en"

    def pages_with_red():
        shown = [section["id"] for section in public.read(f"/v1/books/{book}")["sections"] if section["id"] != "2"]
        pages = [public.get(f"/read/{book}/{section}") for section in shown]
        assert not any(SECRET in page.text for page in pages)
        pictures = [public.get(image["src"]).content for page in pages for image in cuttings(page)]
        return [any(red > blue + 40 for red, _, blue in colours(picture)) for picture in pictures]

    assert pages_with_red() == [True, False, True, True, False]
    api.put(f"/v1/admin/books/{book}/sections/2/hidden")
    assert pages_with_red() == [False] * 5


def solutions_and_a_picture(api, last_words):
    """Section 3 prints a red picture and a note, both without a sign of their owner. Section 2 is short."""
    pdf = Pdf()
    for title in ("1 Means", "2 Solutions", "3 Outlook"):
        pdf.heading(title, level=0)
        pdf.prose(sentences=15)
    pdf.lines(f"The heights of the second sample grow with the years, {last_words}")
    pdf.put(f"1{SECRET}.", 72, pdf.y + 20, size=8)
    pdf.turn()
    pdf.canvas.setFillColorRGB(1, 0, 0)
    pdf.canvas.rect(150, HEIGHT - 200, 300, 100, stroke=0, fill=1)
    pdf.canvas.setFillColorRGB(0, 0, 0)
    pdf.y = 220
    pdf.prose()
    collection = api.new_collection(public=True)
    api.add_books(collection, en=("book.pdf", pdf.save()))
    return f"{collection}-en"


def shown_in_section_3(client, book):
    """Whether it has the picture, and the note on its page, as text, and in the API."""
    answers = [client.get(f"/read/{book}/3{query}") for query in ("", "?text=1")]
    answers.append(client.get(f"/v1/books/{book}/sections/3"))
    return HIDDEN_INK in colours(client.get(f"/read/{book}/3/pages/2").content), {SECRET in a.text for a in answers}


def test_a_picture_and_a_note_of_no_clear_owner_are_hidden_with_any_section_that_may_own_them(api, public):
    book = solutions_and_a_picture(api, "as was said.")
    assert shown_in_section_3(public, book) == (True, {True})

    api.put(f"/v1/admin/books/{book}/sections/2/hidden")

    assert shown_in_section_3(public, book) == (False, {False})
    assert SECRET in api.read(f"/v1/books/{book}/sections/3")["text"]
    assert api.read(f"/v1/admin/books/{book}/doubtful-pages") == {"left_visible": [], "painted_over": [1, 2]}


def test_a_teacher_who_hides_a_section_is_told_of_a_picture_that_stays_visible(api, public):
    book = solutions_and_a_picture(api, "as follows:")
    desk = Api(api.url, None)
    desk.post("/desk/sign-in", data={"key": ADMIN_KEY})

    def told():
        pages = [desk.get(f"/desk/books/{book}{rest}").text for rest in ("", "/sections/2")]
        [notice] = {BeautifulSoup(page, "lxml").select_one("#hiding-limits").text for page in pages}
        return notice

    assert "which section a picture belongs to" in told() and "page 2" not in told()
    api.put(f"/v1/admin/books/{book}/sections/2/hidden")
    assert shown_in_section_3(public, book) == (True, {False})
    assert "still see a picture or table on page 2" in told()


def test_columns_shared_with_a_hidden_section_are_shown_as_text(shelf, student):
    page = student(shelf.page("de", "2"))
    assert cuttings(page) == []
    assert "standard error" in page.text
    assert SECRET not in page.text


def test_a_teacher_gets_hidden_print_and_whole_pages_of_columns(shelf, public):
    public.post("/desk/sign-in", data={"key": ADMIN_KEY})
    assert HIDDEN_INK in colours(public.get(shelf.page("de", "1.2") + "/pages/1").content)
    assert {SHOWN_INK, HIDDEN_INK} <= colours(public.get(shelf.page("de", "2.1") + "/pages/3").content)
    assert len(cuttings(public.get(shelf.page("de", "2")))) == 1


def test_a_pdf_that_cannot_be_drawn_is_shown_as_text(served, api, public):
    pdf = Pdf()
    pdf.heading("1 Means", level=0)
    text = pdf.prose()
    collection = api.new_collection(public=True)
    api.add_books(collection, en=("book.pdf", pdf.save()))
    files = "SELECT file_id FROM editions WHERE collection_id = %s"
    served.sql(f"UPDATE file_chunks SET data = 'damaged' WHERE file_id IN ({files})", collection)
    [first] = api.read(f"/v1/books/{collection}-en")["sections"]
    page = public.get(f"/read/{collection}-en/{first['id']}")
    assert cuttings(page) == []
    assert text[:40] in page.text


def test_a_service_that_stops_leaves_no_copy_of_a_pdf(served, shelf, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with Process(tmp_path, "api", "--port", 0, database_url=served.database_url) as replica:
        url = replica.wait_for(r"Crossbook is at (\S+)/ ")[1]
        assert cuttings(Api(url, None).get(shelf.sign("1", "de", scope="reader")))
        assert list(tmp_path.glob("*.pdf"))
    assert list(tmp_path.glob("*.pdf")) == []


def test_a_starting_service_removes_the_copies_of_a_killed_one_but_not_of_a_running_one(
    served, shelf, tmp_path, monkeypatch
):
    monkeypatch.setenv("TMPDIR", str(tmp_path))

    def copies_after_a_start():
        with Process(tmp_path, "api", "--port", 0, database_url=served.database_url) as other:
            Api(other.wait_for(r"Crossbook is at (\S+)/ ")[1], None).get("/")
            return len(list(tmp_path.glob("*.pdf")))

    with Process(tmp_path, "api", "--port", 0, database_url=served.database_url) as replica:
        url = replica.wait_for(r"Crossbook is at (\S+)/ ")[1]
        assert cuttings(Api(url, None).get(shelf.sign("1", "de", scope="reader")))
        assert copies_after_a_start() == 1
        replica.popen.kill()
    assert copies_after_a_start() == 0
