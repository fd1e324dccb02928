from pydantic import BaseModel, Field

from app.fields import Language
from app.links.schemas import Source, Status
from app.terms.finding import FoundTerm


class TermsQuery(BaseModel):
    lang: Language = Field(description="The student's language: `de`, `de-AT`, `de_DE`.", examples=["de"])
    limit: int = Field(20, ge=1, le=500, description="The most terms.")


class Explanation(BaseModel):
    book: str = Field(examples=["statistik"])
    book_title: str = Field(examples=["Statistik für den Einstieg"])
    section: str = Field(examples=["9.1"])
    title: str = Field(examples=["Nullhypothese und Alternative"])
    path: list[str] = Field(description="The titles above the section.", examples=[["Testen von Hypothesen"]])
    excerpt: str = Field(examples=["Ein Test beginnt mit zwei Behauptungen…"])
    url: str | None = Field(description="Where the book's own site has the section, or failing that the book.")
    pages: tuple[int, int] | None = Field(description="First and last page of the PDF.", examples=[[201, 204]])


class LinkedTerm(BaseModel):
    start: int = Field(description="Where it starts in the section's `text`, in Unicode code points.", examples=[112])
    end: int = Field(description="The first code point after it.", examples=[127])
    text: str = Field(examples=["null hypothesis"])
    translation: str = Field(description="As the target spells it.", examples=["Nullhypothese"])
    confidence: float = Field(description="The chance that it is a term and the target explains it.", examples=[0.93])
    target: Explanation

    @classmethod
    def of(cls, term: FoundTerm) -> "LinkedTerm":
        book, card = term.book, term.card
        target = Explanation(
            book=book.id,
            book_title=book.title,
            section=card.id,
            title=card.title,
            path=card.path,
            excerpt=card.excerpt,
            url=card.url or book.url,
            pages=card.pages,
        )
        return cls(
            start=term.start,
            end=term.end,
            text=term.spelling,
            translation=term.translation,
            confidence=term.confidence,
            target=target,
        )


class LinkedTerms(BaseModel):
    status: Status = Field(
        description="`no_match`: no book in that language explains any of its terms. `no_books`: the collection has "
        "no other in that language. `pending`: the terms are still being linked, so ask again later."
    )
    language: str = Field(examples=["de"])
    section: Source
    terms: list[LinkedTerm] = Field(description="Best first. No two overlap.")
