"""The two costly steps: a book's vectors, and the links of a pair of books."""

from typing import Any

import orjson
from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from app.db.connection import binary_cursor
from app.db.editions import load_book
from app.db.jobs import fail_jobs, waits_for
from app.db.linkers import Recipe, load_linker, load_vectors, stored_vectors
from app.db.packing import TRANSLATION, pack
from app.db.queue import lock_collection
from app.db.tables import AnalysisRow, BookRow, EditionRow, JobKind, JobRow, PairRow
from crossbook.linking.types import Linker, Links
from crossbook.profiles.translations import Marks, mark_translations
from worker.context import BUILT, READ, Context
from worker.indexing import store_index
from worker.planning import plan, plan_collection

_COPY_LINKS = 'COPY links (source, "position", language, best, target, packed) FROM STDIN (FORMAT binary)'


def build(context: Context, analysis_id: int) -> None:
    with context.sessions.begin() as db:
        analysis = db.get(AnalysisRow, analysis_id)
        if analysis is None or analysis.built or (linker := _linker_of(db, analysis, context)) is None:
            return
        book = load_book(db, analysis.edition_id)
        previous = _previous_vectors(db, analysis.collection_id, book.id)
    vectors = linker.prepare(book, previous, context.progress(JobRow.edition_id == analysis.edition_id, READ, BUILT))
    store_index(context, analysis_id, book, vectors)
    built = {"built": True, "vectors": vectors.to_bytes(), "terms": orjson.dumps(vectors.terms)}
    with context.sessions.begin() as db:
        db.execute(lock_collection(analysis.collection_id))
        db.execute(update(AnalysisRow).filter_by(id=analysis_id, built=False).values(built))
        plan(db, analysis.collection_id, context.model)


def link(context: Context, newer: int, olders: list[int]) -> None:
    with context.sessions.begin() as db:
        analysis = db.get(AnalysisRow, newer)
        if analysis is None or (linker := _linker_of(db, analysis, context)) is None:
            return
    for older in olders:
        _link_pair(context, linker, older, newer)
    plan_collection(context, analysis.collection_id)


def _link_pair(context: Context, linker: Linker[Any], older: int, newer: int) -> None:
    still_wanted = (PairRow.older == older) & (PairRow.newer == newer) & ~PairRow.done
    with context.sessions.begin() as db:
        if db.scalar(select(PairRow.older).where(still_wanted).with_for_update(read=True)) is None:
            return
        vectors = load_vectors(db, linker, older), load_vectors(db, linker, newer)
        rows = db.execute(
            select(AnalysisRow.id, EditionRow.language).join(EditionRow).where(AnalysisRow.id.in_([older, newer]))
        )
        languages = dict(rows.all())
    forward, backward = linker.link(*vectors)
    there, back = mark_translations(*vectors, forward, backward)
    with context.sessions.begin() as db:
        # The row lock keeps a second worker, and the sweep, away until the links are in.
        if db.scalar(update(PairRow).where(still_wanted).values(done=True).returning(PairRow.older)) is not None:
            _store(db, [(older, newer, forward, there), (newer, older, backward, back)], languages)


def _store(db: Session, directions: list[tuple[int, int, Links, Marks]], languages: dict[int, str]) -> None:
    with binary_cursor(db) as cursor, cursor.copy(_COPY_LINKS) as copy:
        copy.set_types(["int4", "int4", "text", "int2", "int4", "bytea"])
        for source, target, links, marks in directions:
            for position, (best, packed) in enumerate(pack(links, TRANSLATION * marks)):
                copy.write_row((source, position, languages[target], best, target, packed))


def _linker_of(db: Session, analysis: AnalysisRow, context: Context) -> Linker[Any] | None:
    """None if the task was queued under another model or version of Crossbook; a new plan then replaces it."""
    linker = load_linker(db, Recipe.of(analysis), context.model)
    if linker.fingerprint == analysis.fingerprint:
        return linker
    plan(db, analysis.collection_id, context.model)
    return None


def _previous_vectors(db: Session, collection_id: str, book_id: str) -> bytes | None:
    latest = db.scalar(
        select(AnalysisRow.id)
        .join(EditionRow)
        .where(EditionRow.book_id == book_id, AnalysisRow.collection_id == collection_id, AnalysisRow.built)
        .order_by(AnalysisRow.id.desc())
        .limit(1)
        .with_for_update(of=AnalysisRow, read=True, key_share=True)
    )
    return None if latest is None else stored_vectors(db, latest)


def give_up_building(context: Context, error: str, analysis_id: int) -> None:
    _withdraw(context, error, [analysis_id])


def give_up_linking(context: Context, error: str, newer: int, olders: list[int]) -> None:
    _withdraw(context, error, [newer, *olders])


def _withdraw(context: Context, error: str, analysis_ids: list[int]) -> None:
    """Fails the jobs that asked for the first unpublished one of these analyses; the collection goes on without."""
    with context.sessions.begin() as db:
        collection_id = db.scalar(select(AnalysisRow.collection_id).filter_by(id=analysis_ids[0]))
        if collection_id is None:
            return
        db.execute(lock_collection(collection_id))
        published = select(BookRow.analysis_id).where(BookRow.analysis_id.is_not(None))
        unpublished = select(AnalysisRow).where(AnalysisRow.id.in_(analysis_ids), AnalysisRow.id.not_in(published))
        db.execute(
            delete(PairRow).where(~PairRow.done, PairRow.newer == analysis_ids[0], PairRow.older.in_(analysis_ids))
        )
        culprit = db.scalar(unpublished.order_by(AnalysisRow.id.desc()).limit(1))
        if culprit is None or culprit.retired_at:
            return
        waiting = waits_for(collection_id)
        failed = 0
        # Its own upload; failing that, a change of the whole collection; failing that, whatever is held up by it.
        for suspects in (JobRow.edition_id == culprit.edition_id, JobRow.kind != JobKind.BOOK, waiting):
            failed = failed or len(db.scalars(fail_jobs(waiting & suspects, error).returning(JobRow.id)).all())
        if not culprit.built:
            db.delete(culprit)
        # With no job to withdraw, a new plan would queue the same work again at once; the next job will.
        if failed:
            plan(db, collection_id, context.model)
