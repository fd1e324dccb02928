import pytest

from crossbook.glossaries.types import Concept

TBX_2008 = """<?xml version="1.0"?><!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif xml:lang="en"><text><body>
<termEntry id="c1">
  <descrip type="definition">The <hi>sum</hi> over n</descrip>
  <descrip type="broaderConceptGeneric" target="c2">a measure</descrip>
  <langSet xml:lang="de-DE"><tig><term>Mittel</term><descrip type="definition">Summe durch n</descrip></tig></langSet>
  <langSet xml:lang="en">
    <tig><term>avg</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig>
    <tig><term>average</term></tig>
    <ntig><termGrp><term>mean</term>
      <termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></termGrp></ntig>
  </langSet>
</termEntry>
<termEntry id="c2"><langSet lang="EN"><tig><term>centre</term></tig></langSet></termEntry>
</body></text></martif>"""

TBX_3 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:b="http://example.org/basic" xml:lang="fr"><text><body>
<conceptEntry id="c1">
  <b:superordinateConceptGeneric>centre</b:superordinateConceptGeneric>
  <langSec xml:lang="en">
    <descripGrp><b:definition>The sum over n</b:definition></descripGrp>
    <termSec><term>avg</term><b:usageStatus>deprecated</b:usageStatus></termSec>
    <termSec><term>average</term></termSec>
    <termSec><term>mean</term><b:usageStatus>preferred</b:usageStatus></termSec>
  </langSec>
  <langSec xml:lang="de"><b:definition>Summe durch n</b:definition><termSec><term>Mittel</term></termSec></langSec>
</conceptEntry>
<conceptEntry id="c2"><langSec xml:lang="en"><termSec><term>centre</term></termSec></langSec></conceptEntry>
</body></text></tbx>"""


@pytest.mark.parametrize("content", [TBX_2008, TBX_3, TBX_2008.encode("utf-16")], ids=["2008", "3", "utf-16"])
def test_terms_go_by_language_tag_and_status_in_either_version(read, content):
    assert read(content).glossary.concepts == [
        Concept(
            id="c1",
            terms={"en": ["mean", "average", "avg"], "de": ["Mittel"]},
            definitions={"en": "The sum over n", "de": "Summe durch n"},
            broader=["c2"],
        ),
        Concept(id="c2", terms={"en": ["centre"]}),
    ]
