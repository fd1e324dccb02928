import pytest

from crossbook.decoding import decode_text, is_garbled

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
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("text", [GERMAN, FRENCH, POLISH, RUSSIAN])
@pytest.mark.parametrize("mistaken", ["cp1252", "mac_roman"])
def test_utf8_that_was_read_in_an_old_encoding_counts_as_garbled(text, mistaken):
    assert is_garbled(text.encode().decode(mistaken, "replace"))


@pytest.mark.parametrize(
    "text",
    [
        *(GERMAN, FRENCH, POLISH, RUSSIAN),
        *("σ/√n ≤ 2 × 10⁻³, √π ± ½", "1/√π or √π", "It showed Ã© once.", "l’écart d’être jusqu’à l’infini"),
        *("“Équipe” —él dijo— ¿qué?", "ค่าเฉลี่ย ความแปรปรวน", "μέση τιμή, Άθροισμα", "الانحراف المعياري، التباين"),
    ],
)
def test_sound_text_does_not(text):
    assert not is_garbled(text)
