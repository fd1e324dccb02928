"""The indexed read behind the main query."""

from functools import partial
from typing import NamedTuple

import orjson

from app.db.reader import Batcher, Reader

_BATCH = 12
"""Small, so that PostgreSQL reads the next batch while this process answers the last."""

_READ = """
SELECT asked.number, found.target, found.packed
FROM jsonb_array_elements(%s::jsonb) WITH ORDINALITY AS asked(lookup, number), LATERAL (
    SELECT target, packed FROM links
    WHERE source = (lookup->0)::int AND position = (lookup->1)::int AND language = lookup->>2
      AND best >= (lookup->3)::smallint AND lookup->4 @> to_jsonb(target)
    ORDER BY best DESC FETCH FIRST ((lookup->5)::int) ROWS WITH TIES
) AS found
"""


class Lookup(NamedTuple):
    source: int
    position: int
    language: str
    lowest_score: int
    targets: list[int]
    books: int
    """How many of the targets to read, best first."""


async def read_links(reader: Reader, lookups: list[Lookup]) -> list[list[tuple[int, bytes]]]:
    """For each lookup, the packed links into each target analysis."""
    found: list[list[tuple[int, bytes]]] = [[] for _ in lookups]
    for number, target, packed in await reader.rows(_READ, orjson.dumps(lookups, default=tuple).decode()):
        found[number - 1].append((target, packed))
    return found


class LinkStore:
    def __init__(self, reader: Reader) -> None:
        self.read = Batcher(partial(read_links, reader), most=_BATCH).ask
