"""Rows name sections by identity. This writes those names, and finds the sections again in today's editions."""

from dataclasses import dataclass

from fastapi import HTTPException

from app.corrections.schemas import LinkAddress, TrackedSection
from app.db.outlines import Card
from app.db.tables import HiddenRow, OnLink
from app.library import Library, Place


@dataclass(frozen=True, slots=True)
class LinkEnds:
    source: Place
    target: Place

    @property
    def key(self) -> dict[str, str]:
        """The columns that tell one link from another."""
        return {
            "collection_id": self.source.book.collection_id,
            "book_id": self.source.book.id,
            "identity": self.source.card.identity,
            "target_book_id": self.target.book.id,
            "target_identity": self.target.card.identity,
        }

    @property
    def names(self) -> dict[str, str]:
        """The columns that describe its ends once they have gone."""
        return {
            "section_id": self.source.card.id,
            "title": self.source.card.title,
            "target_section_id": self.target.card.id,
            "target_title": self.target.card.title,
        }


async def link_ends(library: Library, address: LinkAddress) -> LinkEnds:
    source, target = library.book(address.book), library.book(address.target)
    if source.collection_id != target.collection_id or source is target:
        raise HTTPException(
            422, f"{source.id} cannot link to {target.id}. Choose another book of {source.collection_id} as the target."
        )
    return LinkEnds(
        await library.section(source, address.section), await library.section(target, address.target_section)
    )


async def track_source(library: Library, row: OnLink | HiddenRow) -> TrackedSection:
    was = TrackedSection(book=row.book_id, id=row.section_id, title=row.title, gone=True)
    return await _track(library, row.collection_id, row.identity, was)


async def track_target(library: Library, row: OnLink) -> TrackedSection:
    was = TrackedSection(book=row.target_book_id, id=row.target_section_id, title=row.target_title, gone=True)
    return await _track(library, row.collection_id, row.target_identity, was)


async def place_of(library: Library, collection_id: str, book_id: str, identity: str) -> Place | None:
    book = library.catalog.books.get(book_id)
    # A deleted book's id may since have passed to another collection.
    if book is None or book.collection_id != collection_id:
        return None
    outline = await library.service.outlines.of(book)
    card = outline.by_identity.get(identity)
    return None if card is None else Place(book, outline, card)


async def cards_by_book(library: Library, collection_id: str, book_ids: set[str]) -> dict[str, dict[str, Card]]:
    """For tracking many rows at once: these books' sections by identity. A book that has gone has none."""
    books = [book for book in library.catalog.books_of(collection_id) if book.id in book_ids]
    found = {book.id: (await library.service.outlines.of(book)).by_identity for book in books}
    return {book_id: found.get(book_id, {}) for book_id in book_ids}


async def _track(library: Library, collection_id: str, identity: str, was: TrackedSection) -> TrackedSection:
    place = await place_of(library, collection_id, was.book, identity)
    return was if place is None else TrackedSection(book=was.book, id=place.card.id, title=place.card.title, gone=False)
