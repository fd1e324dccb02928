from collections import Counter
from typing import Annotated

from fastapi import Query, Response

from app.pages.rendering import render
from app.pages.routing import page_router
from app.pages.visitor import Visit, Visitor
from app.profiles.drawing import draw
from app.profiles.topics import Atlas, find_map
from app.reader.matches import languages_of
from app.service import Transaction

router = page_router("/map/{id}")

_SECTIONS_PER_LANGUAGE = 40


@router.get("")
async def show_map(id: str, visit: Visitor, db: Transaction) -> Response:
    atlas = await find_map(db, visit.library, id, visit.language or visit.interface)
    return _render(visit, "map", id, atlas, drawing=draw(atlas.islands) if atlas.islands else None)


@router.get("/{topic}")
async def show_topic(
    id: str, topic: int, visit: Visitor, db: Transaction, start: Annotated[int, Query(ge=0, lt=2**31)] = 0
) -> Response:
    atlas = await find_map(db, visit.library, id, visit.language or visit.interface)
    island = atlas.island(topic)
    end = start + _SECTIONS_PER_LANGUAGE
    columns = {
        code: [place for place in island.places if place.book.language == code][start:end]
        for code in sorted(island.topic.sections, key=lambda code: code != visit.language)
    }
    more = end if max(island.topic.sections.values()) > end else None
    return _render(visit, "topic", id, atlas, topic=island.topic, columns=columns, more=more)


def _render(visit: Visit, template: str, collection_id: str, atlas: Atlas, **context: object) -> Response:
    sizes = sum((Counter(island.topic.sections) for island in atlas.islands), Counter[str]())
    return render(
        visit,
        f"profiles/{template}.html",
        200,
        collection=visit.library.collection(collection_id),
        languages=languages_of(visit, collection_id),
        atlas=atlas,
        sizes=dict(sizes.most_common()),
        **context,
    )
