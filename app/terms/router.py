from typing import Annotated

from fastapi import APIRouter, Query

from app.access import Anyone
from app.fields import BookId, SectionId
from app.links.schemas import Source
from app.terms.finding import find_terms
from app.terms.schemas import LinkedTerm, LinkedTerms, TermsQuery

router = APIRouter(prefix="/v1/books", tags=["Links"])


@router.get("/{book}/sections/{section}/terms")
async def get_section_terms(
    book: BookId, section: SectionId, query: Annotated[TermsQuery, Query()], library: Anyone
) -> LinkedTerms:
    """The subject terms in a section's own text, each with the place that explains it in the student's language."""
    source = library.book(book)
    if source.analysis_id is None:
        asked = Source(book=source.id, id=section, title="")
        return LinkedTerms(status="pending", language=query.lang, section=asked, terms=[])
    card = (await library.section(source, section)).card
    answer = await find_terms(library, source, [card], query.lang)
    return LinkedTerms(
        status=answer.status,
        language=query.lang,
        section=Source(book=source.id, id=card.id, title=card.title),
        terms=[LinkedTerm.of(term) for own in answer.sections.values() for term in own.terms[: query.limit]],
    )
