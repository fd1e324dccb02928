import json

import pytest
from pyoxigraph import RdfFormat, parse, serialize

from crossbook.errors import InputError
from crossbook.glossaries.skos import RDF, SKOS
from crossbook.glossaries.types import Concept

PREFIXES = f"""# A comment comes first.
@prefix s: <{SKOS}> . @prefix xl: <http://www.w3.org/2008/05/skos-xl#> . @prefix : <http://example.org/> .
@prefix rdf: <{RDF}> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
"""
THESAURUS = f"""{PREFIXES}
:scheme a s:ConceptScheme ; s:prefLabel "Thesaurus"@en .
:mean s:hiddenLabel "avg"@en ; s:altLabel "average"@en-GB ; s:prefLabel "mean"@en, "Mittel"@de ;
    s:scopeNote "Not the median"@en ; s:definition "The sum over n"@en ; s:broader :elsewhere .
:centre xl:prefLabel [ xl:literalForm "Lagemaß"@de ] ; s:definition [ rdf:value "Die Mitte"@de ] ;
    s:narrower :mean ; s:broader :mean .
:rank a s:Concept ; rdfs:label "rank"@en .
:old s:prefLabel "retired"@en ; owl:deprecated true .
"""


def rdf_xml(doctype, label, encoding="utf-8"):
    return (
        f'<?xml version="1.0" encoding="{encoding}"?>{doctype}<rdf:RDF xmlns:rdf="{RDF}" xmlns:s="{SKOS}">'
        f'<s:Concept rdf:about="c" xml:lang="pl"><s:prefLabel>{label}</s:prefLabel></s:Concept></rdf:RDF>'
    ).encode(encoding)


@pytest.mark.parametrize("suffix", ["ttl", "nt", "nq", "trig", "rdf", "jsonld"])
def test_every_syntax_gives_labels_definitions_and_hierarchy(read, suffix):
    content = serialize(parse(THESAURUS, RdfFormat.TURTLE), format=RdfFormat.from_extension(suffix))
    mean, centre, rank = (f"http://example.org/{name}" for name in ("mean", "centre", "rank"))
    assert read(content).glossary.concepts == [
        Concept(
            id=mean,
            terms={"en": ["mean", "average", "avg"], "de": ["Mittel"]},
            definitions={"en": "The sum over n"},
            broader=[centre],
        ),
        Concept(id=centre, terms={"de": ["Lagemaß"]}, definitions={"de": "Die Mitte"}, broader=[mean]),
        Concept(id=rank, terms={"en": ["rank"]}),
    ]


def test_triples_with_sloppy_iris_and_tags_are_read(terms):
    assert terms(f'<a b> <{SKOS}prefLabel> "mean"@en-gb .') == [{"en": ["mean"]}]


def test_named_graphs_are_read(terms):
    quad = f'<http://example.org/c> <{SKOS}prefLabel> "mean"@en <http://example.org/g> .'
    assert terms(quad, name="dump.nq") == [{"en": ["mean"]}]


def test_untagged_labels_take_the_given_language_or_are_reported(read, terms):
    content = PREFIXES + ':a s:prefLabel "mean", "Mittel"@de, "moyenne"@fr, "x"@qq .'
    assert terms(content, language="en")[0]["en"] == ["mean"]
    untagged, unknown = read(content).warnings
    assert "without a language were left out: 'mean'" in untagged
    assert "unknown language tag were left out: 'qq'" in unknown


def test_concepts_without_an_iri_get_the_same_ids_every_time(read):
    concepts = read(PREFIXES + '[] s:prefLabel "mean"@en ; s:broader [ s:prefLabel "centre"@en ] .').glossary.concepts
    assert [(concept.id, concept.broader) for concept in concepts] == [("mean", ["centre"]), ("centre", [])]


def test_class_numbers_are_dropped_but_numbers_in_terms_stay(terms):
    numbered = "".join(f':c{n} s:prefLabel "{n} trade"@en .' for n in range(10, 22))
    assert terms(PREFIXES + numbered)[0] == {"en": ["trade"]}
    mixed = ':a s:prefLabel "V.05 Trade"@en ; s:notation "V.05" . :b s:prefLabel "2008 crisis"@en .'
    assert terms(PREFIXES + mixed) == [{"en": ["Trade"]}, {"en": ["2008 crisis"]}]


def test_terms_are_cleaned_for_storage_and_matching(terms):
    label = r"Scha\u0308t\u00ADz\u0000er\n <i>t</i>"
    assert terms(PREFIXES + f':a s:prefLabel "{label}"@de, "{label}"@de-CH .') == [{"de": ["Schätzer t"]}]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-2"])
def test_rdf_xml_may_use_entities_and_any_encoding(terms, encoding):
    content = rdf_xml('<!DOCTYPE rdf:RDF [<!ENTITY m "średnia">]>', "&m;", encoding)
    assert terms(content) == [{"pl": ["średnia"]}]


def test_an_entity_cannot_read_another_file(read, tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("private")
    with pytest.raises(InputError, match="not well-formed") as refusal:
        read(rdf_xml(f'<!DOCTYPE rdf:RDF [<!ENTITY m SYSTEM "{other.as_uri()}">]>', "&m;"))
    assert "private" not in str(refusal.value)


def test_entities_that_multiply_are_refused(read):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(InputError, match="not well-formed"):
        read(rdf_xml(f'<!DOCTYPE rdf:RDF [<!ENTITY e0 "x">{entities}]>', "&e9;"))


def test_a_json_ld_context_is_read_only_from_the_file_itself(read, terms, tmp_path):
    context = {"label": {"@id": SKOS + "prefLabel", "@container": "@language"}}
    concept = {"@id": "c", "label": {"en": "mean"}}
    assert terms(json.dumps(concept | {"@context": context})) == [{"en": ["mean"]}]
    other = tmp_path / "context.json"
    other.write_text(json.dumps({"@context": context}))
    with pytest.raises(InputError, match="Put the context into the file"):
        read(json.dumps(concept | {"@context": other.as_uri()}))


def test_a_truncated_file_is_refused_with_its_line(read):
    with pytest.raises(InputError, match=r"not valid RDF.*line 7"):
        read(THESAURUS[: THESAURUS.index("Mittel")])
