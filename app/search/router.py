from typing import Annotated

from fastapi import APIRouter, Query

from app.access import Anyone
from app.fields import CollectionId
from app.paging import DEFAULT_PAGE_SIZE, AfterRow, Page, PageSize
from app.problems import problems
from app.search import concepts, finding, memories, pages
from app.search.schemas import ConceptDetails, ListedConcept, OptionalLanguage, SearchQuery, SearchResults

LabelLanguage = Annotated[OptionalLanguage, Query(description="For labels. Omitted or missing: English, else any.")]

_api = APIRouter(prefix="/v1", tags=["Search"], responses=problems(404, 429))


@_api.get("/search")
async def search(query: Annotated[SearchQuery, Query()], library: Anyone) -> SearchResults:
    """Find sections by a word, a question or a paragraph in any language, or by concepts.

    Drafts and hidden sections are never searched, whatever the key.
    """
    return await finding.search(library, query)


@_api.get("/collections/{id}/concepts")
async def list_concepts(
    id: CollectionId,
    library: Anyone,
    q: Annotated[str, Query(max_length=300, description="Only those with this in a term of any language.")] = "",
    lang: LabelLanguage = None,
    used: Annotated[bool, Query(description="Only those that a book names.")] = False,
    limit: PageSize = DEFAULT_PAGE_SIZE,
    after: AfterRow = None,
) -> Page[ListedConcept]:
    """The concepts of the glossary, by label."""
    return await concepts.list_concepts(library, id, q, lang, used, limit, after or 0)


@_api.get("/collections/{collection}/concept")
async def get_concept(
    collection: CollectionId,
    id: Annotated[str, Query(description="The concept's id, which may be an IRI.", examples=["confidence interval"])],
    library: Anyone,
    lang: LabelLanguage = None,
) -> ConceptDetails:
    """A concept's terms in each language, its neighbours, and where each book explains it."""
    return await concepts.describe_concept(library, collection, id, lang)


router = APIRouter()
for part in (_api, memories.router, pages.router):
    router.include_router(part)
