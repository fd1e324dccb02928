"""The stored map of a collection, as one caller may see it."""

import asyncio
from collections import Counter
from dataclasses import dataclass

from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession
from starlette.exceptions import HTTPException

from app.db.catalog import BookEntry
from app.db.outlines import Outline
from app.db.profiles import OverviewRow
from app.library import Library, Place
from app.profiles.schemas import MapTopic, Readiness
from crossbook.profiles.types import Spot, Topic

_LABELS = 3
_LABELLING_SHARE = 0.12
_TOPICS = TypeAdapter(list[Topic])


@dataclass(frozen=True, slots=True)
class Island:
    topic: MapTopic
    places: list[Place]
    """The most typical first."""


@dataclass(frozen=True, slots=True)
class Atlas:
    status: Readiness
    islands: list[Island]

    def island(self, topic: int) -> Island:
        for island in self.islands:
            if island.topic.id == topic:
                return island
        raise HTTPException(404, f"The map has no topic {topic}. It is drawn anew whenever a book changes.")


def readiness(library: Library, collection_id: str, covered: list[int]) -> Readiness:
    """Of an overview that was made from these analyses."""
    published = {book.analysis_id for book in library.books(collection_id) if book.analysis_id}
    everything = {book.analysis_id for book in library.catalog.books_of(collection_id)}
    return "ready" if published <= set(covered) <= everything else "pending"


async def find_map(db: AsyncSession, library: Library, collection_id: str, language: str | None) -> Atlas:
    books = {book.analysis_id: book for book in library.books(collection_id) if book.analysis_id}
    stored = select(OverviewRow.analyses, OverviewRow.topics).filter_by(collection_id=collection_id)
    covered, topics = (await db.execute(stored)).first() or ([], b"[]")
    shelf = {analysis: (book, await library.service.outlines.of(book)) for analysis, book in books.items()}
    islands = await asyncio.to_thread(_islands, library, shelf, topics, language)
    return Atlas(readiness(library, collection_id, covered), islands)


def _islands(
    library: Library, shelf: dict[int, tuple[BookEntry, Outline]], topics: bytes, language: str | None
) -> list[Island]:
    def shown(spots: list[Spot]) -> list[Place]:
        found = ((*shelf[analysis], position) for analysis, position in spots if analysis in shelf)
        places = (Place(book, outline, outline.cards[position]) for book, outline, position in found)
        return [place for place in places if library.shows(place.book, place.card)]

    islands = []
    for number, topic in enumerate(_TOPICS.validate_json(topics), start=1):
        if places := shown(topic.spots):
            sizes = Counter(place.book.language or "" for place in places)
            # A stray section or two would name the topic after themselves.
            asked = [language] if language and sizes[language] >= _LABELLING_SHARE * max(sizes.values()) else []
            labels = {
                code: [label.spelling for label in topic.labels.get(code, []) if shown(label.spots)][:_LABELS]
                for code in (*asked, *dict(sizes.most_common()))
            }
            chosen = next((code for code in labels if labels[code]), None)
            view = MapTopic(
                id=number,
                column=topic.column,
                row=topic.row,
                labels=labels[chosen] if chosen else [],
                label_language=chosen,
                sections=dict(sorted(sizes.items())),
            )
            islands.append(Island(view, places))
    return islands
