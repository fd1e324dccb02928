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
        "source target concept konzept"
    )
    LANGUAGE = "language lang sprache langue idioma lingua taal locale"


_ROLE_OF_WORD = {word: role for role in Role for word in role.value.split()}
_FILLERS = {"skos", "in", "auf", "s"}
# The languages in which a heading may name any other language.
_HEADING_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "pl", "cs", "sv", "da", "fi", "tr", "ru", "uk")
_ADJECTIVE_ENDING = re.compile(r"(?<=sch)e[rs]?$")
_REGION = re.compile(r"\b([a-z]{2})[-_](?:[a-z]{2}|\d{3}|hans|hant|latn|cyrl)\b")


@dataclass(frozen=True, slots=True)
class Column:
    role: Role
    language: str | None = None


def parse_heading(heading: str) -> Column | None:
    """None unless every word is understood: `Date de création` is not a German column."""
    if len(heading) > 60:
        return None
    text = _fold(heading)
    if code := _language_names().get(text):
        return Column(Role.TERMS, code)
    roles = set()
    languages: list[str] = []
    for word in re.findall(r"[^\W_]+", _REGION.sub(r"\1", text)):
        if word in _ROLE_OF_WORD:
            roles.add(_ROLE_OF_WORD[word])
        elif word in _FILLERS or (word.isdigit() and (roles or languages)):
            continue
        elif code := _language(word):
            languages.append(code)
        elif not (languages and word in _regions()):
            return None
    language = languages[0] if languages else None
    # After a language, `UK` and `BR` are regions, though they are language codes too.
    if len(set(languages)) > 1 and not re.search(r"\(\w\w\)", text):
        return None
    role = next((role for role in Role if role in roles), Role.TERMS if language else None)
    return Column(role, language) if role else None


def heading_for(code: str) -> str:
    """The code, unless it would be read as something else, as Indonesian's `id` would."""
    return code if parse_heading(code) == Column(Role.TERMS, code) else language_name(code, "en")


def _language(word: str) -> str | None:
    # Hundreds of three-letter codes are also words (bin, sum, pos), so only those of major languages count.
    if (code := code_of_tag(word)) and len(code) == 2 and word != "nr":
        return code
    return _language_names().get(_ADJECTIVE_ENDING.sub("", word))


def _fold(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join("".join(letter for letter in letters if not unicodedata.combining(letter)).split())


@cache
def _regions() -> set[str]:
    territories = Locale("en").territories
    return {_fold(text) for code, name in territories.items() for text in (code, *name.split())} | {"usa"}


@cache
def _language_names() -> dict[str, str]:
    codes = sorted({code for tag in Locale("en").languages if (code := code_of_tag(tag))})
    major = [code for code in codes if len(code) == 2]
    names = {_fold(language_name(code, "en")): code for code in codes}
    for speaker in reversed(_HEADING_LANGUAGES):
        names |= {_fold(language_name(code, speaker)): code for code in major}
    names |= {_fold(language_name(code)): code for code in major}
    return {name: code for name, code in names.items() if len(name) > 2 or not name.isascii()}
