from pydantic import BaseModel, Field

from app.corrections.schemas import LinkAddress, TrackedSection


class Vote(LinkAddress):
    helpful: bool


class Tally(BaseModel):
    id: int = Field(examples=[4])
    source: TrackedSection
    target: TrackedSection
    helpful: int = Field(examples=[2])
    unhelpful: int = Field(examples=[11])
