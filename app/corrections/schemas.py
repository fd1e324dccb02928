from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from app.db.tables import CorrectionKind

GivenId = Annotated[str, Field(min_length=1, max_length=255)]


class LinkAddress(BaseModel):
    """Names a link by its two ends."""

    model_config = ConfigDict(extra="forbid")

    book: GivenId = Field(description="The book that the student reads.", examples=["demo-en"])
    section: GivenId = Field(examples=["5.1"])
    target: GivenId = Field(description="The book that the link leads to.", examples=["demo-de"])
    target_section: GivenId = Field(examples=["6.1"])


class CorrectionRequest(LinkAddress):
    kind: CorrectionKind = Field(
        description="`pin` puts the link first, `add` puts it after the pinned ones, `reject` takes it out."
    )


class TrackedSection(BaseModel):
    """A section as the published edition has it, or as it was if it has gone."""

    book: str = Field(examples=["demo-en"])
    id: str = Field(examples=["5.1"])
    title: str = Field(examples=["Hypothesis testing"])
    gone: bool = Field(description="The book was deleted, or its edition has no such content.", examples=[False])


class Correction(BaseModel):
    id: int = Field(examples=[12])
    kind: CorrectionKind
    source: TrackedSection
    target: TrackedSection
    gone: bool = Field(description="One end has gone. It applies again if that section returns.", examples=[False])
    created_at: datetime
