from typing import Annotated

from fastapi import APIRouter, Path, Query

from app.access import Anyone
from app.fields import BookId, CollectionId, Language, SectionId
from app.health import router as health
from app.links.schemas import Source
from app.paging import DEFAULT_PAGE_SIZE, AfterRow, Page, PageSize, page_of
from app.profiles import pages
from app.profiles.finding import find_profile
from app.profiles.schemas import CollectionMap, MapSection, Preview, SectionProfile
from app.profiles.topics import find_map
from app.service import Transaction

api = APIRouter(prefix="/v1", tags=["Profiles"])


@api.get("/books/{book}/sections/{section}/profile")
async def get_section_profile(
    book: BookId,
    section: SectionId,
    lang: Annotated[Language, Query(description="The student's language.", examples=["de"])],
    library: Anyone,
    db: Transaction,
    preview: Preview = False,
) -> SectionProfile:
    """What a section, with all below it, is about: its keywords, its concepts, and a vocabulary list to study from."""
    entry = library.book(book)
    if entry.analysis_id is None:
        return SectionProfile(status="pending", language=lang, section=Source(book=entry.id, id=section, title=""))
    return await find_profile(db, library, await library.section(entry, section), lang, preview)


@api.get("/collections/{id}/map")
async def get_map(
    id: CollectionId,
    library: Anyone,
    db: Transaction,
    lang: Annotated[Language | None, Query(description="Of the labels.", examples=["de"])] = None,
    preview: Preview = False,
) -> CollectionMap:
    """The collection's sections, clustered by topic across languages."""
    atlas = await find_map(db, library if preview else library.as_student(), library.collection(id).id, lang)
    return CollectionMap(status=atlas.status, topics=[island.topic for island in atlas.islands])


@api.get("/collections/{id}/map/{topic}")
async def list_topic_sections(
    id: CollectionId,
    topic: Annotated[int, Path(ge=1, lt=2**31, description="The topic's id.", examples=[1])],
    library: Anyone,
    db: Transaction,
    lang: Annotated[Language | None, Query(description="Only those in this language.")] = None,
    limit: PageSize = DEFAULT_PAGE_SIZE,
    after: AfterRow = None,
    preview: Preview = False,
) -> Page[MapSection]:
    """The sections of one topic, the most typical first."""
    atlas = await find_map(db, library if preview else library.as_student(), library.collection(id).id, None)
    ranked = list(enumerate(atlas.island(topic).places, start=1))[after or 0 :]
    page = page_of((pair for pair in ranked if lang in (None, pair[1].book.language)), limit, lambda pair: pair[0])
    return Page(items=[MapSection.of(place) for _, place in page.items], next=page.next)


router = APIRouter()
for part in (api, health.admin, health.pages, pages.router):
    router.include_router(part)
