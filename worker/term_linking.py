"""Brings a collection's term links up to date, one pair of books at a time."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.db.editions import load_book
from app.db.packing import STRONG, unpack
from app.db.tables import AnalysisRow, BookRow, CollectionRow, EditionRow, HiddenRow, LinkRow, SectionRow
from app.db.terms import SurveyRow, TermLinksRow
from crossbook.encoder.loading import load_encoder
from crossbook.linking.default import storage
from crossbook.linking.default.vectors import Vectors
from crossbook.terms.candidates import Surveyed, gather_candidates
from crossbook.terms.esa import Alignment
from crossbook.terms.everyday import Examples
from crossbook.terms.links import TermLinks, merge, update
from crossbook.terms.ranker import shipped_ranker
from crossbook.terms.ranking import best_links
from crossbook.terms.survey import Survey, survey_book
from worker.context import Context
from worker.stages import DefaultVectors, hold, make_way

_VERSION = 2
"""Raise it with any change to the code that changes what is stored."""
_BOOKS_KEPT = 16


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
    """Each pair is stored at once, so a task that runs again goes on where it was."""

    def __init__(self, context: Context, source: DefaultVectors, books: list[_Book]) -> None:
        self._context, self._sessions, self._books = context, context.sessions, books
        self._source = source
        self._ranker = shipped_ranker(load_encoder(source.model) is not None)
        self._version = _digest((_VERSION, source.version, self._ranker.model_dump_json()))
        self._surveyed = lru_cache(_BOOKS_KEPT)(self._load)

    def run(self) -> None:
        with self._sessions.begin() as db:
            ours = SurveyRow.analysis_id.in_(book.id for book in self._books)
            db.execute(delete(SurveyRow).where(ours, SurveyRow.version != self._version))
        # A new edition goes in before the old one goes out, so that its anchors are never left without a target.
        self._add_targets()
        self._remove_targets()
        self._add_targets()

    def _stored_targets(self) -> dict[tuple[int, str], dict[str, str]]:
        rows = select(TermLinksRow.source, TermLinksRow.language, TermLinksRow.targets)
        with self._sessions.begin() as db:
            stored = db.execute(rows.where(TermLinksRow.source.in_(book.id for book in self._books)))
            return {(source, language): targets for source, language, targets in stored}

    def _add_targets(self) -> None:
        stored = self._stored_targets()

        def lacks(source: _Book, target: _Book) -> bool:
            return not target.draft and stored.get((source.id, target.language), {}).get(str(target.id)) != target.stamp

        for number, newer in enumerate(self._books):
            for older in self._books[:number]:
                if wanted := [pair for pair in ((newer, older), (older, newer)) if lacks(*pair)]:
                    self._link_pair(newer, older, wanted)
                    make_way(self._context)

    def _link_pair(self, a: _Book, b: _Book, wanted: list[tuple[_Book, _Book]]) -> None:
        surveyed = {book.id: self._surveyed(book.id) for book in (a, b)}
        with self._sessions.begin() as db:
            aligned = _confident_links(db, a.id, b.id), _confident_links(db, b.id, a.id)
        candidates = dict(zip((a.id, b.id), gather_candidates(surveyed[a.id], surveyed[b.id], *aligned), strict=True))
        for source, target in wanted:
            surveys, found = (surveyed[source.id].survey, surveyed[target.id].survey), candidates[source.id]
            links = best_links(*surveys, found, self._ranker.confidence(found), book=target.id, hidden=target.hidden)
            self._change(source.id, target.language, {target.id}, links, {str(target.id): target.stamp})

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

    def _load(self, analysis_id: int) -> Surveyed:
        with self._sessions.begin() as db:
            analysis, row = self._source.hold(db, analysis_id), db.get(SurveyRow, analysis_id)
            vectors = storage.unpack(Vectors, row.vectors) if row and row.vectors else self._source.of(db, analysis)
            if row:
                return Surveyed(vectors, storage.unpack(Survey, row.survey))
            book = load_book(db, analysis.edition_id)
        survey = survey_book(book, vectors, _examples(self._source.model))
        packed = {"survey": storage.pack(survey), "vectors": None if self._source.are_stored else vectors.to_bytes()}
        with self._sessions.begin() as db:
            hold(db, analysis_id)
            db.merge(SurveyRow(analysis_id=analysis_id, version=self._version, **packed))
        return Surveyed(vectors, survey)


@lru_cache(2)
def _examples(model: str) -> Examples:
    return Examples.encode(load_encoder(model))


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


def _confident_links(db: Session, source: int, target: int) -> Alignment:
    rows = select(LinkRow.position, LinkRow.packed).filter_by(source=source, target=target)
    firsts = [
        (position, next(unpack(packed))[1]) for position, packed in db.execute(rows.where(LinkRow.best >= STRONG))
    ]
    return np.array(firsts, np.int32).reshape(-1, 2)


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]
