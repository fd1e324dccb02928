"""A section's stored profile in the student's language."""

from collections import defaultdict

import orjson
from pydantic import TypeAdapter
from rapidfuzz import fuzz, process
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from app.db.profiles import ConceptRow, DictionaryRow, ProfileRow
from app.library import Library, Place
from app.links.schemas import Source
from app.profiles.schemas import SectionConcept, SectionKeyword, SectionProfile, VocabularyEntry
from crossbook.glossaries.types import Concept
from crossbook.profiles.types import Keyword, Profile, Translation
from crossbook.profiles.voting import agreed_translation

_SHOWN = 15
_SAME_WORD = 80
_PROFILE = TypeAdapter(Profile)


async def find_profile(
    db: AsyncSession, library: Library, place: Place, language: str, preview: bool = False
) -> SectionProfile:
    book, card = place.book, place.card
    answer = SectionProfile(
        status="pending", language=language, section=Source(book=book.id, id=card.id, title=card.title)
    )
    stored = await db.scalar(select(ProfileRow.data).filter_by(analysis_id=book.analysis_id, position=card.position))
    if stored is None or book.language is None:
        return answer
    if not preview:
        library = library.as_student()
    below = place.outline.cards[card.position : card.end]
    shown = {other.position for other in below if card.hidden or library.shows(book, other)}
    profile = _PROFILE.validate_json(stored)
    keywords = [keyword for keyword in profile.keywords if shown.intersection(keyword.sections)]
    implied = profile.implied if len(shown) == len(below) else []
    named = [keyword.concept for keyword in keywords if keyword.concept is not None]
    concepts = await _concepts(db, library.catalog.collections[book.collection_id].glossary_id, named + implied)
    offers = await _offers(db, library, place, language, keywords)

    entries: dict[str, VocabularyEntry] = {}
    about: dict[str, SectionConcept] = {}
    for keyword in keywords:
        concept = None if keyword.concept is None else concepts.get(keyword.concept)
        learnt = agreed_translation(keyword.spelling, (offers or {}).get(keyword.term, []))
        name = concept and _name(concept, language, learnt)
        if concept:
            about.setdefault(
                concept.id, SectionConcept(id=concept.id, term=keyword.spelling, translation=name, implied=False)
            )
        if language != book.language and (translation := name or learnt):
            entry = VocabularyEntry(
                term=keyword.spelling,
                translation=translation,
                concept=concept.id if concept and name else None,
                definition=concept and concept.definitions.get(language),
            )
            entries.setdefault(translation.casefold(), entry)
    answer.keywords = [SectionKeyword(term=keyword.spelling, keyness=keyword.keyness) for keyword in keywords[:_SHOWN]]
    answer.vocabulary = list(entries.values())[:_SHOWN]
    answer.concepts = list(about.values())[:_SHOWN] + [
        SectionConcept(id=concept.id, term=term, translation=_name(concept, language), implied=True)
        for concept in map(concepts.get, implied)
        if concept and (term := _name(concept, book.language))
    ]
    if offers is not None and concepts.keys() >= {*named, *implied}:
        answer.status = "ready"
    return answer


def _name(concept: Concept, language: str, in_the_books: str | None = None) -> str | None:
    """The synonym that the books use, or else the preferred one."""
    names = concept.terms.get(language, [])
    used = process.extractOne(in_the_books, names, scorer=fuzz.ratio, processor=str.casefold, score_cutoff=_SAME_WORD)
    return used[0] if used else next(iter(names), None)


async def _concepts(db: AsyncSession, glossary_id: int | None, positions: list[int]) -> dict[int, Concept]:
    if not positions:
        return {}
    rows = select(ConceptRow.position, ConceptRow.content).filter_by(glossary_id=glossary_id)
    found = await db.execute(rows.where(ConceptRow.position.in_(positions)))
    return {position: Concept.model_validate_json(content) for position, content in found}


async def _offers(
    db: AsyncSession, library: Library, place: Place, language: str, keywords: list[Keyword]
) -> dict[int, list[Translation]] | None:
    """Each term's translations from the books and sections that the caller may see; None while they are pending."""
    offers: dict[int, list[Translation]] = defaultdict(list)
    shelf = library.catalog.shelf(place.book, language, drafts=library.previews(place.book.collection_id))
    if language == place.book.language or not shelf.published:
        return offers
    rows = select(DictionaryRow.target, DictionaryRow.data).filter_by(source=place.book.analysis_id, language=language)
    dictionaries = (await db.execute(rows.order_by(DictionaryRow.target))).all()
    for target, data in dictionaries:
        if book := shelf.published.get(target):
            cards = (await library.service.outlines.of(book)).cards
            dictionary = orjson.loads(data)
            for keyword in keywords:
                if entry := dictionary.get(str(keyword.term)):
                    offer = Translation(*entry)
                    if any(library.shows(book, cards[position]) for position in offer.sections):
                        offers[keyword.term].append(offer)
    return offers if any(target in shelf.published for target, _ in dictionaries) else None
