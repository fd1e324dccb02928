from typing import Annotated, Literal

from fastapi import Query
from pydantic import BaseModel, Field

from app.library import Place
from app.links.schemas import Source

Readiness = Annotated[
    Literal["ready", "pending"],
    Field(description="`pending`: the worker has yet to catch up with a change, so the answer may be incomplete."),
]
Preview = Annotated[bool, Query(description="With a teacher's key, also draw on drafts and hidden sections.")]


class SectionKeyword(BaseModel):
    term: str = Field(examples=["null hypothesis"])
    keyness: float = Field(description="Log-likelihood (G²) against the rest of the book.", examples=[48.2])


class SectionConcept(BaseModel):
    id: str = Field(description="In the collection's glossary.", examples=["null hypothesis"])
    term: str = Field(description="In the book's language.", examples=["null hypothesis"])
    translation: str | None = Field(description="In the student's, if the glossary has it.", examples=["Nullhypothese"])
    implied: bool = Field(description="The section does not name it, but uses the words that go with it.")


class VocabularyEntry(BaseModel):
    term: str = Field(examples=["null hypothesis"])
    translation: str = Field(examples=["Nullhypothese"])
    concept: str | None = Field(
        description="Its id in the glossary; null if the translation was learnt from the collection's books.",
        examples=["null hypothesis"],
    )
    definition: str | None = Field(description="The glossary's, in the student's language.", examples=[None])


class SectionProfile(BaseModel):
    status: Readiness
    language: str = Field(examples=["de"])
    section: Source
    keywords: list[SectionKeyword] = []
    concepts: list[SectionConcept] = []
    vocabulary: list[VocabularyEntry] = Field(
        [], description="The keywords that can be translated with confidence. Empty in the book's own language."
    )


class MapTopic(BaseModel):
    id: int = Field(description="Holds until a book of the collection changes.", examples=[1])
    column: float = Field(description="On a grid of hexagons. Neighbours tend to be alike.", examples=[1.5])
    row: int = Field(examples=[1])
    labels: list[str] = Field(examples=[["Nullhypothese", "p-Wert", "Signifikanzniveau"]])
    label_language: str | None = Field(description="The one asked for, if the topic has enough sections in it.")
    sections: dict[str, int] = Field(description="How many, by language.", examples=[{"de": 5, "en": 6}])


class CollectionMap(BaseModel):
    status: Readiness
    topics: list[MapTopic] = Field(description="At most 28, the largest first.")


class MapSection(BaseModel):
    book: str = Field(examples=["intro-stats"])
    book_title: str = Field(examples=["Introductory Statistics"])
    language: str = Field(examples=["en"])
    section: str = Field(examples=["5.3"])
    title: str = Field(examples=["Hypothesis testing"])

    @classmethod
    def of(cls, place: Place) -> "MapSection":
        book, card = place.book, place.card
        return cls(book=book.id, book_title=book.title, language=book.language or "", section=card.id, title=card.title)
