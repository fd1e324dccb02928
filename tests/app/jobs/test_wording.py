import ast
import re
from string import Formatter

import pytest

from app.jobs.wording import in_language
from app.pages import FEATURES
from app.pages.strings import all_strings

WORDINGS = {key: wording for key, wording in all_strings().items() if key.startswith("jobs.")}
PUT_TOGETHER = {"jobs.scanned_page", "jobs.scanned_pages"}
"""The code makes their plural."""


def test_every_translated_message_is_still_worded_so_in_the_code():
    sources = [path for package in ("app", "crossbook", "worker") for path in (FEATURES.parent / package).rglob("*.py")]
    nodes = (node for path in sources for node in ast.walk(ast.parse(path.read_text())))
    written = "\n".join(node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    for key in WORDINGS.keys() - PUT_TOGETHER:
        for words in re.split(r"{\w+}|(?<=[.:]) |(?<=so it)|(?<=It reads)|(?<=Books are)", WORDINGS[key]["en"]):
            assert words.strip(" .:") in written, key


@pytest.mark.parametrize("language", ["de", "fr"])
def test_every_message_is_recognised_as_itself(language):
    for key, wording in WORDINGS.items():
        blanks = {name: f"<{name} 1.5>" for _, name, _, _ in Formatter().parse(wording["en"]) if name}
        assert in_language(wording["en"].format(**blanks), language) == (
            wording[language].format(**blanks),
            language,
        ), key


@pytest.mark.parametrize(
    ("english", "german"),
    [
        ("a.pdf has 12,000 pages, and the limit is 5,000. Split it into several books.", "a.pdf hat 12.000 Seiten"),
        ("a.md says that it is in English, but its text is French, which is used.", "des Textes, Französisch."),
        ("Unpublished pages were left out: a, {b} and 1,200 more.", ": a, {b} und 1.200 weitere."),
        ("One file was left out. a.md is empty (0 bytes). Save or download it again.", "ausgelassen. a.md ist leer"),
    ],
)
def test_numbers_languages_lists_and_quoted_messages_are_translated_too(english, german):
    assert german in in_language(english, "de")[0]


def test_a_message_without_a_translation_stays_english_and_says_so():
    assert in_language("Something else happened.", "fr") == ("Something else happened.", "en")
