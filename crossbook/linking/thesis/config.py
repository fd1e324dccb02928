"""A variant of the thesis method. Light to import, and bounded throughout because it arrives over HTTP."""

from typing import Annotated, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, model_validator

from crossbook.vsm.interpretations import Interpretation

Weight = Annotated[float, Field(ge=0, le=100)]
Dimensions = Annotated[int, Field(ge=1, le=10_000)]
Label = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_-]{0,39}$")]

MAX_NEIGHBOURS = 4
"""Each can double the number of terms."""


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class AllTerms(_Part):
    filter: Literal["all"] = "all"


class UnusedTerms(_Part):
    """Those that no section has."""

    filter: Literal["unused"] = "unused"


class LowVarianceTerms(_Part):
    """Those that vary least between sections: a number of them, or a share."""

    filter: Literal["low_variance"] = "low_variance"
    count: Annotated[int, Field(ge=0, le=100_000_000)] | None = None
    share: Annotated[float, Field(ge=0, le=1)] | None = None

    @model_validator(mode="after")
    def _has_one_amount(self) -> Self:
        if (self.count is None) == (self.share is None):
            raise ValueError("give either count or share")
        return self


class GlossaryTerms(_Part):
    """Those that one interpretation of the glossary gave."""

    filter: Literal["glossary"] = "glossary"
    interpretation: Interpretation


class AddedTerms(_Part):
    """Those that the earlier transformations with this label added."""

    filter: Literal["transformation"] = "transformation"
    label: Label


TermFilter = Annotated[
    AllTerms | UnusedTerms | LowVarianceTerms | GlossaryTerms | AddedTerms, Field(discriminator="filter")
]


class Prune(_Part):
    """Removes the terms."""

    step: Literal["prune"] = "prune"
    terms: TermFilter = UnusedTerms()


class Lsa(_Part):
    """Replaces the terms by their leading singular vectors."""

    step: Literal["lsa"] = "lsa"
    terms: TermFilter = AllTerms()
    label: Label = "lsa"
    dimensions: Dimensions = 100
    centre: bool = False
    """Subtract each term's mean first."""
    scale: bool = True
    """Multiply the result by the singular values."""


class Pca(_Part):
    """Replaces the terms by their principal components."""

    step: Literal["pca"] = "pca"
    terms: TermFilter = AllTerms()
    label: Label = "pca"
    dimensions: Dimensions = 100


class Neighbour(_Part):
    """Adds a weighted copy of a sibling's terms; of the average section's where there is no such sibling."""

    step: Literal["neighbour"] = "neighbour"
    terms: TermFilter = AllTerms()
    label: Label = "neighbour"
    distance: Annotated[int, Field(ge=-20, le=20)] = -1
    """-1 is the predecessor and 1 the successor."""
    weight: Weight = 0.3

    @model_validator(mode="after")
    def _points_elsewhere(self) -> Self:
        if self.distance == 0:
            raise ValueError("distance 0 is the section itself; give -1 for its predecessor or 1 for its successor")
        return self


Transformation = Annotated[Prune | Lsa | Pca | Neighbour, Field(discriminator="step")]
Transformations = Annotated[tuple[Transformation, ...], Field(max_length=10)]


class ThesisMethod(_Part):
    """The defaults are what the thesis's tuning procedure gives on the statistics benchmark (docs/thesis.md)."""

    name: Literal["thesis"] = "thesis"
    engine: Literal["sparse", "lucene"] = "sparse"
    find_any: Weight = 1
    find_all: Weight = 0
    find_phrase: Weight = 0.75
    title_boost: Weight = 0.1
    transformations: Transformations = ()
    parent_weight: Annotated[float, Field(ge=0, le=4)] = 1
    """The power to which the parents' similarity is raised."""
    parent_transformations: Transformations | None = None
    """For the vectors that the parent baseline compares. By default, `transformations`."""

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        if not (self.find_any or self.find_all or self.find_phrase):
            raise ValueError("give one of find_any, find_all and find_phrase a weight above 0")
        for steps in (self.transformations, self.parent_transformations or ()):
            if sum(isinstance(step, Neighbour) for step in steps) > MAX_NEIGHBOURS:
                raise ValueError(f"use at most {MAX_NEIGHBOURS} neighbour steps")
            labels = set[str]()
            for step in steps:
                if isinstance(step.terms, AddedTerms) and step.terms.label not in labels:
                    raise ValueError(f"no earlier step has the label {step.terms.label!r}")
                if not isinstance(step, Prune):
                    if step.label in get_args(Interpretation):
                        raise ValueError(f"{step.label!r} names an interpretation; choose another label")
                    labels.add(step.label)
        return self
