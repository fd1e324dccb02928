from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from app.db.catalog import CollectionEntry
from app.fields import Title
from app.jobs.schemas import Job
from app.library import Library
from crossbook.linking.methods import DefaultMethod, Method


class CollectionRequest(BaseModel):
    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"title": "Statistics", "public": False}]}
    )

    title: Title | None = Field(None, description="Omitted: the id.")
    public: bool = Field(False, description="Whether it can be read without a key. Mind the books' copyright.")
    method: Method | None = Field(DefaultMethod(), description="`default`, `thesis`, or a thesis config.")


class Collection(BaseModel):
    id: str = Field(examples=["statistics"])
    title: str = Field(examples=["Statistics"])
    public: bool
    method: dict[str, Any] = Field(description="The one behind the current links.", examples=[{"name": "default"}])
    books: int = Field(examples=[3])
    languages: list[str] = Field(examples=[["de", "en", "fr"]])
    glossary: dict[str, int] | None = Field(description="Concepts per language.", examples=[{"en": 450, "de": 448}])

    @classmethod
    def of(cls, entry: CollectionEntry, library: Library) -> "Collection":
        books = [book for book in library.catalog.books_of(entry.id) if library.sees(book)]
        return cls(
            id=entry.id,
            title=entry.title,
            public=entry.public,
            method=entry.method,
            books=len(books),
            languages=sorted({book.language for book in books if book.analysis_id and book.language}),
            glossary=entry.concepts_per_language,
        )


class SavedCollection(Collection):
    job: Job | None = Field(description="Set if its books have to be linked by another method.", examples=[None])
