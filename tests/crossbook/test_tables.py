import csv
import io
import zipfile

import openpyxl
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from crossbook import tables
from crossbook.errors import InputError
from crossbook.tables import Row, read_tables, write_csv


def read(folder, content):
    path = folder / "upload"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_tables(path, lambda cell: cell in ("town", "river", "country"), name="towns.csv")


def saved(workbook):
    out = io.BytesIO()
    workbook.save(out)
    return out.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        'town,river\nKöln,"Rhein, links"\n',
        "town;river\r\nKöln;Rhein, links".encode("cp1252"),
        "town\triver\r\nKöln\tRhein, links\r\n".encode("utf-16"),
        "\ufefftown|river\rKöln|Rhein, links\r",
        "sep=;\ntown;river\nKöln;Rhein, links\n",
        'Towns; a list,\n\n,\ntown, river\n\n Köln , "Rhein, links"\n,\n',
        "town;river\nKö\0ln;Rhein, links;;\ntown;river\n",
    ],
)
def test_text_files_give_the_same_cells_however_they_were_saved(tmp_path, content):
    [table] = read(tmp_path, content)
    assert table.header == ["town", "river"]
    assert [row.cells for row in table.rows] == [["Köln", "Rhein, links"]]


def test_a_title_that_lists_some_headings_is_not_the_header(tmp_path):
    [table] = read(tmp_path, "By town, river, country\ntown,river,country\nBonn\n")
    assert table.rows == [Row(3, ["Bonn", "", ""])]


def test_commas_stay_in_the_cells_of_a_single_column(tmp_path):
    assert read(tmp_path, "town\nBonn, Beuel\n")[0].rows == [Row(2, ["Bonn, Beuel"])]


def test_a_file_without_known_headings_has_no_header(tmp_path):
    [table] = read(tmp_path, "a,b\n1,2\n")
    assert (table.header, table.rows) == ([], [])


def test_visible_sheets_are_read_with_the_row_numbers_that_the_user_sees(tmp_path):
    workbook = openpyxl.Workbook()
    sheet = workbook.create_sheet("Towns")
    sheet["B3"], sheet["C3"], sheet["B5"], sheet["C5"] = "town", "river", 12.0, 1.5
    hidden = workbook.create_sheet("Old")
    hidden.append(["town"])
    hidden.sheet_state = "hidden"
    [table] = read(tmp_path, saved(workbook))
    assert (table.sheet, table.rows) == ("Towns", [Row(5, ["", "12", "1.5"])])


def merged_xlsx():
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet["C2"], sheet["C3"], sheet["D3"], sheet["C4"], sheet["D4"] = "Towns", "town", "river", "Köln", "Rhein"
    sheet["C5"], sheet["C6"] = "Bonn", "Aachen"
    sheet.merge_cells("C2:D2")
    sheet.merge_cells("D4:D5")
    return saved(workbook)


def merged_xls():
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("A")
    sheet.write_merge(1, 1, 2, 3, "Towns")
    for row, town in enumerate(["town", "Köln", "Bonn", "Aachen"], 2):
        sheet.write(row, 2, town)
    sheet.write(2, 3, "river")
    sheet.write_merge(3, 4, 3, 3, "Rhein")
    return saved(workbook)


def merged_ods():
    def cell(text, span=""):
        return f'<table:table-cell office:value-type="string" {span}><text:p>{text}</text:p></table:table-cell>'

    covered, indent = "<table:covered-table-cell/>", '<table:table-cell table:number-columns-repeated="2"/>'
    rows = [
        "",
        cell("Towns", 'table:number-columns-spanned="2"') + covered,
        cell("town") + cell("river"),
        cell("Köln") + cell("Rhein", 'table:number-rows-spanned="2"'),
        cell("Bonn") + covered,
        cell("Aachen"),
    ]
    table = "".join(f"<table:table-row>{indent}{row}</table:table-row>" for row in rows)
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content xmlns:office="{urn}:office:1.0" xmlns:table="{urn}:table:1.0" '
            f'xmlns:text="{urn}:text:1.0"><table:table table:name="A">{table}</table:table></office:document-content>',
        )
    return out.getvalue()


@pytest.mark.parametrize("workbook", [merged_xlsx, merged_xls, merged_ods])
def test_a_merged_cell_fills_each_of_its_rows_in_every_kind_of_workbook(tmp_path, workbook):
    [table] = read(tmp_path, workbook())
    assert (table.above[2:], table.header[2:]) == (["Towns", ""], ["town", "river"])
    assert [(row.number, *row.cells[2:]) for row in table.rows] == [
        (4, "Köln", "Rhein"),
        (5, "Bonn", "Rhein"),
        (6, "Aachen", ""),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("town,river\nBonn,Rhein\nFrankfurt, Oder,Oder\n", "row 3: there are more cells"),
        ('town,river\n"Bonn,Rhein\nUlm,Donau\n', "row 2: a quotation mark is never closed"),
        ('town,river\n"Bonn,Rhein\nUlm,"Donau"\n', "row 2: a quotation mark is never closed"),
        ('town,river\n"' + "x" * 200_000, "has a cell of more than"),
        (saved(openpyxl.Workbook())[:900], "damaged"),
    ],
    ids=["wide row", "open quote", "stray quote", "long cell", "truncated"],
)
def test_a_table_that_would_be_misread_is_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"towns.csv.*{cause}"):
        read(tmp_path, content)


def test_tables_past_a_limit_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 3)
    monkeypatch.setattr(tables, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="more than 3 rows"):
        read(tmp_path, "town\n" + "Bonn\n" * 5)
    with pytest.raises(InputError, match="unpacks to more than"):
        read(tmp_path, saved(openpyxl.Workbook()))


def test_text_never_becomes_a_formula_but_numbers_stay_numbers():
    written = write_csv([["=1+1", "+a", "-b", "@c", "\t=d", "e;=f", -2, None]]).decode("utf-8-sig")
    assert next(csv.reader([written])) == ["'=1+1", "'+a", "'-b", "'@c", "'\t=d", "e;'=f", "-2", ""]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("aé '\";,|=-@", min_size=1).map(str.strip).filter(bool), min_size=2, max_size=2))
def test_written_cells_read_back_unchanged(tmp_path_factory, cells):
    [table] = read(tmp_path_factory.getbasetemp(), write_csv([["town", "river"], cells]))
    assert table.rows == [Row(2, cells)]
