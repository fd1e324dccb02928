import re
from string import Formatter

from app.pages import FEATURES
from app.pages.strings import INTERFACE_LANGUAGES, all_strings, translate


def names_in(wording):
    sentence = wording["other"] if isinstance(wording, dict) else wording
    return {name for _, name, _, _ in Formatter().parse(sentence) if name}


def test_every_string_has_all_languages_with_the_same_blanks():
    for key, wordings in all_strings().items():
        assert set(wordings) == set(INTERFACE_LANGUAGES), key
        assert all(names_in(wording) == names_in(wordings["en"]) for wording in wordings.values()), key


def test_every_string_that_a_page_names_exists():
    sources = [*FEATURES.glob("*/templates/*.html"), *FEATURES.glob("*/*.py")]
    named = {key for path in sources for key in re.findall(r"""\bt\(["'](\w+\.\w+)["'][,)]""", path.read_text())}
    assert len(named) > 50
    assert named - all_strings().keys() == set()


def test_plurals_and_numbers_follow_the_language():
    assert [translate("en", "reader.books", count=count) for count in (0, 1)] == ["0 books", "1 book"]
    assert translate("fr", "reader.books", count=0) == "0 livre"
    assert translate("de", "reader.books", count=1200) == "1.200 Bücher"
