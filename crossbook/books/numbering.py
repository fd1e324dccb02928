"""The numbers that books print before headings: `3.2`, `A.1`, `Chapter 3`, `Teil II`."""

import re
import unicodedata
from typing import NamedTuple

_NUMERALS = {"c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_DIVISIONS = {
    word: division
    for division, words in {
        "part": "part teil partie parte deel del część část časť osa rész partea kısım часть частина μέρος 部",
        "chapter": "chapter kapitel chapitre capítulo capitolo capítol capitolul hoofdstuk kapittel rozdział kapitola "
        "luku fejezet bölüm poglavlje глава розділ κεφάλαιο bab chương 章 unit lesson lecture module week lektion "
        "vorlesung einheit modul leçon unité tema unidad lección lezione aula unidade",
        "appendix": "appendix annex anhang annexe appendice apéndice apêndice anexo bijlage bilaga bilag vedlegg "
        "dodatek liite приложение додаток παράρτημα 付録 附录",
        "section": "section abschnitt sección sezione seção §",
    }.items()
    for word in words.split()
}
_SPELT = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_ORDINALS = "première|deuxième|troisième|quatrième|cinquième|sixième|septième|huitième|neuvième|dixième"
_HAN_DIGITS = "一二三四五六七八九"
_HAN_NUMBER = f"[{_HAN_DIGITS}]?十[{_HAN_DIGITS}]?|[{_HAN_DIGITS}]"
_NUMBER = r"(?:\d{1,3}|[IVXL]{1,6}|[A-Z])(?:\.\d{1,3}){0,5}"
_END = r"(?:\s?[.:)–—-](?!\w)|\.(?=[^\W\d]{2})|(?<=\.\d)(?=[A-Z][^\W\d]|[\u3040-\u9fff])|(?=\s)|$)\s*"
_NAMED = re.compile(rf"([^\W\d_]+|§)\s?(?<![A-Z](?=[A-Z]))({_NUMBER}|(?i:{_SPELT})){_END}")
_ORDINAL = re.compile(
    rf"(?:第\s?)?(\d{{1,3}}|(?i:{_ORDINALS})|(?<=第)(?:{_HAN_NUMBER}))\.?\s?([部章]|[^\W\d_]+(?=$|\s?[:.]))[\s:.]*"
)
_LETTER_SPACED = re.compile(r"(?:[^\W\d_] ){3,}[^\W\d_](?= \d|$)")
_BARE = re.compile(rf"({_NUMBER}){_END}")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


class Numbered(NamedTuple):
    number: str
    title: str
    division: str = ""


def split_number(text: str) -> Numbered:
    """A lone letter or Roman numeral counts as a number, though in `A first look` it is none: callers decide."""
    if spaced := _LETTER_SPACED.match(text):
        text = spaced[0].replace(" ", "") + text[spaced.end() :]
    if (match := _NAMED.match(text)) and (division := _DIVISIONS.get(match[1].lower())):
        return Numbered(_in_digits(match[2], _SPELT), text[match.end() :], division)
    if (match := _ORDINAL.match(text)) and (division := _DIVISIONS.get(match[2].lower())):
        return Numbered(_in_digits(match[1], _ORDINALS), text[match.end() :], division)
    if match := _BARE.match(text):
        return Numbered(match[1], text[match.end() :])
    return Numbered("", text, _DIVISIONS.get(text.lower(), ""))


def sure_number(heading: str) -> tuple[str, str]:
    """The number and the title where there is no doubt, else no number. Parts stand outside the count of chapters."""
    heading = heading.strip()
    number, title, division = split_number(heading)
    if not title and (bare := _BARE.match(heading)):
        number, title, division = bare[1], heading[bare.end() :], ""
    may_be_a_word = number.isalpha() and (not division or title[:1].islower())
    if not number or not title or may_be_a_word or division == "part":
        return "", heading
    return "".join(str(int(sign)) if sign.isdecimal() else sign for sign in number), title


def comparable(text: str) -> str:
    """A title without what differs between its printings: case, accents, spaces and punctuation."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKD", text.casefold()))


def roman(value: int) -> str:
    numeral = ""
    for letters, worth in _NUMERALS.items():
        times, value = divmod(value, worth)
        numeral += letters * times
    return numeral


_ROMAN_VALUES = {spelling: value for value in range(1, 100) for spelling in (roman(value), roman(value).upper())}


def roman_value(text: str) -> int | None:
    return _ROMAN_VALUES.get(text)


def _in_digits(number: str, spellings: str) -> str:
    if re.fullmatch(_HAN_NUMBER, number):
        tens, ten, ones = number.rpartition("十")
        return str(10 * bool(ten) * (_HAN_DIGITS.index(tens) + 1) + (_HAN_DIGITS.index(ones) + 1 if ones else 0))
    words = spellings.split("|")
    return str(words.index(number.lower()) + 1) if number.lower() in words else number
