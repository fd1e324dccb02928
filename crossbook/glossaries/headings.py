"""What a column of a glossary holds, from its heading: `de`, `Englisch`, `Synonyms (fr)`, `broader`."""

import re
import unicodedata
from dataclasses import dataclass
from enum import Enum
from functools import cache

from babel import Locale

from crossbook.languages import code_of_tag, language_name


class Role(Enum):
    """Each value lists the words that name the role, without accents. An earlier role wins: `term id` is an id."""

    BROADER = "broader parent parents bt hypernym oberbegriff oberbegriffe ubergeordneter generique padre"
    ID = "id uri iri identifier identifiant kennung"
    DEFINITION = "definition definitions def definicion definizione definitie description beschreibung erklarung"
    SYNONYMS = (
        "synonym synonyms synonyme synonymes sinonimo sinonimos sinonimi synoniemen altlabel altlabels hiddenlabel alt "
        "alternative alternatives variant variants varianten abbreviation abbreviations acronym abkurzung abreviation"
    )
    TERMS = (
        "term terms terme termes termino terminos termine termo terminus begriff begriffe fachbegriff benennung "
        "bezeichnung label labels preflabel preferred name word wort mot translation ubersetzung traduction "
        "concept konzept"
    )
    LANGUAGE = "language lang sprache langue idioma lingua taal locale"


_ROLE_OF_WORD = {word: role for role in Role for word in role.value.split()}
_FILLERS = {"skos", "in", "auf", "source", "target", "text"}
# The languages in which a heading may name any other language.
_HEADING_LANGUAGES = (
    "en",
    "de",
    "fr",
    "es",
    "it",
    "pt",
    "nl",
    "pl",
    "cs",
    "sv",
    "da",
    "fi",
    "tr",
    "ru",
    "uk",
    "zh",
    "ja",
    "ar",
)
_ADJECTIVE_ENDING = re.compile(r"(?<=sch)e[rs]?$|(?<=ais|and|nol|ois)e$")
_SCRIPT = re.compile(r"[-_](?:hans|hant|latn|cyrl)\b")


@dataclass(frozen=True, slots=True)
class Column:
    role: Role
    language: str | None = None


def parse_heading(heading: str) -> Column | None:
    """None unless every word is understood: `Date de création` is not a German column."""
    if len(heading) > 60:
        return None
    words = _words(_SCRIPT.sub("", heading.casefold()).replace("(s)", ""))
    roles = {_ROLE_OF_WORD[word] for word in words if word in _ROLE_OF_WORD}
    language = None
    if rest := _other_words(words):
        first, *others = rest
        language = _language_names().get(" ".join(rest)) or (
            _language(first, roles) if _regions() >= set(others) else None
        )
        if language is None:
            return None
        roles.discard(Role.LANGUAGE)
    role = next((role for role in Role if role in roles), Role.TERMS if language else None)
    return Column(role, language) if role else None


def heading_for(code: str) -> str:
    """The code, unless it would be read as something else, as Indonesian's `id` would."""
    candidates = (code, language_name(code, "en"))
    return next((text for text in candidates if parse_heading(text) == Column(Role.TERMS, code)), f"{code} term")


def _language(word: str, roles: set[Role]) -> str | None:
    # Hundreds of three-letter codes are also words (bin, car, pro), so on their own only major languages count.
    if (code := code_of_tag(word)) and (len(code) == 2 or roles) and word != "nr":
        return code
    return _language_names().get(_ADJECTIVE_ENDING.sub("", word))


def _words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(letter for letter in letters if not unicodedata.combining(letter)))


def _other_words(words: list[str]) -> list[str]:
    return [word for word in words if word not in _ROLE_OF_WORD and word not in _FILLERS and not word.isdigit()]


def _fold(name: str) -> str:
    return " ".join(_other_words(_words(name)))


@cache
def _regions() -> set[str]:
    territories = Locale("en").territories
    return {word for code, name in territories.items() for word in _words(f"{code} {name}")} | {"uk", "usa"}


@cache
def _language_names() -> dict[str, str]:
    codes = sorted({code for tag in Locale("en").languages if (code := code_of_tag(str(tag)))})
    major = [code for code in codes if len(code) == 2]
    names = {_fold(language_name(code, "en")): code for code in codes}
    for speaker in reversed(_HEADING_LANGUAGES):
        names |= {_fold(language_name(code, speaker)): code for code in major}
    names |= {_fold(language_name(code)): code for code in major}
    return {name: code for name, code in names.items() if len(name) > 2 or not name.isascii()}
