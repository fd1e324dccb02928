"""Brings a collection's term links up to date."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.db.editions import load_book
from app.db.tables import AnalysisRow, BookRow, CollectionRow, EditionRow, HiddenRow, SectionRow
from app.db.terms import SurveyRow, TermLinksRow
from crossbook.encoder.loading import load_encoder
from crossbook.linking.default import storage
from crossbook.linking.default.arrays import blocks
from crossbook.terms.arrays import stack
from crossbook.terms.entries import Entries, boil_down
from crossbook.terms.links import TermLinks, merge, update
from crossbook.terms.matching import best_links, match
from crossbook.terms.ranker import shipped_ranker
from crossbook.terms.survey import Survey
from worker.context import Context
from worker.stages import DefaultVectors, hold, make_way

_VERSION = 7
"""Raise it with any change to the code that changes what is stored."""
_BOOKS_AT_ONCE, _PAIRS_AT_ONCE = 16, 512


@dataclass(frozen=True)
class _Book:
    id: int
    """Of its analysis."""
    language: str
    draft: bool
    hidden: list[int]

    @cached_property
    def stamp(self) -> str:
        return _digest(self.hidden) if self.hidden else ""


def link_terms(context: Context, collection_id: str) -> None:
    with context.sessions.begin() as db:
        collection = db.get(CollectionRow, collection_id)
        if collection is None:
            return
        linker = _TermLinker(context, DefaultVectors(context, db, collection), _published_books(db, collection_id))
    linker.run()


class _TermLinker:
    """Each book's survey and each batch of pairs is stored at once, so a task that runs again goes on where it was."""

    def __init__(self, context: Context, source: DefaultVectors, books: list[_Book]) -> None:
        self._context, self._sessions, self._books = context, context.sessions, books
        self._source, self._encoder = source, load_encoder(source.model)
        self._ranker = shipped_ranker(self._encoder is not None)
        self._version = _digest((_VERSION, source.version, self._ranker.model_dump_json()))
        self._entries = lru_cache(2 * _BOOKS_AT_ONCE)(self._load)

    def run(self) -> None:
        with self._sessions.begin() as db:
            ours = SurveyRow.analysis_id.in_(book.id for book in self._books)
            db.execute(delete(SurveyRow).where(ours, SurveyRow.version != self._version))
            surveyed = set(db.scalars(select(SurveyRow.analysis_id).where(ours)))
        for book in self._books:
            if book.id not in surveyed:
                self._survey(book.id)
                make_way(self._context)
        # A new edition goes in before the old one goes out, so that its anchors are never left without a target.
        self._add_targets()
        self._remove_targets()
        self._add_targets()

    def _survey(self, analysis_id: int) -> None:
        with self._sessions.begin() as db:
            analysis = self._source.hold(db, analysis_id)
            vectors, book = self._source.of(db, analysis), load_book(db, analysis.edition_id)
        entries, anchors = map(storage.pack, boil_down(Survey(book, vectors, self._encoder), self._ranker))
        with self._sessions.begin() as db:
            hold(db, analysis_id)
            db.merge(SurveyRow(analysis_id=analysis_id, version=self._version, entries=entries, anchors=anchors))

    def _load(self, analysis_id: int) -> Entries:
        with self._sessions.begin() as db:
            hold(db, analysis_id)
            packed = db.scalars(select(SurveyRow.entries).filter_by(analysis_id=analysis_id)).one()
        return storage.unpack(Entries, packed)

    def _stored_targets(self) -> dict[tuple[int, str], dict[str, str]]:
        rows = select(TermLinksRow.source, TermLinksRow.language, TermLinksRow.targets)
        with self._sessions.begin() as db:
            stored = db.execute(rows.where(TermLinksRow.source.in_(book.id for book in self._books)))
            return {(source, language): targets for source, language, targets in stored}

    def _add_targets(self) -> None:
        stored = self._stored_targets()

        def lacks(source: _Book, target: _Book) -> bool:
            return not target.draft and stored.get((source.id, target.language), {}).get(str(target.id)) != target.stamp

        pairs = ((a, b) for a, b in _pairs(self._books) if lacks(a, b) or lacks(b, a))
        while batch := list(islice(pairs, _PAIRS_AT_ONCE)):
            found: defaultdict[tuple[int, str], list[tuple[_Book, TermLinks]]] = defaultdict(list)
            for a, b in batch:
                there, back = match(self._entries(a.id), self._entries(b.id))
                for source, target, matches in ((a, b, there), (b, a, back)):
                    if lacks(source, target):
                        entries = self._entries(target.id)
                        links = best_links(matches, entries, self._ranker, book=target.id, hidden=target.hidden)
                        found[source.id, target.language].append((target, links))
            for row, parts in found.items():
                stamps = {str(target.id): target.stamp for target, _ in parts}
                self._change(*row, set(map(int, stamps)), stack([links for _, links in parts]), stamps)
            make_way(self._context)

    def _remove_targets(self) -> None:
        visible = {book.id for book in self._books if not book.draft}
        for (source, language), targets in self._stored_targets().items():
            if gone := set(map(int, targets)) - visible:
                self._change(source, language, gone, TermLinks.empty(), {})

    def _change(self, source: int, language: str, gone: set[int], added: TermLinks, stamps: dict[str, str]) -> None:
        """Where that cannot be done exactly, the row starts afresh, and then lacks its other targets."""
        with self._sessions.begin() as db:
            hold(db, source)
            row = db.get(TermLinksRow, (source, language), with_for_update=True)
            links = update(storage.unpack(TermLinks, row.data), gone, added) if row else None
            kept = {id: stamp for id, stamp in row.targets.items() if int(id) not in gone} if row and links else {}
            row = row or TermLinksRow(source=source, language=language, version=self._version)
            row.targets, row.data = kept | stamps, storage.pack(links or merge([added]))
            db.add(row)


def _pairs(books: list[_Book]) -> Iterator[tuple[_Book, _Book]]:
    """A few books at a time with each older one, so that few entries are loaded and few rows written for many pairs."""
    for some in blocks(len(books), _BOOKS_AT_ONCE):
        for older in books[: some.stop]:
            yield from ((newer, older) for newer in books[some] if newer.id > older.id)


def _published_books(db: Session, collection_id: str) -> list[_Book]:
    """Oldest first."""
    books = (
        select(AnalysisRow.id)
        .join(BookRow)
        .join(EditionRow)
        .where(BookRow.collection_id == collection_id)
        .order_by(AnalysisRow.id)
    )
    spans = (
        books.add_columns(SectionRow.position, SectionRow.end)
        .join(HiddenRow, (HiddenRow.collection_id == collection_id) & (HiddenRow.book_id == BookRow.id))
        .join(SectionRow, (SectionRow.edition_id == EditionRow.id) & (SectionRow.identity == HiddenRow.identity))
    )
    hidden: defaultdict[int, set[int]] = defaultdict(set)
    for analysis_id, start, end in db.execute(spans):
        hidden[analysis_id].update(range(start, end))
    rows = db.execute(books.add_columns(EditionRow.language, BookRow.draft))
    return [_Book(id, language, draft, sorted(hidden[id])) for id, language, draft in rows]


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]
