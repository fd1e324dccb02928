import io

import openpyxl
import pytest

from crossbook.errors import InputError

MEAN = {"en": ["mean", "average"], "de": ["Mittelwert"]}


@pytest.mark.parametrize(
    "content",
    [
        "en,de\nmean|average,Mittelwert\n",
        "Vokabeln Statistik\n\nNr.;Englisch;Deutsch\n1;mean, average;Mittelwert\n;;\n2;?;-\n",
        "Synonyms (en),English,German,Source\naverage,mean,Mittelwert,lecture\n",
        "English,Synonyms,German,Synonyms\nmean,average,Mittelwert,\n",
        "English,,German,\nTerm,Synonyms,Term,Synonyms\nmean,average,Mittelwert,\n",
        "id,language,term\n7,en,mean\n7,German,Mittelwert\n7,en-GB,average\n",
    ],
)
def test_common_layouts_give_the_same_concept(terms, content):
    assert terms(content) == [MEAN]


def test_the_given_language_is_that_of_a_column_that_names_none(terms):
    assert terms("Begriff;English\nMittelwert;mean, average", language="German") == [MEAN]
    assert terms("Concept;en;de\nc1;mean, average;Mittelwert", language="de") == [MEAN]


def test_a_column_of_row_numbers_is_not_norwegian(read, terms):
    [concept] = read("No.,English,Definition\n1,mean,The sum over n\n").glossary.concepts
    assert concept.definitions == {"en": "The sum over n"}
    assert terms("no,en\nsnitt,mean") == [{"no": ["snitt"], "en": ["mean"]}]


def test_a_definition_of_unknown_language_is_reported_and_not_guessed(read):
    imported = read("en,de,Definition\nmean,Mittel,The sum over n\n")
    assert imported.glossary.concepts[0].definitions == {}
    assert "not read: 'Definition'" in imported.warnings[0]


def test_broader_concepts_are_named_by_id_or_by_any_term(read):
    imported = read("id;en;de;broader\n1;mean;Mittel;2, lagemaß\n2;statistic;Kennzahl;2\n3;centre;Lagemaß;moment\n")
    assert [concept.broader for concept in imported.glossary.concepts] == [["2", "3"], [], []]
    assert imported.warnings == ["Broader concepts that are not in the glossary were left out: 'moment'."]


def test_ids_are_unique_and_given_ones_are_kept(read):
    imported = read("id,de,en\n,Macht,power\n,Potenz,power\npower-2,Kraft,force\nx,Rang,rank\nx,Test,test\n")
    assert [concept.id for concept in imported.glossary.concepts] == ["power", "power-3", "power-2", "x", "x-2"]
    assert "same id" in imported.warnings[0]


def test_every_sheet_with_a_header_is_read_and_the_others_are_reported(read):
    workbook = openpyxl.Workbook()
    sheets = {"Notes": [["Ask me"]], "A": [["en", "de"], ["mean", "Mittel"]], "B": [["fr", "en"], ["rang", "rank"]]}
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    out = io.BytesIO()
    workbook.save(out)
    imported = read(out.getvalue(), name="mislabelled.csv")
    assert imported.glossary.concepts_per_language() == {"en": 2, "de": 1, "fr": 1}
    assert imported.warnings == ["Sheets without a header that names a language were not read: 'Notes'."]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("mean,Mittelwert\nbin,Klasse\n", "no header that names a language"),
        ("Term,Translation\nmean,Mittelwert\n", "no header that names a language"),
        ("Term\nmean\n", "Give their language"),
        ("language,term\nen,mean\n", "Add a column named id"),
        ("en,de\n", "no usable terms"),
    ],
)
def test_a_table_that_leaves_languages_or_concepts_open_is_refused(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_column_in_an_old_encoding_of_another_script_is_read(terms):
    content = "en;ru\nmean;среднее значение\nsample;выборка\n".encode("cp1251")
    assert [concept["ru"] for concept in terms(content)] == [["среднее значение"], ["выборка"]]


def test_a_column_that_was_garbled_before_it_was_saved_is_refused(read):
    with pytest.raises(InputError, match=r"terms in ru .* CSV in UTF-8"):
        read("en;de;ru\nmean;Mittelwert;среднее\n".encode("cp1251").decode("cp1252"))


def test_headings_may_name_languages_in_chinese(terms):
    assert terms("英语,中文\nmean,平均数\n") == [{"en": ["mean"], "zh": ["平均数"]}]


@pytest.mark.parametrize(
    "content",
    [
        "en,de,,en,de\nmean,Mittelwert,,range,Spannweite\n",
        "en,de\nmean,Mittelwert\n\nDeutsch,English\nSpannweite,range\n",
        '"en,de"\n"mean,Mittelwert"\n"range,Spannweite"\n',
    ],
)
def test_tables_that_share_a_sheet_or_were_saved_as_one_column_keep_their_terms_apart(terms, content):
    assert terms(content) == [{"en": ["mean"], "de": ["Mittelwert"]}, {"en": ["range"], "de": ["Spannweite"]}]


def test_a_term_that_is_also_a_language_code_starts_no_new_table(terms):
    assert terms("en,de\nhe,er\nit,es\n")[1] == {"en": ["it"], "de": ["es"]}


def test_a_row_with_another_separator_is_refused(read):
    with pytest.raises(InputError, match="row 3: its cells are not separated by ','"):
        read("en,de\nmedian,Median\nmean;Mittelwert\n")


def test_a_terminals_colour_codes_are_no_part_of_a_term(terms):
    assert terms("en,de\n\x1b[32mmean\x1b[0m,Mittelwert\n") == [{"en": ["mean"], "de": ["Mittelwert"]}]
