"""The links from one book into one other."""

from app.db.catalog import BookEntry
from app.links.schemas import LinksQuery


def into_book(target: BookEntry, *, all: bool = False, preview: bool = False) -> LinksQuery:
    """Asks for every link into a published book, added ones included."""
    assert target.language
    return LinksQuery(lang=target.language, book=target.id, limit=100, all=all, preview=preview)
