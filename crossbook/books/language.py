"""The language of a book: what the user says, else what the text shows, else what the file claims."""

import re
from collections import Counter

from crossbook.books.language_model import language_model
from crossbook.books.types import Book
from crossbook.errors import InputError
from crossbook.languages import code_of_tag, language_name

_SAMPLES = 24
_SAMPLE_LENGTH = 400
_FORMULA_OR_ADDRESS = re.compile(r"\$\$.*?\$\$|\$[^$\n]*\$|\\[A-Za-z]+|https?://\S+")
_CODE = re.compile(r"^.*(?:<-|[={}_]).*$", re.MULTILINE)
_NOT_WORDS = re.compile(r"[\s\d!-&(-@\[-`{-~]+")


def choose_language(book: Book, given: str | None, name: str) -> tuple[str, list[str]]:
    """The book's language, and warnings."""
    samples = _samples(book)
    model = language_model()
    votes = Counter(code for sample in samples if (code := code_of_tag(model.classify(sample)[0])))
    stated = given or book.language
    if not votes:
        if not stated:
            raise InputError(f"{name} has too few words to tell its language. Give the language with the file.")
        return stated, []
    found, count = votes.most_common(1)[0]
    if not stated:
        sure = count >= 0.6 * len(samples)
        doubt = f"The language of {name} is unclear; {_english(found)} is assumed. If that is wrong, give the language."
        return found, [] if sure else [doubt]
    contradicted = (
        len(" ".join({word for sample in samples for word in sample.split()})) >= _SAMPLE_LENGTH / 4
        and count >= 0.6 * len(samples)
        and votes[stated] <= 0.2 * len(samples)
        and stated in map(code_of_tag, model.labels)
    )
    if not contradicted:
        return stated, []
    if given:
        return given, [f"{name} is taken as {_english(given)}, as you asked, but its text looks {_english(found)}."]
    return found, [f"{name} says that it is in {_english(stated)}, but its text is {_english(found)}, which is used."]


def _samples(book: Book) -> list[str]:
    """Stretches of prose from all over the book, so that a preface or a code listing does not decide."""
    text = "\n".join(f"{node.section.title}\n{node.section.text}" for node in book.nodes())
    step = max(len(text) // _SAMPLES, 2 * _SAMPLE_LENGTH)
    stretches = [text[start : start + min(step, 8 * _SAMPLE_LENGTH)] for start in range(0, len(text), step)]
    prose = [_words(_CODE.sub(" ", _FORMULA_OR_ADDRESS.sub(" ", stretch))) or _words(stretch) for stretch in stretches]
    longest = max(map(len, prose), default=0)
    return [words for words in prose if len(words) > longest / 4]


def _words(text: str) -> str:
    return _NOT_WORDS.sub(" ", text).strip()[:_SAMPLE_LENGTH]


def _english(code: str) -> str:
    return language_name(code, "en")
