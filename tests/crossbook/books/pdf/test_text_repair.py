import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crossbook.books.pdf.characters import mend_characters
from crossbook.books.pdf.document import open_pdf
from crossbook.books.pdf.extraction import extract_page
from crossbook.books.pdf.hyphens import Spelling
from tests.crossbook.books.pdf.typesetting import Pdf, all_text

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
words = st.text("abcdefghäöéß", min_size=4, max_size=12)


def joined(*lines, elsewhere=""):
    return Spelling([elsewhere, *lines]).join(lines)


@pytest.mark.parametrize(
    ("above", "below", "elsewhere", "expected"),
    [
        ("Wahrschein-", "lichkeit", "", "Wahrscheinlichkeit"),
        ("der t-", "Test", "", "der t-Test"),
        ("the p-", "value", "", "the p-value"),
        ("Ober-", "und Untergrenze", "", "Ober- und Untergrenze"),
        ("pre-", "and post-test", "", "pre- and post-test"),
        ("Hinter-", "grund", "", "Hintergrund"),
        ("a thous-", "and times", "one thousand", "a thousand times"),
        ("Chi-", "Quadrat", "", "Chi-Quadrat"),
        ("95-", "prozentig", "", "95-prozentig"),
        ("ANOVA-", "Tabelle", "", "ANOVA-Tabelle"),
        ("ANOVA-", "based", "", "ANOVA-based"),
        ("WAHRSCHEIN-", "LICHKEIT", "", "WAHRSCHEINLICHKEIT"),
        ("Data-", "Frame", "a DataFrame", "DataFrame"),
        ("l’écart-", "type", "Un écart-type.", "l’écart-type"),
        ("well-", "known", "well-defined and known", "well-known"),
        ("Stichproben-", "verteilung", "Stichproben und Verteilung", "Stichprobenverteilung"),
        ("x = a -", "b", "", "x = a - b"),
        ("分散を", "計算する", "", "分散を計算する"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line_goes_or_stays_as_the_book_spells(above, below, elsewhere, expected):
    assert joined(above, below, elsewhere=elsewhere) == expected


def test_in_a_book_that_never_breaks_words_every_hyphen_stays():
    lines = [line for letter in "abcdefghijkl" for line in (f"some long{letter}-", f"term{letter} effect")]
    assert Spelling(lines).join(lines[:2]) == "some longa-terma effect"


def test_hyphens_are_mended_in_a_real_file():
    pdf = Pdf()
    pdf.lines("Mit der Wahrschein-", "lichkeit liefert der t-", "Test eine Ober-", "und Untergrenze der Sch¨atzung.")
    assert (
        all_text(pdf.read())
        == "Mit der Wahrscheinlichkeit liefert der t-Test eine Ober- und Untergrenze der Schätzung."
    )


@pytest.mark.parametrize(
    ("extracted", "expected"),
    [
        ("e\ufb03cient \ufb01t", "efficient fit"),
        ("signi\x1ccant e\x1bect", "significant effect"),
        ("Sch¨atzung", "Schätzung"),
        ("l’´ecart d´ej`a connu `a la fin", "l’écart déjà connu à la fin"),
        ("le¸con, na¨ıve, mˆeme, a˜no", "leçon, naïve, même, año"),
        ("\ud835\udc65 = 2", "x = 2"),
        ("a\x00b \ud800c", "ab c"),
    ],
)
def test_characters_are_mended(extracted, expected):
    assert mend_characters(extracted) == expected


@pytest.mark.parametrize("text", ["geht´s", "l´eau", "call `a` or `order`", "x² ≤ ½", "y ˜ x"])
def test_apostrophes_code_and_formulas_stay(text):
    assert mend_characters(text) == text


@seeded
@given(st.text(st.characters() | st.characters(categories=["Cs", "Cc"]) | st.sampled_from("¨´`ae \ufb01\ufffe")))
def test_mended_text_can_be_stored_and_has_single_spaces(text):
    mended = mend_characters(text)
    assert mended.encode().decode() == " ".join(mended.split())
    assert not any(unicodedata.category(character) == "Cc" for character in mended)


@seeded
@given(st.lists(st.text("bfilmräöüéèê", min_size=1, max_size=8).map("tr{}st".format), min_size=1, max_size=6))
def test_words_set_the_way_of_tex_come_back(parts):
    text = " ".join(parts)
    tex = {"ä": "¨a", "ö": "¨o", "ü": "¨u", "é": "´e", "è": "`e", "ê": "ˆe"}
    assert mend_characters(text.translate(str.maketrans(tex)).replace("fi", "\ufb01").replace("fl", "\ufb02")) == text


@seeded
@given(st.lists(words, min_size=1, max_size=15), st.data())
def test_words_broken_anywhere_come_back_whole(text, data):
    lines = [""]
    for word in text:
        cut = data.draw(st.integers(2, len(word) - 2))
        lines[-1] += f"{word[:cut]}-"
        lines.append(f"{word[cut:]} ")
    assert joined(*map(str.strip, lines), elsewhere=" ".join(text)) == " ".join(text)


@seeded
@given(words, words)
def test_a_compound_that_the_book_hyphenates_keeps_its_hyphen(left, right):
    assert joined(f"{left}-", right, elsewhere=f"({left}-{right}).") == f"{left}-{right}"


@seeded
@given(st.lists(st.text("abAB1 -.", min_size=1).map(str.strip).filter(bool)))
def test_joining_changes_nothing_but_hyphens_and_spaces(lines):
    ignored = str.maketrans("", "", " -")
    assert joined(*lines).translate(ignored) == "".join(lines).translate(ignored)


def test_the_joined_forms_of_arabic_letters_become_plain_ones():
    assert mend_characters("\ufed7\ufef4\ufee2") == "\u0642\u064a\u0645"


@pytest.mark.parametrize(("labelled", "middle"), [(False, "064A"), (True, "064A"), (False, "06440627")])
def test_arabic_words_and_their_ligatures_are_read_from_right_to_left(labelled, middle):
    """Browsers label each letter with its text, which keeps PDFium from turning the word round."""
    letters = {"a": "0642", "b": middle, "c": "0645"}
    drawn = [
        f"/Span<</ActualText<FEFF{letters[code]}>>>BDC ({code})Tj EMC" if labelled else f"({code})Tj" for code in "cba"
    ]
    table = "".join(f"<{ord(code):x}><{letter}>" for code, letter in letters.items())
    source = (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R/Resources<</Font<</F"
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 5 0 R>>>>>>>>endobj\n"
        f"4 0 obj<<>>stream\nBT/F 12 Tf 50 100 Td {' '.join(drawn)} ET\nendstream endobj\n"
        f"5 0 obj<<>>stream\n3 beginbfchar {table} endbfchar\nendstream endobj\ntrailer<</Root 1 0 R>>"
    )
    word = bytes.fromhex("".join(letters.values())).decode("utf-16-be")
    with open_pdf(source.encode(), "a.pdf") as document:
        assert [line.text for line in extract_page(document, 0).lines] == [word]
