import pytest

from crossbook.decoding import decode_text
from crossbook.errors import InputError

GERMAN = "Die Größe der Stichprobe\nhängt von der „Streuung“ ab – und für schiefe Verteilungen\nauch von den Rändern."
FRENCH = "en;fr\nmean;moyenne\nstandard deviation;écart type\nsample;échantillon\nsize;taille à déterminer"
POLISH = "en;pl\nmean;średnia\nerror;błąd standardowy\nsample;próba losowa\ndensity;gęstość rozkładu"
RUSSIAN = "en;ru\nmean;среднее значение\nsample;выборка\nvariance;дисперсия"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("", "utf-8"),
        ("", "utf-8-sig"),
        ("", "utf-16"),
        (GERMAN, "cp1252"),
        (GERMAN, "mac_roman"),
        (GERMAN, "utf-16"),
        (FRENCH, "cp1252"),
        (FRENCH, "mac_roman"),
        ("en;es\nsize;tamaño\nmean;media aritmética\nregression;regresión", "cp1252"),
        ("Student’s test compares the means of two samples, and isn’t robust against outliers.", "cp1252"),
        pytest.param("Die Größe der Stichprobe zählt. " * 8000 + "Sie kostet 5 €.", "cp1252", id="a late euro sign"),
        pytest.param("Tabelle für k\n" + "1 & 0.975 & 0.842\n" * 200, "cp1252", id="numbers"),
        (POLISH, "cp1250"),
        ("Směrodatná odchylka měří, jak se hodnoty liší od průměru.", "cp1250"),
        (RUSSIAN, "cp1251"),
        ("平均数是所有数据的总和除以数据的个数。方差表示数据的离散程度。", "gbk"),
    ],
)
def test_text_has_its_own_letters_however_it_was_saved(text, encoding):
    assert decode_text(text.encode(encoding), "a.txt") == text


@pytest.mark.parametrize("text", [GERMAN, FRENCH, POLISH, RUSSIAN])
@pytest.mark.parametrize("stray", [b"\x92", b"\xe9"])
@pytest.mark.parametrize("mark", ["utf-8", "utf-8-sig"])
def test_a_stray_byte_in_utf8_is_refused_with_its_line(text, stray, mark):
    first, rest = text.split("\n", 1)
    with pytest.raises(InputError, match=r"a\.txt has a character in line 2 that is not UTF-8"):
        decode_text(f"{first}\n".encode(mark) + stray + rest.encode(), "a.txt")


def test_a_few_letters_that_fit_several_encodings_are_refused():
    with pytest.raises(InputError, match="save the whole file as UTF-8"):
        decode_text("en;da\nstream;videostrøm\nmenu bar;menulinje".encode("cp1257"), "a.csv")
