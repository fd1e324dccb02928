from pydantic import BaseModel, Field

from app.corrections.schemas import LinkAddress, TrackedSection


class Vote(LinkAddress):
    helpful: bool
    voter: str | None = Field(
        None,
        min_length=1,
        max_length=200,
        description="A pseudonym of the student. With it, a vote replaces their earlier one on this link. Not stored.",
        examples=["c81e728d9d4c"],
    )


class Tally(BaseModel):
    id: int = Field(examples=[4])
    source: TrackedSection
    target: TrackedSection
    helpful: int = Field(examples=[2])
    unhelpful: int = Field(examples=[11])
