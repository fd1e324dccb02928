"""A `Book` into its rows and back."""

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from app.db.tables import EditionRow, ImageRow, SectionRow
from crossbook.books.excerpts import excerpt
from crossbook.books.types import Book, IndexEntry, Section


def store_edition(db: Session, edition: EditionRow, book: Book, identities: list[str]) -> None:
    """Fills in `edition` from the book, and adds it with its sections and images."""
    nodes = book.nodes()
    for name in ("title", "language", "authors", "license", "url", "page_labels"):
        setattr(edition, name, getattr(book, name))
    edition.index = [entry.model_dump() for entry in book.index]
    edition.section_count = len(nodes)
    db.add(edition)
    db.flush()
    sections = [
        {
            "edition_id": edition.id,
            "position": node.position,
            "parent": node.parent,
            "end": node.end,
            "identity": identity,
            "excerpt": excerpt(node.section.text),
            "first_page": node.section.pages and node.section.pages[0],
            "last_page": node.section.pages and node.section.pages[1],
            **node.section.model_dump(include={"id", "title", "text", "html", "url", "top"}),
        }
        for node, identity in zip(nodes, identities, strict=True)
    ]
    db.execute(insert(SectionRow).execution_options(render_nulls=True), sections)
    if book.images:
        images = [{"edition_id": edition.id, "name": name, **dict(image)} for name, image in book.images.items()]
        db.execute(insert(ImageRow), images)


def load_book(db: Session, edition_id: int) -> Book:
    """The tree with its plain text and index: what analysis needs."""
    edition = db.get_one(EditionRow, edition_id)
    rows = db.execute(
        select(SectionRow.parent, SectionRow.id, SectionRow.title, SectionRow.text)
        .where(SectionRow.edition_id == edition_id)
        .order_by(SectionRow.position)
    )
    index = [IndexEntry.model_validate(entry) for entry in edition.index]
    book = Book(id=edition.book_id, title=edition.title, language=edition.language, sections=[], index=index)
    sections: list[Section] = []
    for parent, section_id, title, text in rows:
        sections.append(Section(id=section_id, title=title, text=text))
        (book if parent is None else sections[parent]).sections.append(sections[-1])
    return book


def load_identities(db: Session, edition_id: int) -> list[str]:
    identities = select(SectionRow.identity).where(SectionRow.edition_id == edition_id)
    return list(db.scalars(identities.order_by(SectionRow.position)))
