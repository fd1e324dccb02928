from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from app.db.catalog import BookEntry
from app.db.outlines import Card
from app.library import Library


class BookSummary(BaseModel):
    id: str = Field(examples=["intro-stats"])
    collection: str = Field(examples=["statistics"])
    status: Literal["ready", "pending"] = Field(description="`pending` until its first edition is linked.")
    draft: bool = Field(description="Only teachers see it.", examples=[False])
    title: str = Field(examples=["Introductory Statistics"])
    language: str | None = Field(examples=["en"])
    authors: str | None
    license: str | None = Field(examples=["CC BY 4.0"])
    url: str | None
    section_count: int = Field(examples=[214])

    @staticmethod
    async def of(library: Library, book: BookEntry) -> "BookSummary":
        copied = ("id", "draft", "title", "language", "authors", "license", "url")
        return BookSummary(
            collection=book.collection_id,
            status="ready" if book.analysis_id else "pending",
            section_count=await library.section_count(book),
            **{name: getattr(book, name) for name in copied},
        )


class SectionSummary(BaseModel):
    id: str = Field(examples=["5.3"])
    title: str = Field(examples=["Hypothesis testing"])
    url: str | None
    pages: tuple[int, int] | None = Field(description="First and last page of the PDF.", examples=[[201, 204]])
    hidden: bool = Field(description="Only teachers see it.", examples=[False])
    sections: list["SectionSummary"] = Field(examples=[[]])


class BookDetail(BookSummary):
    sections: list[SectionSummary]


class SectionDetail(SectionSummary):
    book: str = Field(examples=["intro-stats"])
    language: str | None = Field(examples=["en"])
    path: list[str] = Field(description="The titles above it.", examples=[["Foundations for inference"]])
    text: str = Field(description="Its own text, without its children's. Formulas are TeX.")
    html: str | None = Field(description="The same as sanitised HTML with MathML, if the book's file had markup.")
    page_labels: tuple[str, str] | None = Field(
        description="The numbers printed on `pages`.", examples=[["187", "190"]]
    )


class BookChange(BaseModel):
    model_config = ConfigDict(extra="forbid")

    draft: bool


def section_trees(cards: list[Card]) -> list[SectionSummary]:
    """From cards in reading order. Those whose parent is not among them are the roots."""
    roots: list[SectionSummary] = []
    placed: dict[int | None, SectionSummary] = {}
    for card in cards:
        summary = SectionSummary(
            id=card.id, title=card.title, url=card.url, pages=card.pages, hidden=card.hidden, sections=[]
        )
        placed[card.position] = summary
        (placed[card.parent].sections if card.parent in placed else roots).append(summary)
    return roots
