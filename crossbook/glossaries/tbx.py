"""TBX 2008 and version 3, with data categories as attributes (DCA) or as tags (DCT)."""

from collections.abc import Iterator

from lxml import etree

from crossbook.glossaries.entries import Entry, Tagged
from crossbook.glossaries.markup import language_tag, local_name, plain_text

ROOTS = {"martif", "tbx"}

_LANGUAGE_SECTIONS = ("{*}langSet", "{*}langSec", "{*}langGroup")
_TERM_SECTIONS = {"tig", "ntig", "termSec", "termGroup"}
_STATUSES = {"administrativeStatus", "normativeAuthorization", "usageStatus", "termStatus"}
_BROADER = ("broaderConcept", "superordinateConcept", "relatedConceptBroader")
# Terms that are out of favour stay, because older books use them.
_DISFAVOURED = ("deprecated", "superseded", "obsolete", "notrecommended")


def read_tbx(root: etree._Element) -> Iterator[Entry]:
    for concept in root.iter("{*}termEntry", "{*}conceptEntry"):
        entry = Entry(concept.get("id", ""))
        for term in sorted(concept.iter("{*}term"), key=_preference):
            entry.terms.append(Tagged(plain_text(term), _section_language(term)))
        for element in concept.iter(etree.Element):
            category = _category(element)
            if category == "definition":
                # Outside a language section, a definition is in the language of the file.
                tag = language_tag(element) or _section_language(element) or language_tag(root)
                entry.definitions.append(Tagged(plain_text(element), tag))
            elif category.startswith(_BROADER):
                entry.broader.append(element.get("target") or plain_text(element))
        yield entry


def _category(element: etree._Element) -> str:
    return element.get("type") or local_name(element)


def _section_language(element: etree._Element) -> str | None:
    return next(map(language_tag, element.iterancestors(*_LANGUAGE_SECTIONS)), None)


def _preference(term: etree._Element) -> int:
    section = next((parent for parent in term.iterancestors() if local_name(parent) in _TERM_SECTIONS), term)
    for note in section.iter(etree.Element):
        if _category(note) in _STATUSES:
            status = (note.text or "").strip().lower()
            return 0 if status.startswith("preferred") else 2 if status.startswith(_DISFAVOURED) else 1
    return 1
