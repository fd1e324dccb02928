"""The words with which authors define a term. A language without a list relies on titles, the index and first use."""

import re
from dataclasses import dataclass
from functools import cache

_NEVER = "(?!)"
_NAMING = {
    "en": r"called|known as|referred to as|termed|defined?s?|we (?:call|say)|said to be|refers to",
    "de": r"hei(?:ß|ss)(?:t|en)|nenn(?:t|en)|(?:so ?)?genannt\w*|bezeichne[tn]|definier(?:t|en)|versteh(?:t|en)",
    "fr": r"appell?(?:e|ons|ée?s?)|dite?s?|nomm(?:e|ée?s?)|défini(?:e?s?|t|ssons)|désigne",
    "es": r"llama(?:n|mos|d[oa]s?)?|denomina(?:n|d[oa]s?)?|conoce como|defin(?:e|en|imos)|se dice",
    "it": r"chiama(?:no|t[oaie])?|dett[oaie]|si dice|defini(?:sce|amo|t[oaie])",
    "pt": r"chama(?:m|mos|d[oa]s?)?|denomina(?:d[oa]s?)?|defin(?:e|imos|id[oa]s?)|diz-se",
    "nl": r"heet|heten|noem(?:t|en)|(?:zo)?genoemde?|gedefinieerd|definiëren|verstaan",
    "ru": r"называ\w+|назов[её]м|определяется",
}
_COPULA = {
    "en": r"(?:is|are) (?:an?|the|one)|measures|describes",
    "de": r"(?:ist|sind) (?:eine?|d(?:er|ie|as))|misst|beschreibt|gibt an",
    "fr": r"(?:est|sont) (?:une?|l[ea]?|[ld]es)|mesure|décrit|correspond|consiste",
    "es": r"(?:es|son) (?:una?|el|l[ao]s?)|mide|describe",
    "it": r"(?:è|sono) (?:un[oa]?|il|l[aoe]?)|misura|descrive",
    "pt": r"(?:é|são) (?:uma?|[oa]s?)|mede|descreve",
    "nl": r"(?:is|zijn) (?:een|de|het)|meet|beschrijft",
    "ru": r"это",
}
_ARTICLE = {
    "en": "the|an?",
    "de": r"d(?:e[mnrs]|ie|as)|eine?[mnrs]?|[iav]m|zu[mr]",
    "fr": r"l[ea]?|[ld]es|une?|du|aux?",
    "es": r"d?el|l[ao]s?|una?|al",
    "it": r"il?|l[aoe]?|gli|un[oa]?|(?:de|a|ne)l(?:l[aoe]?)?",
    "pt": r"[dn]?[oa]s?|uma?",
    "nl": "de|het|een",
}
_CONJUNCTION = {
    "en": "and|or",
    "de": "und|oder",
    "fr": "et|ou",
    "es": "[yeou]",
    "it": "ed?|o",
    "pt": "e|ou",
    "nl": "en|of",
    "ru": "и|или",
}


@dataclass(frozen=True, slots=True)
class Cues:
    naming: re.Pattern[str]
    """Stands next to a term that is being named, on either side."""
    copula: re.Pattern[str]
    """Follows a term that is being described."""
    heading: re.Pattern[str]
    """Opens a definition."""
    article: re.Pattern[str]
    """With the space or apostrophe after it."""
    title_break: re.Pattern[str]
    """Parts the topics that a title lists."""


@cache
def cues_of(language: str) -> Cues:
    return Cues(
        naming=re.compile(rf"\b(?:{_NAMING.get(language, _NEVER)})\b", re.IGNORECASE),
        copula=re.compile(rf"\b(?:{_COPULA.get(language, _NEVER)})\b"),
        heading=re.compile(r"\b(?:D[eé]fini[tcçz]|DEFINI[TC]|Определение)\w*"),
        article=re.compile(rf"\b(?:{_ARTICLE.get(language, _NEVER)})[ '’]", re.IGNORECASE),
        title_break=re.compile(
            rf"[,:;()/?&、]|\s[-–—]\s|\s(?:{_CONJUNCTION.get(language, _NEVER)}|vs|versus)\b", re.IGNORECASE
        ),
    )
