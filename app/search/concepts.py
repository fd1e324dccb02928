"""Browsing a collection's glossary."""

from collections.abc import Iterable

from starlette.exceptions import HTTPException

from app.library import Library
from app.paging import Page
from app.search.results import description_of, name_of, results_of
from app.search.schemas import ConceptDetails, ConceptName, ListedConcept
from app.search.searchers import pending_books, searchers_of
from crossbook.search.concepts import shared_concepts
from crossbook.translation.termbase import Termbase
from crossbook.translation.tokens import fold

_MOST_NEIGHBOURS = 500


def concept_number(termbase: Termbase, collection_id: str, concept_id: str) -> int:
    if concept_id not in termbase.numbers:
        raise HTTPException(404, f"The collection {collection_id} has no concept {concept_id[:200]}.")
    return termbase.numbers[concept_id]


async def list_concepts(
    library: Library, collection_id: str, text: str, language: str | None, used: bool, limit: int, start: int
) -> Page[ListedConcept]:
    """In the order of their labels. `start` counts the concepts of the pages before."""
    searchers = searchers_of(library.service)
    with searchers.pool.admission():
        searcher = (await searchers.of(library, library.collection(collection_id))).searcher
        termbase = searcher.termbase

        def page() -> Page[ListedConcept]:
            sections = searcher.sections_per_concept
            found = [concept for concept in termbase.containing(text) if sections[concept] or not used]
            found.sort(key=lambda concept: fold(termbase.label(concept, language)[0]))
            items = [
                ListedConcept(
                    sections=sections[concept], **dict(description_of(termbase, concept, collection_id, language))
                )
                for concept in found[start : start + limit]
            ]
            return Page(items=items, next=str(start + limit) if start + limit < len(found) else None)

        return await searchers.pool.run(page)


async def describe_concept(
    library: Library, collection_id: str, concept_id: str, language: str | None
) -> ConceptDetails:
    """Labels are in `language` where the glossary has it, and its books come first."""
    library, searchers = library.as_student(), searchers_of(library.service)
    collection = library.collection(collection_id)
    with searchers.pool.admission():
        loaded = await searchers.of(library, collection)
        termbase = loaded.searcher.termbase
        concept = concept_number(termbase, collection_id, concept_id)
        broader, narrower = termbase.broader(concept), termbase.narrower(concept)
        hits = await searchers.pool.run(lambda: loaded.searcher.explanations(concept))
        hits.sort(key=lambda hit: hit.shelf.language != language)
        places = [(hit.shelf, hit.section) for hit in hits]
        shared = await searchers.pool.run(lambda: shared_concepts(places, {concept, *broader, *narrower}))
        explanations = await results_of(library, hits)

    def names(concepts: Iterable[int]) -> list[ConceptName]:
        named = (name_of(termbase, one, collection_id, language) for one in concepts)
        return sorted(named, key=lambda name: fold(name.label))

    return ConceptDetails(
        definitions=termbase.concepts[concept].definitions,
        broader=names(broader[:_MOST_NEIGHBOURS]),
        narrower=names(narrower[:_MOST_NEIGHBOURS]),
        related=names(other for other, _ in shared),
        explanations=explanations,
        pending_books=pending_books(library, collection, loaded, []),
        model_differs=loaded.model_differs,
        **dict(description_of(termbase, concept, collection_id, language)),
    )
