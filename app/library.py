"""The library as one caller may see it. Every feature finds collections, books and sections through it."""

from dataclasses import dataclass

from starlette.exceptions import HTTPException

from app.db.catalog import BookEntry, Catalog, CollectionEntry
from app.db.outlines import Card, Outline
from app.db.tables import Role
from app.service import Service

_NEEDS_KEY = "If it is private, send a key that may read it."


@dataclass(frozen=True, slots=True)
class Caller:
    role: Role | None = None
    """None without a key."""
    collections: frozenset[str] = frozenset()

    def reads(self, collection: CollectionEntry) -> bool:
        return collection.public or self.role is Role.ADMIN or collection.id in self.collections

    def manages(self, collection_id: str) -> bool:
        return self.role is Role.ADMIN or (self.role is Role.TEACHER and collection_id in self.collections)


@dataclass(frozen=True, slots=True)
class Place:
    """A section in its book."""

    book: BookEntry
    outline: Outline
    card: Card


@dataclass(frozen=True, slots=True)
class Library:
    """What the caller may not see is a 404, exactly like what does not exist."""

    service: Service
    catalog: Catalog
    caller: Caller
    preview: bool = True
    """Whether those who manage a collection see its drafts and hidden sections."""

    def as_student(self) -> "Library":
        """A platform may query with a teacher's key, so links and search results come from this view by default."""
        return Library(self.service, self.catalog, self.caller, preview=False)

    def previews(self, collection_id: str) -> bool:
        return self.preview and self.caller.manages(collection_id)

    def collections(self) -> list[CollectionEntry]:
        return [collection for collection in self.catalog.collections.values() if self.caller.reads(collection)]

    def collection(self, collection_id: str) -> CollectionEntry:
        collection = self.catalog.collections.get(collection_id)
        if collection is None or not self.caller.reads(collection):
            raise HTTPException(404, f"There is no collection {collection_id[:130]}. {_NEEDS_KEY}")
        return collection

    def managed_collection(self, collection_id: str) -> CollectionEntry:
        if not self.caller.manages(collection_id):
            raise HTTPException(403, f"This key may not manage the collection {collection_id[:130]}.")
        if collection_id not in self.catalog.collections:
            raise missing_collection(collection_id)
        return self.catalog.collections[collection_id]

    def sees(self, book: BookEntry) -> bool:
        readable = self.caller.reads(self.catalog.collections[book.collection_id])
        return readable and (not book.draft or self.previews(book.collection_id))

    def books(self, collection_id: str | None = None) -> list[BookEntry]:
        books = (
            self.catalog.books_of(self.collection(collection_id).id) if collection_id else self.catalog.books.values()
        )
        return [book for book in books if self.sees(book)]

    def book(self, book_id: str) -> BookEntry:
        book = self.catalog.books.get(book_id)
        if book is None or not self.sees(book):
            raise HTTPException(404, f"There is no book {book_id[:130]}. {_NEEDS_KEY}")
        return book

    def managed_book(self, book_id: str) -> BookEntry:
        book = self.book(book_id)
        self.managed_collection(book.collection_id)
        return book

    def shows(self, book: BookEntry, card: Card) -> bool:
        return not card.hidden or self.previews(book.collection_id)

    async def contents(self, book: BookEntry) -> list[Place]:
        outline = await self.service.outlines.of(book)
        return [Place(book, outline, card) for card in outline.cards if self.shows(book, card)]

    async def section_count(self, book: BookEntry) -> int:
        return len(await self.contents(book)) if book.hidden else book.section_count

    async def section(self, book: BookEntry, section_id: str) -> Place:
        outline = await self.service.outlines.of(book)
        card = outline.by_id.get(section_id)
        if card is None or not self.shows(book, card):
            raise HTTPException(404, f"The book {book.id} has no section {section_id[:260]}.")
        return Place(book, outline, card)


def missing_collection(collection_id: str) -> HTTPException:
    return HTTPException(
        404, f"There is no collection {collection_id[:130]}. Create it with PUT /v1/admin/collections/{{id}}."
    )
