import re
from string import Formatter

import pytest

from app.jobs.wording import in_language
from app.pages import FEATURES
from app.pages.strings import all_strings
from tests.messages import messages_in

WORDINGS = {key: wording for key, wording in all_strings().items() if key.startswith("jobs.")}
IN_JOBS = ("books/**/*", "glossaries/*", "linking/**/*", "translation/memory", "*")
NOT_OF_JOBS = {"crossbook/books/pdf/render.py"}
"""Its errors come when a page is drawn."""


def sources(*patterns):
    paths = {path for pattern in patterns for path in FEATURES.parent.glob(f"{pattern}.py")}
    return sorted(paths - {FEATURES.parent / name for name in NOT_OF_JOBS})


def test_every_message_of_the_readers_and_the_worker_is_translated():
    messages = messages_in(sources("worker/*", *(f"crossbook/{part}" for part in IN_JOBS)))
    assert len(messages) > 140
    assert [message for message in messages if not is_translated(message)] == []


def is_translated(message):
    """Wholly: no two English words that follow each other in it are left, other than those that a translation keeps."""
    german, language = in_language(message, "de")
    kept = " ".join(wording["de"] for wording in WORDINGS.values())
    pairs = re.findall(r"(?=\b([a-z]+ [a-z]+)\b)", message)
    return language == "de" and not any(pair in german and pair not in kept for pair in pairs)


def test_every_translated_message_is_still_worded_so_in_the_code():
    paths = sources("app/**/*", "crossbook/**/*", "worker/*")
    written = "\n".join([*messages_in(paths), *(path.read_text() for path in paths)])
    for key, wording in WORDINGS.items():
        for words in re.split(r"{\w+}|(?<=\.) ", wording["en"]):
            assert words.format().strip(" .") in written, key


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
        ("a.json is not valid JSON: it ends too early (line 1, column 9). Correct it or export it again.", "zu früh"),
        (
            "a.ttl has no usable terms. Terms without a language were left out: a. Give their language with the "
            "upload, or tag them. Terms of more than 200 characters were left out: b. Shorten them.",
            "in der Datei an. Termini mit mehr als 200 Zeichen",
        ),
    ],
)
def test_numbers_languages_lists_and_quoted_messages_are_translated_too(english, german):
    assert german in in_language(english, "de")[0]


def test_a_message_without_a_translation_stays_english_and_says_so():
    assert in_language("Something else happened.", "fr") == ("Something else happened.", "en")
