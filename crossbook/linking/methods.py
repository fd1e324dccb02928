"""The choice of a linking method. Light to import: the service validates methods without loading any."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from crossbook.glossaries.types import Glossary
from crossbook.linking.thesis.config import ThesisMethod

if TYPE_CHECKING:
    from crossbook.linking.types import Linker


class DefaultMethod(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: Literal["default"] = "default"


def _named(value: object) -> object:
    if isinstance(value, str):
        return {"name": value}
    # Only the thesis method has settings.
    if isinstance(value, dict) and "name" not in value:
        return {"name": "thesis" if value else "default", **value}
    return value


MethodName = Literal["default", "thesis"]
MethodConfig = Annotated[DefaultMethod | ThesisMethod, Field(discriminator="name")]
Method = Annotated[MethodConfig, BeforeValidator(_named, json_schema_input_type=MethodName | MethodConfig)]
"""A method's config; its bare name stands for its defaults."""


def make_linker(method: Method, glossary: Glossary | None, model: str, weights: str | None = None) -> "Linker[Any]":
    """`model` is a hub name, a folder or `none`. `weights` are refitted ones for the default method."""
    if isinstance(method, ThesisMethod):
        from crossbook.linking.thesis.linker import ThesisLinker

        return ThesisLinker(method, glossary)

    from crossbook.encoder.loading import load_encoder
    from crossbook.linking.default.linker import DefaultLinker

    return DefaultLinker(glossary, load_encoder(model), weights)
