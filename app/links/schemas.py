from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

from app.fields import Language
from app.paging import Page

Status = Literal["linked", "no_match", "no_books", "pending"]


class LinksQuery(BaseModel):
    model_config = ConfigDict(frozen=True)

    lang: Language = Field(description="The student's language: `de`, `de-AT`, `de_DE`.", examples=["de"])
    book: str | None = Field(None, description="Only links into this book.")
    limit: int = Field(5, ge=1, le=100, description="The most links for a section.")
    all: bool = Field(False, description="The plain ranking, with weak links and those that overlap a better one.")
    preview: bool = Field(False, description="With a teacher's key, also link to drafts and hidden sections.")


class BookLinksQuery(LinksQuery):
    page_size: int = Field(100, ge=1, le=500, description="The most sections on this page.")
    after: str | None = Field(None, description="The `next` of the previous page.")


class SharedTerm(TypedDict):
    source: Annotated[str, Field(examples=["null hypothesis"])]
    target: Annotated[str, Field(examples=["Nullhypothese"])]


class Link(BaseModel):
    book: str = Field(examples=["statistik"])
    book_title: str = Field(examples=["Statistik für den Einstieg"])
    section: str = Field(examples=["9.1"])
    title: str = Field(examples=["Nullhypothese und Alternative"])
    path: list[str] = Field(description="The titles above the section.", examples=[["Testen von Hypothesen"]])
    confidence: float = Field(description="The chance that the link serves the student.", examples=[0.87])
    weak: bool = Field(description="Too doubtful to show unless the student asks for more.", examples=[False])
    excerpt: str = Field(examples=["Ein Test beginnt mit zwei Behauptungen…"])
    url: str | None = Field(description="Where the book's own site has the section, or failing that the book.")
    pages: tuple[int, int] | None = Field(description="First and last page of the PDF.", examples=[[201, 204]])
    shared_terms: list[SharedTerm]
    translation: bool = Field(description="The section looks like a translation of the student's.", examples=[False])
    correction: Literal["pin", "add"] | None = Field(description="Set if a teacher put the link here.", examples=[None])


class Source(BaseModel):
    book: str = Field(examples=["intro-stats"])
    id: str = Field(examples=["5.3"])
    title: str = Field(examples=["Hypothesis testing"])


class SectionLinks(BaseModel):
    status: Status = Field(
        description="`no_match`: no book in that language covers it. `no_books`: the collection has none in that "
        "language. `pending`: a book is still being linked, so ask again later."
    )
    language: str = Field(examples=["de"])
    section: Source
    links: list[Link]


class BookLinks(Page[SectionLinks]):
    status: Literal["ready", "pending"] = Field(description="`pending`, with no items, until the book is linked.")
