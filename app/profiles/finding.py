"""A section's stored profile in the student's language."""

from dataclasses import dataclass
from itertools import starmap

import orjson
from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from app.db.profiles import ConceptRow, DictionaryRow, ProfileRow, WordingRow
from app.library import Library, Place
from app.links.schemas import Source
from app.profiles.schemas import SectionConcept, SectionKeyword, SectionProfile, VocabularyEntry
from crossbook.glossaries.types import Concept
from crossbook.profiles.types import VERSION, Implied, Keyword, Profile, Translation, Usage
from crossbook.profiles.voting import Offers, choose_translation

_SHOWN = 15
_PROFILE = TypeAdapter(Profile)


@dataclass(frozen=True)
class _Evidence:
    """Of the books in the student's language."""

    offers: dict[int, Offers]
    """By term."""
    usual: dict[int, str]
    """By concept, the name that they use."""


async def find_profile(
    db: AsyncSession, library: Library, place: Place, language: str, preview: bool = False
) -> SectionProfile:
    book, card = place.book, place.card
    answer = SectionProfile(
        status="pending", language=language, section=Source(book=book.id, id=card.id, title=card.title)
    )
    row = select(ProfileRow.data).filter_by(analysis_id=book.analysis_id, position=card.position)
    stored = await db.scalar(row.join(WordingRow).where(WordingRow.version.startswith(f"{VERSION} ")))
    if stored is None or book.language is None:
        return answer
    if not preview:
        library = library.as_student()
    below = place.outline.cards[card.position : card.end]
    shown = {other.position for other in below if card.hidden or library.shows(book, other)}
    profile = _PROFILE.validate_json(stored)
    keywords = [keyword for keyword in profile.keywords if shown.intersection(keyword.sections)]
    implied = profile.implied if len(shown) == len(below) else []
    wanted = [concept for keyword in keywords for concept in keyword.concepts] + [concept for concept, _ in implied]
    concepts = await _concepts(db, library.catalog.collections[book.collection_id].glossary_id, wanted)
    evidence = await _evidence(db, library, place, language, keywords, implied)

    entries: dict[str, VocabularyEntry] = {}
    about: dict[str, SectionConcept] = {}
    for keyword in keywords:
        offers = evidence.offers.get(keyword.term) if evidence else None
        choice = choose_translation(keyword, concepts, offers, book.language, language)
        name, senses = None, keyword.concepts
        if choice and choice.concept is not None:
            name, senses = choice.translation, [choice.concept]
        concept = concepts.get(senses[0]) if senses else None
        if concept:
            about.setdefault(
                concept.id, SectionConcept(id=concept.id, term=keyword.spelling, translation=name, implied=False)
            )
        if language != book.language and choice:
            entry = VocabularyEntry(
                term=keyword.spelling,
                translation=choice.translation,
                concept=concept.id if concept and name else None,
                definition=concept.definitions.get(language) if concept else None,
            )
            entries.setdefault(choice.translation.casefold(), entry)
    answer.keywords = [SectionKeyword(term=keyword.spelling, keyness=keyword.keyness) for keyword in keywords[:_SHOWN]]
    answer.vocabulary = list(entries.values())[:_SHOWN]
    answer.concepts = list(about.values())[:_SHOWN]
    for number, usual in implied:
        if (concept := concepts.get(number)) and (term := usual or _preferred(concept, book.language)):
            theirs = evidence.usual.get(number) if evidence else None
            name = term if language == book.language else theirs or _preferred(concept, language)
            answer.concepts.append(SectionConcept(id=concept.id, term=term, translation=name, implied=True))
    if evidence is not None and concepts.keys() >= set(wanted):
        answer.status = "ready"
    return answer


def _preferred(concept: Concept, language: str) -> str | None:
    return next(iter(concept.terms.get(language, [])), None)


async def _concepts(db: AsyncSession, glossary_id: int | None, positions: list[int]) -> dict[int, Concept]:
    if not positions:
        return {}
    rows = select(ConceptRow.position, ConceptRow.content).filter_by(glossary_id=glossary_id)
    found = await db.execute(rows.where(ConceptRow.position.in_(positions)))
    return {position: Concept.model_validate_json(content) for position, content in found}


async def _evidence(
    db: AsyncSession, library: Library, place: Place, language: str, keywords: list[Keyword], implied: list[Implied]
) -> _Evidence | None:
    """From the books and sections that the caller may see; None while it is pending."""
    shelf = library.catalog.shelf(place.book, language, drafts=library.previews(place.book.collection_id))
    if language == place.book.language or not shelf.published:
        return _Evidence({}, {})
    evidence = _Evidence({keyword.term: Offers() for keyword in keywords}, {})
    rows = select(DictionaryRow.target, DictionaryRow.data).filter_by(source=place.book.analysis_id, language=language)
    dictionaries = (await db.execute(rows.order_by(DictionaryRow.target))).all()
    for target, data in dictionaries:
        if book := shelf.published.get(target):
            cards = (await library.service.outlines.of(book)).cards
            learnt, listed, usual = orjson.loads(data)
            for term, offers in evidence.offers.items():
                offers.listed += starmap(Usage, listed.get(str(term), []))
                if entry := learnt.get(str(term)):
                    offer = Translation(*entry)
                    if any(library.shows(book, cards[position]) for position in offer.sections):
                        offers.learnt.append(offer)
            for concept, _ in implied:
                if name := usual.get(str(concept)):
                    evidence.usual.setdefault(concept, name)
    return evidence if any(target in shelf.published for target, _ in dictionaries) else None
