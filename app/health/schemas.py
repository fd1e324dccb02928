from pydantic import BaseModel, Field

from app.profiles.schemas import Readiness
from crossbook.health.types import Finding


class Measures(BaseModel):
    """Against the others of the same language."""

    belonging: float = Field(
        description="In standard deviations from the typical one; the lower, the more foreign.", examples=[-0.4]
    )
    common_tokens: float = Field(description="The mean number of words shared with another.", examples=[412.5])
    spearman: float = Field(description="The mean rank correlation of the shared words' counts.", examples=[0.41])
    chi_square: float = Field(description="From 0 for the same word frequencies to 1.", examples=[0.32])


class HealthWarning(BaseModel):
    kind: Finding
    message: str = Field(examples=["The glossary has no terms in Spanish, so it does not help with this book."])


class BookReport(BaseModel):
    book: str = Field(examples=["intro-stats"])
    title: str = Field(examples=["Introductory Statistics"])
    language: str = Field(examples=["en"])
    warnings: list[HealthWarning]
    related_books: int = Field(description="Of those compared, the books that share its subject.", examples=[8])
    compared_books: int = Field(description="All others; without a model, those of its language.", examples=[9])
    glossary_coverage: float | None = Field(
        description="The share of its 100 commonest terms that the glossary has; null without one.", examples=[0.37]
    )
    relatedness: Measures | None = Field(description="Null for the only book of its language.")


class CollectionHealth(BaseModel):
    status: Readiness
    books: list[BookReport] = Field(description="By language, and in each the one that belongs least first.")


class ChapterReport(BaseModel):
    book: str = Field(examples=["intro-stats"])
    language: str = Field(examples=["en"])
    section: str = Field(examples=["5"])
    title: str = Field(examples=["Foundations for inference"])
    relatedness: Measures
