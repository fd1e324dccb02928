from collections import Counter
from dataclasses import dataclass

from pydantic import BaseModel, Field


class Concept(BaseModel):
    id: str
    """Unique in its glossary: the IRI or entry id where the file has one."""
    terms: dict[str, list[str]]
    """Synonyms per language code, the preferred one first."""
    definitions: dict[str, str] = Field(default_factory=dict)
    broader: list[str] = Field(default_factory=list)
    """Ids of concepts of the same glossary. Narrower concepts are the inverse. Cycles do occur."""


class Glossary(BaseModel):
    concepts: list[Concept]

    def concepts_per_language(self) -> dict[str, int]:
        return dict(Counter(language for concept in self.concepts for language in concept.terms).most_common())


@dataclass(frozen=True, slots=True)
class ImportedGlossary:
    """What reading a file gave."""

    glossary: Glossary
    warnings: list[str]


TranslationUnit = dict[str, str]
"""One passage of a translation memory: its text per language code."""


@dataclass(frozen=True, slots=True)
class ImportedMemory:
    """What reading a translation memory gave."""

    units: list[TranslationUnit]
    warnings: list[str]
