"""Profiles for the books that lack them, and then the collection's map and health."""

from collections import defaultdict
from functools import lru_cache
from itertools import combinations

import orjson
from psycopg.errors import ForeignKeyViolation
from sqlalchemy import delete, exists, func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.db.linkers import load_glossary
from app.db.packing import STRONG
from app.db.profiles import ConceptRow, DictionaryRow, OverlapRow, OverviewRow, ProfileRow, WordingRow
from app.db.tables import BookRow, CollectionRow, LinkRow
from crossbook.health.report import assess
from crossbook.linking.default import storage
from crossbook.linking.default.vectors import Vectors
from crossbook.profiles.associates import Associates
from crossbook.profiles.dictionary import choose_partners, induce_dictionary
from crossbook.profiles.profiling import profile_book
from crossbook.profiles.topics import draw_map
from crossbook.profiles.types import VERSION
from crossbook.profiles.wording import Wording
from worker.context import Context
from worker.stages import DefaultVectors, make_way

_RELEARN_AFTER = 0.25
"""The share of a language's books that may change before old profiles get new associates."""
_VECTORS_KEPT = 16


def profile_collection(context: Context, collection_id: str) -> None:
    with context.sessions.begin() as db:
        collection = db.get(CollectionRow, collection_id)
        if collection is None:
            return
        profiler = _Profiler(context, db, collection)
        stored = select(OverviewRow.version, OverviewRow.analyses).filter_by(collection_id=collection_id)
        if db.execute(stored).first() == (profiler.overview_version, profiler.ids):
            return
    try:
        profiler.run()
    except IntegrityError as error:
        if not isinstance(error.orig, ForeignKeyViolation):
            raise


class _Profiler:
    """Each step stores its result at once, and skips what is stored."""

    def __init__(self, context: Context, db: Session, collection: CollectionRow) -> None:
        self._context, self._sessions = context, context.sessions
        self._collection = collection
        published = select(BookRow.analysis_id, BookRow.draft).filter_by(collection_id=collection.id)
        self._is_draft = {analysis: draft for analysis, draft in db.execute(published) if analysis}
        self.ids = sorted(self._is_draft)
        self._glossary = load_glossary(db, collection.glossary_id) if collection.glossary_id else None
        self._source = DefaultVectors(context, db, collection)
        self._version = f"{VERSION} {self._source.version}"
        # The choice of books to learn translations from depends on which are drafts.
        drafts = [analysis for analysis in self.ids if self._is_draft[analysis]]
        self.overview_version = f"{self._version} {collection.glossary_id} {drafts}"
        self._vectors = lru_cache(_VECTORS_KEPT)(self._load_vectors)

    def run(self) -> None:
        self._store_concepts()
        books = self._wordings()
        shelves: defaultdict[str, dict[int, Wording]] = defaultdict(dict)
        for analysis, book in books.items():
            shelves[book.language][analysis] = book
        for analysis, book in books.items():
            self._store_dictionaries(analysis, book, [shelves[code] for code in shelves if code != book.language])
        self._vectors.cache_clear()
        for shelf in shelves.values():
            self._store_profiles(shelf)
        self._store_overview(books)

    def _load_vectors(self, analysis_id: int) -> Vectors:
        with self._sessions.begin() as db:
            return self._source.of(db, self._source.hold(db, analysis_id))

    def _store_concepts(self) -> None:
        glossary_id = self._collection.glossary_id
        with self._sessions.begin() as db:
            if self._glossary and not db.scalar(select(exists().where(ConceptRow.glossary_id == glossary_id))):
                rows = [
                    {"glossary_id": glossary_id, "position": position, "content": concept.model_dump_json()}
                    for position, concept in enumerate(self._glossary.concepts)
                ]
                db.execute(insert(ConceptRow).on_conflict_do_nothing(), rows)

    def _wordings(self) -> dict[int, Wording]:
        ours = WordingRow.analysis_id.in_(self.ids)
        with self._sessions.begin() as db:
            db.execute(delete(WordingRow).where(ours, WordingRow.version != self._version))
            stored = db.execute(
                select(WordingRow.analysis_id, WordingRow.data).where(ours).execution_options(yield_per=8)
            )
            books = {analysis: storage.unpack(Wording, data) for analysis, data in stored}
        for analysis in sorted(set(self.ids) - books.keys()):
            books[analysis] = Wording.of(self._vectors(analysis))
            row = {"analysis_id": analysis, "version": self._version, "data": storage.pack(books[analysis])}
            with self._sessions.begin() as db:
                db.execute(insert(WordingRow).values(**row, learnt_from=[]).on_conflict_do_nothing())
            make_way(self._context)
        return dict(sorted(books.items()))

    def _store_dictionaries(self, source: int, book: Wording, shelves: list[dict[int, Wording]]) -> None:
        """With a few books of each other language. Students see nothing of a draft, so those come last."""
        partners = {
            target: shelf[target].language
            for shelf in shelves
            for target in choose_partners(book, shelf, last=self._is_draft.__getitem__)
        }
        with self._sessions.begin() as db:
            stored = set(db.scalars(select(DictionaryRow.target).filter_by(source=source)))
        if stored == partners.keys():
            return
        rows = [
            {
                "source": source,
                "target": target,
                "language": partners[target],
                "data": _json(induce_dictionary(self._vectors(source), self._vectors(target), self._glossary)),
            }
            for target in sorted(partners.keys() - stored)
        ]
        with self._sessions.begin() as db:
            db.execute(delete(DictionaryRow).filter_by(source=source).where(DictionaryRow.target.not_in(partners)))
            if rows:
                db.execute(insert(DictionaryRow).on_conflict_do_nothing(), rows)
        make_way(self._context)

    def _store_profiles(self, shelf: dict[int, Wording]) -> None:
        with self._sessions.begin() as db:
            learnt = select(WordingRow.analysis_id, WordingRow.learnt_from).where(WordingRow.analysis_id.in_(shelf))
            stale = [
                analysis
                for analysis, learnt_from in db.execute(learnt)
                if not learnt_from
                or (self._glossary and len(shelf.keys() ^ set(learnt_from)) > _RELEARN_AFTER * len(shelf))
            ]
        associates = Associates.learn(list(shelf.values())) if stale and self._glossary else None
        for analysis in stale:
            rows = [
                {"analysis_id": analysis, "position": position, "data": _json(profile)}
                for position, profile in enumerate(profile_book(shelf[analysis], self._glossary, associates))
            ]
            with self._sessions.begin() as db:
                db.execute(update(WordingRow).filter_by(analysis_id=analysis).values(learnt_from=list(shelf)))
                db.execute(delete(ProfileRow).filter_by(analysis_id=analysis))
                db.execute(insert(ProfileRow), rows)
            make_way(self._context)

    def _store_overview(self, books: dict[int, Wording]) -> None:
        place = {analysis: number for number, analysis in enumerate(books)}
        linked = {(place[source], place[target]): count for (source, target), count in self._overlaps().items()}
        languages = frozenset(self._glossary.concepts_per_language()) if self._glossary else None
        health = dict(zip(books, assess(list(books.values()), linked, languages), strict=True))
        row = insert(OverviewRow).values(
            collection_id=self._collection.id,
            version=self.overview_version,
            analyses=self.ids,
            topics=_json(draw_map(books)),
            health=_json(health),
        )
        with self._sessions.begin() as db:
            db.execute(row.on_conflict_do_update(index_elements=["collection_id"], set_=row.excluded))

    def _overlaps(self) -> dict[tuple[int, int], int]:
        """The links of a pair are counted once, since a large collection has millions."""
        ours = OverlapRow.source.in_(self.ids) & OverlapRow.target.in_(self.ids)
        with self._sessions.begin() as db:
            stored = db.execute(select(OverlapRow.source, OverlapRow.target, OverlapRow.linked).where(ours))
            linked = {(source, target): count for source, target, count in stored}
        lacking = defaultdict(list)
        for older, newer in combinations(self.ids, 2):
            if (older, newer) not in linked:
                lacking[newer].append(older)
        for newer, olders in lacking.items():
            counted = {pair: 0 for older in olders for pair in ((older, newer), (newer, older))}
            counts = select(LinkRow.source, LinkRow.target, func.count()).where(LinkRow.best >= STRONG)
            with self._sessions.begin() as db:
                for one, other in ((LinkRow.source, LinkRow.target), (LinkRow.target, LinkRow.source)):
                    found = counts.where(one == newer, other.in_(olders)).group_by(LinkRow.source, LinkRow.target)
                    counted |= {(source, target): count for source, target, count in db.execute(found)}
                rows = [{"source": a, "target": b, "linked": count} for (a, b), count in counted.items()]
                db.execute(insert(OverlapRow).on_conflict_do_nothing(), rows)
            linked |= counted
        return linked


def _json(value: object) -> bytes:
    return orjson.dumps(value, default=tuple, option=orjson.OPT_NON_STR_KEYS)
