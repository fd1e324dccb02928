import json
import shutil
import subprocess
import sys

from tests.crossbook.books.pdf.typesetting import Pdf
from tests.harness import DEMO, crossbook, demo_file


def test_help_loads_no_heavy_library():
    code = "import sys, app.cli; print({'numpy', 'fastapi', 'sqlalchemy', 'pydantic'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_convert_prints_book_json():
    book = json.loads(crossbook("convert", demo_file("fr")).stdout)

    assert (book["id"], book["language"], book["sections"][0]["sections"][0]["id"]) == ("demo-fr", "fr", "1.1")


def test_convert_prints_a_note_of_no_clear_owner_with_the_section_that_it_stands_in(tmp_path):
    pdf = Pdf()
    for title in ("1 Means", "2 Outlook"):
        pdf.heading(title, level=0)
        pdf.prose(sentences=15)
    pdf.put("1Forty-two, to be exact.", 72, 700, size=8)
    (tmp_path / "book.pdf").write_bytes(pdf.save())

    first, second = json.loads(crossbook("convert", tmp_path / "book.pdf").stdout)["sections"]

    assert "Forty-two" not in first["text"] and second["text"].endswith(".\n\n1Forty-two, to be exact.")


def test_a_bad_file_gets_a_message_and_no_traceback(tmp_path):
    (tmp_path / "empty.pdf").touch()

    result = crossbook("convert", tmp_path / "empty.pdf")

    assert result.returncode == 1
    assert result.stderr.startswith("Error: empty.pdf is empty")


def test_link_gives_the_same_links_as_the_service(api, tmp_path):
    out = tmp_path / "links.jsonl"

    result = crossbook("link", demo_file("en"), demo_file("de"), "--glossary", DEMO / "glossary.csv", "--out", out)

    assert result.returncode == 0, result.stderr
    lines = [json.loads(line) for line in out.read_text().splitlines()]
    served = api.read("/v1/books/demo-de/links", lang="en", all=True, limit=10)["items"]
    assert {line["book"] for line in lines} == {"demo-en", "demo-de"}
    assert [[link["section"] for link in line["links"]] for line in lines if line["book"] == "demo-de"] == [
        [link["section"] for link in answer["links"]] for answer in served
    ]


def test_link_keeps_an_existing_file_when_it_fails(tmp_path):
    out = tmp_path / "links.jsonl"
    out.write_text("kept")

    result = crossbook("link", demo_file("en"), demo_file("de"), "--method", "thesis", "--out", out)

    assert "glossary" in result.stderr
    assert out.read_text() == "kept"


def test_add_uploads_files_and_folders_and_reports_each(api, public, tmp_path):
    shutil.copy(demo_file("en"), tmp_path / "Added Book.md")
    (tmp_path / "added-folder").mkdir()
    shutil.copy(demo_file("de"), tmp_path / "added-folder")
    (tmp_path / "added-bad.json").write_text("{")
    files = sorted(tmp_path.iterdir())

    result = crossbook("add", *files, "--collection", "added", "--glossary", DEMO / "glossary.csv", "--url", api.url)

    assert result.returncode == 1
    assert "added-bad.json" in result.stderr
    assert result.stdout.count("linked.") == 2
    assert api.links("Added-Book", "5.1", "de")["links"][0]["book"] == "added-folder"
    assert public.get("/v1/collections/added").status_code == 404

    again = ("add", tmp_path / "Added Book.md", "--collection", "added", "--url", api.url)
    assert "--replace" in crossbook(*again).stderr
    assert crossbook(*again, "--replace").returncode == 0
