"""A glossary as SKOS or CSV. Reading either file gives the same glossary again."""

from collections.abc import Iterator
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from crossbook.glossaries.cells import join_references, join_terms
from crossbook.glossaries.headings import heading_for
from crossbook.glossaries.skos import LOCAL_BASE, RDF, SKOS
from crossbook.glossaries.types import Concept, Glossary
from crossbook.tables import write_csv


def to_skos(glossary: Glossary) -> bytes:
    """Turtle."""
    triples = (triple for concept in glossary.concepts for triple in _triples(concept))
    return serialize(triples, format=RdfFormat.TURTLE, prefixes={"skos": SKOS}) or b""


def to_csv(glossary: Glossary) -> bytes:
    """A concept per row, safe to open in a spreadsheet."""
    languages = sorted(glossary.concepts_per_language())
    defined = sorted({language for concept in glossary.concepts for language in concept.definitions})
    header = ["id", *map(heading_for, languages), "broader", *(f"definition ({heading_for(code)})" for code in defined)]
    rows = (
        [
            concept.id,
            *(join_terms(concept.terms.get(language, ())) for language in languages),
            join_references(concept.broader),
            *(concept.definitions.get(language, "") for language in defined),
        ]
        for concept in glossary.concepts
    )
    return write_csv([header, *rows])


def _triples(concept: Concept) -> Iterator[Triple]:
    subject = _iri(concept.id)
    yield Triple(subject, NamedNode(RDF + "type"), NamedNode(SKOS + "Concept"))
    for language, terms in concept.terms.items():
        for rank, term in enumerate(terms):
            yield Triple(
                subject, NamedNode(SKOS + ("altLabel" if rank else "prefLabel")), Literal(term, language=language)
            )
    for language, definition in concept.definitions.items():
        yield Triple(subject, NamedNode(SKOS + "definition"), Literal(definition, language=language))
    for parent in concept.broader:
        yield Triple(subject, NamedNode(SKOS + "broader"), _iri(parent))


def _iri(id: str) -> NamedNode:
    try:
        return NamedNode(id)
    except ValueError:
        return NamedNode(LOCAL_BASE + quote(id, safe="").replace(".", "%2E"))
