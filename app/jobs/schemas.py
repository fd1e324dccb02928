from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from app.db.tables import JobKind, JobStatus


class Job(BaseModel):
    """Offline work. It succeeds once its links can be queried, in both directions."""

    model_config = ConfigDict(from_attributes=True)

    id: int = Field(examples=[17])
    kind: JobKind
    status: JobStatus
    progress: float = Field(description="From 0 to 1.", examples=[0.0])
    collections: list[str] = Field(examples=[["statistics"]])
    book: str | None = Field(validation_alias="book_id", examples=["intro-stats"])
    warnings: list[str] = Field(examples=[[]])
    error: str | None = Field(description="Why it failed, and the way out.", examples=[None])
    result: dict[str, Any] = Field(
        description="For a book: `title`, `language`, `sections`, and `changed_ids`, the ids that now name another "
        "topic. For a glossary: `concepts` and `concepts_per_language`.",
        examples=[{}],
    )
    created_at: datetime
    finished_at: datetime | None = Field(examples=[None])


class RecomputeRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    collection: str | None = Field(None, description="Omitted: all that the key manages.", examples=["demo"])
