"""SKOS and SKOS-XL, in any RDF syntax."""

import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from pyoxigraph import Literal, NamedNode, RdfFormat, parse

from crossbook.errors import InputError
from crossbook.glossaries.entries import Entry, Tagged

SKOS = "http://www.w3.org/2004/02/skos/core#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
LOCAL_BASE = "crossbook:/"
"""Stands before ids that are not IRIs, and resolves relative IRIs in a file that has no base."""

_XL = "http://www.w3.org/2008/05/skos-xl#"
_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_OWL = "http://www.w3.org/2002/07/owl#"
_ISO = "http://purl.org/iso25964/skos-thes#"

_PREFERRED = (SKOS + "prefLabel", _XL + "prefLabel")
_LABELS = (*_PREFERRED, SKOS + "altLabel", _XL + "altLabel", SKOS + "hiddenLabel", _XL + "hiddenLabel")
_DEFINITIONS = (SKOS + "definition", SKOS + "scopeNote")
_TEXT_OF_NODE = (_XL + "literalForm", RDF + "value")
_BROADER = (SKOS + "broader", _ISO + "broaderGeneric", _ISO + "broaderPartitive", _ISO + "broaderInstantial")
_NARROWER = SKOS + "narrower"
_NOTATION = SKOS + "notation"
_TYPE = RDF + "type"
_PLAIN_LABEL = _RDFS + "label"
_DEPRECATED = _OWL + "deprecated"
_USED = {*_LABELS, *_DEFINITIONS, *_TEXT_OF_NODE, *_BROADER, _NARROWER, _NOTATION, _TYPE, _PLAIN_LABEL, _DEPRECATED}
_NOT_CONCEPTS = {
    *(SKOS + kind for kind in ("ConceptScheme", "Collection", "OrderedCollection")),
    *(_OWL + kind for kind in ("Ontology", "ObjectProperty", "DatatypeProperty", "AnnotationProperty")),
    *(_ISO + kind for kind in ("ConceptGroup", "ThesaurusArray")),
    RDF + "Property",
}
_CLASS_NUMBER = re.compile(r"\d[\d.]+\s+(?=\S)")

Properties = dict[str, list[Tagged | str]]
"""Per predicate, in the file's order: literals, and the names of nodes."""


def read_skos(data: bytes | str, syntax: RdfFormat, name: str) -> list[Entry]:
    graph = _read_graph(data, syntax, name)
    entries: dict[str, Entry] = {}
    for node, properties in graph.items():
        if _is_concept(properties):
            terms = list(_texts(graph, properties, _LABELS)) or list(_texts(graph, properties, (_PLAIN_LABEL,)))
            for notation in _texts(graph, properties, (_NOTATION,)):
                terms = [Tagged(text.removeprefix(notation.text + " "), tag) for text, tag in terms]
            if terms:
                entries[node] = Entry(_id(node), terms, list(_texts(graph, properties, _DEFINITIONS)))
    _drop_class_numbers(list(entries.values()))

    # Extracts point to concepts outside them, and so do mappings: that is nothing to warn about.
    for node, entry in entries.items():
        parents = (parent for predicate in _BROADER for parent in graph[node].get(predicate, ()))
        entry.broader += [
            _reference(entries[parent]) for parent in parents if isinstance(parent, str) and parent in entries
        ]
    for node, entry in entries.items():
        for child in graph[node].get(_NARROWER, ()):
            if isinstance(child, str) and child in entries:
                entries[child].broader.append(_reference(entry))
    return list(entries.values())


def _read_graph(data: bytes | str, syntax: RdfFormat, name: str) -> dict[str, Properties]:
    graph: dict[str, Properties] = defaultdict(dict)
    try:
        # Lenient, because published thesauri have spaces and other forbidden characters in IRIs.
        for quad in parse(data, syntax, base_iri=LOCAL_BASE, lenient=True):
            if (predicate := quad.predicate.value) in _USED:
                value = quad.object
                graph[_node(quad.subject)].setdefault(predicate, []).append(
                    Tagged(value.value, value.language) if isinstance(value, Literal) else _node(value)
                )
    except SyntaxError as error:
        if "remote context" in error.msg.lower():
            raise InputError(
                f"{name} takes its JSON-LD context from another address, and Crossbook fetches nothing. "
                "Put the context into the file, or export the glossary as Turtle."
            ) from None
        raise InputError(
            f"{name} is not valid RDF: {error.msg[:300].rstrip('.')}. Correct it or export it again."
        ) from None
    return dict(graph)


def _node(term: object) -> str:
    return term.value if isinstance(term, NamedNode) else str(term)


def _id(node: str) -> str:
    if node.startswith("_:"):
        return ""  # The parser names blank nodes at random.
    return unquote(node.removeprefix(LOCAL_BASE)) if node.startswith(LOCAL_BASE) else node


def _reference(entry: Entry) -> str:
    return entry.id or entry.terms[0].text


def _is_concept(properties: Properties) -> bool:
    """Many files leave the type out, so a SKOS label on anything that is not known to be something else counts."""
    if any(isinstance(flag, Tagged) and flag.text in ("true", "1") for flag in properties.get(_DEPRECATED, ())):
        return False
    types = properties.get(_TYPE, ())
    return SKOS + "Concept" in types or (_NOT_CONCEPTS.isdisjoint(types) and not properties.keys().isdisjoint(_LABELS))


def _texts(graph: dict[str, Properties], properties: Properties, predicates: tuple[str, ...]) -> Iterator[Tagged]:
    """Literals, whether stated directly or on a node of their own, as in SKOS-XL."""
    for predicate in predicates:
        for value in properties.get(predicate, ()):
            if isinstance(value, Tagged):
                yield value
            elif node := graph.get(value):
                yield from (text for key in _TEXT_OF_NODE for text in node.get(key, ()) if isinstance(text, Tagged))


def _drop_class_numbers(entries: list[Entry]) -> None:
    """No book says `4031 competition`. A number is a class number when nearly every concept starts with one."""
    numbered = sum(bool(_CLASS_NUMBER.match(entry.terms[0].text)) for entry in entries)
    if numbered >= max(10, 0.9 * len(entries)):
        for entry in entries:
            if number := _CLASS_NUMBER.match(entry.terms[0].text):
                entry.terms = [Tagged(text.removeprefix(number[0]), tag) for text, tag in entry.terms]
