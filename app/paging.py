"""Lists come in pages; `next` goes into the following request's `after`."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Query
from pydantic import BaseModel, Field

Item = TypeVar("Item")

PageSize = Annotated[int, Query(ge=1, le=500, description="The most items on this page.")]
After = Annotated[str | None, Query(max_length=255, description="The `next` of the previous page.")]
AfterRow = Annotated[int | None, Query(ge=1, lt=2**31, description="The `next` of the previous page.")]
DEFAULT_PAGE_SIZE = 100


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next: str | None = Field(description="Pass it as `after` to get the next page; null on the last.")


def page_of(items: Iterable[Item], limit: int, key: Callable[[Item], object]) -> Page[Any]:
    """The first `limit` items; one more is read to know whether a next page exists."""
    taken = list(islice(items, limit + 1))
    return Page(items=taken[:limit], next=str(key(taken[limit - 1])) if len(taken) > limit else None)
