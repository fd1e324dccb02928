"""Merge a section's stored links with its teachers' corrections."""

from dataclasses import dataclass
from operator import itemgetter

from app.db.catalog import BookEntry, Shelf, shelf_of
from app.db.links import Lookup
from app.db.outlines import Card, Outline
from app.db.packing import CONFIDENCE_STEPS, NO_TERM, STRONG, TERM_PLACES, TRANSLATION, unpack
from app.db.tables import CorrectionKind
from app.library import Library, Place
from app.links.schemas import LinksQuery, SharedTerm, Status


@dataclass(slots=True)
class Found:
    book: BookEntry
    card: Card
    confidence: float
    weak: bool
    shared_terms: list[SharedTerm]
    translation: bool = False
    correction: CorrectionKind | None = None


@dataclass(slots=True)
class Answer:
    status: Status
    links: list[Found]


async def find_links(library: Library, source: Place, query: LinksQuery) -> Answer:
    if not query.preview:
        library = library.as_student()
    shelf = _shelf(library, source.book, query)
    if not shelf.published:
        return Answer("pending" if shelf.awaits_books else "no_books", [])
    verdicts = await _verdicts(library, source, shelf)
    links = [link for link in verdicts.values() if link.correction is not CorrectionKind.REJECT]
    links.sort(key=lambda link: link.correction is not CorrectionKind.PIN)

    assert source.book.analysis_id
    # The best n links lie in the best n books, and in one more for each book whose best link may be taken out.
    books = query.limit + shelf.with_hidden_sections + len(verdicts)
    lowest_score = 0 if query.all or links else STRONG
    lookup = Lookup(source.book.analysis_id, source.card.position, query.lang, lowest_score, [*shelf.published], books)
    stored = [(shelf.published[target], packed) for target, packed in await library.service.links.read(lookup)]
    stored.sort(key=lambda row: row[0].id)  # Settles equal scores the same way on every installation.
    ranked = [(record[0], book, record) for book, packed in stored for record in unpack(packed, lowest_score)]
    ranked.sort(key=itemgetter(0), reverse=True)

    for score, book, record in ranked:
        if len(links) >= query.limit and not verdicts:
            break
        outline = await library.service.outlines.of(book)
        card = outline.cards[record[1]]
        if verdicts and (judged := verdicts.get((book.id, card.position))):
            judged.shared_terms = _terms(library, source, outline, record)
        elif (
            len(links) < query.limit
            and library.shows(book, card)
            and (query.all or (score >= STRONG and not _overlaps(links, book, card)))
        ):
            terms = _terms(library, source, outline, record)
            confidence = round(score % STRONG * 1000 / CONFIDENCE_STEPS) / 1000
            links.append(Found(book, card, confidence, score < STRONG, terms, bool(record[2] & TRANSLATION)))
    if links and not links[0].weak:
        return Answer("linked", links[: query.limit])
    return Answer("pending" if shelf.awaits_books else "no_match", links)


def _shelf(library: Library, source: BookEntry, query: LinksQuery) -> Shelf:
    if query.book is None:
        return library.catalog.shelf(source, query.lang, drafts=library.previews(source.collection_id))
    target = library.book(query.book)
    linkable = target.collection_id == source.collection_id and target.id != source.id
    return shelf_of([target] if linkable else [], query.lang)


async def _verdicts(library: Library, source: Place, shelf: Shelf) -> dict[tuple[str, int], Found]:
    """The corrections that apply, by target book and position, newest first."""
    verdicts = {}
    for correction in reversed(library.catalog.corrections_of(source.book, source.card.identity)):
        book = library.catalog.books.get(correction.target_book_id)
        if book is not None and book.analysis_id in shelf.published:
            card = (await library.service.outlines.of(book)).by_identity.get(correction.target_identity)
            if card is not None and library.shows(book, card):
                verdicts[book.id, card.position] = Found(book, card, 1.0, False, [], correction=correction.kind)
    return verdicts


def _overlaps(better: list[Found], book: BookEntry, card: Card) -> bool:
    for link in better:  # noqa: SIM110 - a generator takes three times as long
        if link.book is book and link.card.overlaps(card):
            return True
    return False


def _terms(library: Library, source: Place, target: Outline, record: tuple[int, ...]) -> list[SharedTerm]:
    # They are drawn from all that lies below either section.
    may_leak = source.card.holds_hidden or target.cards[record[1]].holds_hidden
    if may_leak and not library.previews(source.book.collection_id):
        return []
    ours, theirs = source.outline.terms, target.terms
    return [
        {"source": ours[record[at]], "target": theirs[record[at + 1]]} for at in TERM_PLACES if record[at] != NO_TERM
    ]
