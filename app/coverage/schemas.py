from pydantic import BaseModel, Field

from app.coverage.counterparts import Counterparts


class BookCoverage(BaseModel):
    """One row of the heat map."""

    book: str = Field(examples=["demo-en"])
    sections: int = Field(description="Not counting hidden ones.", examples=[32])
    books: dict[str, int] = Field(
        description="How many of them have a counterpart in each other book, drafts included.",
        examples=[{"demo-de": 29, "demo-fr": 27}],
    )
    languages: dict[str, int] = Field(
        description="How many have one in each language, drafts left out.", examples=[{"de": 29, "fr": 27}]
    )

    @staticmethod
    def of(found: Counterparts) -> "BookCoverage":
        return BookCoverage(
            book=found.book.id,
            sections=len(found.sections),
            books={book_id: len(covered) for book_id, covered in found.by_book.items()},
            languages={language: len(covered) for language, covered in found.by_language.items()},
        )


class Gap(BaseModel):
    id: str = Field(examples=["4.4"])
    title: str = Field(examples=["The bootstrap"])
    path: list[str] = Field(description="The titles above it.", examples=[["Estimation"]])
    languages: list[str] = Field(description="Those in which it has no counterpart.", examples=[["de", "fr"]])
