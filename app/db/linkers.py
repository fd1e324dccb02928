"""The linker behind stored analyses, and their vectors. Both are cached: the rows they come from never change."""

import json
from dataclasses import dataclass
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached
from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.connection import binary_cursor
from app.db.tables import AnalysisRow, CollectionRow, GlossaryRow
from crossbook.glossaries.types import Glossary
from crossbook.linking.methods import Method, make_linker
from crossbook.linking.types import Linker

_METHOD: TypeAdapter[Method] = TypeAdapter(Method)
_CACHED_VECTOR_BYTES = 40 << 20
"""As stored: about 25 books. In use they take five times as much."""


@dataclass(frozen=True)
class Recipe:
    """All that a collection chooses about its links."""

    method: dict[str, Any]
    glossary_id: int | None
    weights: str | None

    @classmethod
    def of(cls, row: CollectionRow | AnalysisRow) -> "Recipe":
        return cls(row.method, row.glossary_id, row.weights)

    def __hash__(self) -> int:
        return hash((json.dumps(self.method, sort_keys=True), self.glossary_id, self.weights))


@cached(LRUCache(8), key=lambda db, glossary_id: glossary_id, lock=Lock())
def load_glossary(db: Session, glossary_id: int) -> Glossary:
    return Glossary.model_validate_json(db.scalars(select(GlossaryRow.content).filter_by(id=glossary_id)).one())


@cached(LRUCache(8), key=lambda db, recipe, model: (recipe, model), lock=Lock())
def load_linker(db: Session, recipe: Recipe, model: str) -> Linker[Any]:
    glossary = None if recipe.glossary_id is None else load_glossary(db, recipe.glossary_id)
    return make_linker(_METHOD.validate_python(recipe.method), glossary, model, recipe.weights)


def load_vectors(db: Session, linker: Linker[Any], analysis_id: int) -> Any:
    """The `BookVectors` of a built analysis, which `linker` must have made."""
    return _vectors_and_size(db, linker, analysis_id)[0]


def stored_vectors(db: Session, analysis_id: int) -> bytes:
    with binary_cursor(db) as cursor:
        row = cursor.execute("SELECT vectors FROM analyses WHERE id = %s AND built", [analysis_id]).fetchone()
    if row is None:
        raise LookupError(f"Analysis {analysis_id} is gone.")
    return bytes(row[0])


@cached(
    LRUCache(_CACHED_VECTOR_BYTES, getsizeof=lambda entry: entry[1]),
    key=lambda db, linker, analysis_id: analysis_id,
    lock=Lock(),
)
def _vectors_and_size(db: Session, linker: Linker[Any], analysis_id: int) -> tuple[Any, int]:
    data = stored_vectors(db, analysis_id)
    return linker.load(data), len(data)
