"""Compare what a collection should be with what is stored: queue what is missing and publish what is complete.

Every task ends by planning again under the collection's lock. A plan keeps no memory, so it does not matter in
which order tasks finish, how often they run or where a worker died.
"""

from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import Integer, cast, delete, exists, func, insert, select, tuple_, update
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Session

from app.db.jobs import IS_OPEN, complete_jobs, fail_jobs, waits_for
from app.db.linkers import load_linker
from app.db.queue import Task, enqueue, enqueue_stage, lock_collection
from app.db.tables import AnalysisRow, BookRow, CollectionRow, JobKind, JobRow, JobStatus, PairRow
from crossbook.errors import CrossbookError
from worker.context import BUILT, READ, Context
from worker.wishes import RECIPE_JOBS, Wish, load_wish

Pair = tuple[int, int]
"""Two analysis ids, the lower first."""

AFTER_PUBLISHING = (Task.INDEX, Task.PROFILE, Task.LINK_TERMS)
"""Stages that look at a whole collection. They are queued whenever it has no open job left."""

_PAIRS_PER_TASK = 10


def plan_collection(context: Context, collection_id: str) -> None:
    with context.sessions.begin() as db:
        plan(db, collection_id, context.model)


def give_up_planning(context: Context, error: str, collection_id: str) -> None:
    with context.sessions.begin() as db:
        db.execute(lock_collection(collection_id))
        db.execute(fail_jobs(waits_for(collection_id), error))


def plan(db: Session, collection_id: str, model: str) -> None:
    db.execute(lock_collection(collection_id))
    db.flush()
    db.expire_all()
    collection = db.get(CollectionRow, collection_id)
    if collection is None:
        _retire(db, collection_id, keep=set())
        return
    wish = load_wish(db, collection)
    try:
        fingerprint = load_linker(db, wish.recipe, model).fingerprint if wish.editions else ""
    except CrossbookError as error:
        culprits = [job for job in wish.jobs if job.kind in RECIPE_JOBS][-1:] or wish.jobs
        db.execute(fail_jobs(JobRow.id.in_([job.id for job in culprits]), str(error)))
        _forget_failed_books(db, collection_id)
        if culprits:
            plan(db, collection_id, model)
        return
    wanted = _ensure_analyses(db, wish, fingerprint)
    missing = _ensure_pairs(db, wish, wanted)
    if _publish(wish, wanted, missing):
        _complete(db, wish, wanted)
    _report_progress(wish, wanted, missing)
    published = {book.analysis_id for book in wish.books.values() if book.analysis_id}
    _retire(db, collection_id, keep=published | {analysis.id for analysis in wanted.values()})
    _forget_failed_books(db, collection_id)
    busy = waits_for(collection_id) | (IS_OPEN & (JobRow.collections == [collection_id]))
    if not db.scalar(select(exists().where(busy))) and _all_published(wish, wanted):
        for task in AFTER_PUBLISHING:
            db.execute(enqueue_stage(task, collection_id))


def _ensure_analyses(db: Session, wish: Wish, fingerprint: str) -> dict[str, AnalysisRow]:
    """The analysis that each book should have."""
    stored = select(AnalysisRow).filter_by(collection_id=wish.collection.id, fingerprint=fingerprint)
    by_edition = {analysis.edition_id: analysis for analysis in db.scalars(stored)}
    for edition_id in wish.editions.values():
        if edition_id not in by_edition:
            analysis = by_edition[edition_id] = AnalysisRow(
                collection_id=wish.collection.id, edition_id=edition_id, fingerprint=fingerprint, **vars(wish.recipe)
            )
            db.add(analysis)
            db.flush()
            db.execute(enqueue(Task.BUILD, analysis_id=analysis.id))
        by_edition[edition_id].retired_at = None
    return {book_id: by_edition[edition_id] for book_id, edition_id in wish.editions.items()}


def _ensure_pairs(db: Session, wish: Wish, wanted: dict[str, AnalysisRow]) -> set[Pair]:
    """Queues the pairs that can be linked now, and returns all whose links are not yet stored."""
    ids = {analysis.id for analysis in wanted.values()}
    built = {analysis.id for analysis in wanted.values() if analysis.built}
    unpublished = ids - {book.analysis_id for book in wish.books.values()}
    needed = {_pair(one, other) for one in unpublished for other in ids if one != other}
    rows = db.execute(
        select(PairRow.older, PairRow.newer, PairRow.done).where(
            PairRow.older.in_(unpublished) | PairRow.newer.in_(unpublished)
        )
    )
    done = {(older, newer): is_done for older, newer, is_done in rows}
    if unwanted := [pair for pair, is_done in done.items() if not is_done and pair not in needed]:
        olders, newers = (cast(list(side), ARRAY(Integer)) for side in zip(*unwanted, strict=True))
        listed = select(func.unnest(olders), func.unnest(newers))
        db.execute(delete(PairRow).where(~PairRow.done, tuple_(PairRow.older, PairRow.newer).in_(listed)))
    _queue_pairs(db, sorted(pair for pair in needed - done.keys() if built.issuperset(pair)), len(needed))
    return {pair for pair in needed if not done.get(pair)}


def _queue_pairs(db: Session, pairs: list[Pair], backlog: int) -> None:
    if not pairs:
        return
    db.execute(insert(PairRow), [{"older": older, "newer": newer} for older, newer in pairs])
    partners = defaultdict(list)
    for older, newer in pairs:
        partners[newer].append(older)
    # Short lists are split finely, so that every core gets a share. A small backlog overtakes a large one.
    step = max(1, min(_PAIRS_PER_TASK, len(pairs) // 8))
    for newer, olders in partners.items():
        for start in range(0, len(olders), step):
            task = enqueue(Task.LINK, priority=-backlog.bit_length(), newer=newer, olders=olders[start : start + step])
            db.execute(task)


def _publish(wish: Wish, wanted: dict[str, AnalysisRow], missing: set[Pair]) -> bool:
    """Published books move to their new analyses all at once or not at all; then new books join them one by one."""
    members = [book_id for book_id in wanted if wish.books[book_id].analysis_id]
    member_ids = {wanted[book_id].id for book_id in members}
    if not all(wanted[book_id].built for book_id in members) or any(map(member_ids.issuperset, missing)):
        return False
    for book_id, analysis in wanted.items():
        if analysis.built and missing.isdisjoint(_pair(analysis.id, other) for other in member_ids):
            wish.books[book_id].analysis_id = analysis.id
            member_ids.add(analysis.id)
    for name, value in vars(wish.recipe).items():
        setattr(wish.collection, name, value)
    return True


def _complete(db: Session, wish: Wish, wanted: dict[str, AnalysisRow]) -> None:
    def is_served(job: JobRow) -> bool:
        if job.book_id:
            return wish.books[job.book_id].analysis_id == wanted[job.book_id].id
        return job.kind != JobKind.RECOMPUTE or _all_published(wish, wanted)

    served = []
    for job in filter(is_served, wish.jobs):
        served.append(job.id)
        if job.book_id and job.draft is not None:
            wish.books[job.book_id].draft = job.draft
    if served:
        rest = func.array_remove(JobRow.waiting_for, wish.collection.id)
        db.execute(update(JobRow).where(JobRow.id.in_(served)).values(waiting_for=rest))
        db.execute(complete_jobs(JobRow.id.in_(served) & (func.cardinality(JobRow.waiting_for) == 0)))


def _all_published(wish: Wish, wanted: dict[str, AnalysisRow]) -> bool:
    return all(wish.books[book_id].analysis_id == analysis.id for book_id, analysis in wanted.items())


def _report_progress(wish: Wish, wanted: dict[str, AnalysisRow], missing: set[Pair]) -> None:
    for job in wish.jobs:
        if job.finished_at or not wanted:
            continue
        if job.book_id:
            analysis = wanted[job.book_id]
            built = float(analysis.built)
            linked = 1 - sum(analysis.id in pair for pair in missing) / max(len(wanted) - 1, 1)
        else:
            built = sum(analysis.built for analysis in wanted.values()) / len(wanted)
            linked = 1 - len(missing) / max(len(wanted) * (len(wanted) - 1) / 2, 1)
        job.status = JobStatus.RUNNING
        job.progress = max(job.progress, READ + (BUILT - READ) * built + (0.99 - BUILT) * linked * built)


def _retire(db: Session, collection_id: str, keep: Iterable[int]) -> None:
    unwanted = (AnalysisRow.collection_id == collection_id) & AnalysisRow.id.not_in(keep)
    db.execute(delete(AnalysisRow).where(unwanted, ~AnalysisRow.built))
    retired = select(AnalysisRow.id).where(unwanted)
    db.execute(delete(PairRow).where(~PairRow.done, PairRow.older.in_(retired) | PairRow.newer.in_(retired)))
    db.execute(update(AnalysisRow).where(unwanted, AnalysisRow.retired_at.is_(None)).values(retired_at=func.now()))


def _forget_failed_books(db: Session, collection_id: str) -> None:
    """Frees the id of a book whose first upload failed."""
    awaited = exists().where(IS_OPEN, JobRow.book_id == BookRow.id)
    db.execute(delete(BookRow).filter_by(collection_id=collection_id, analysis_id=None).where(~awaited))


def _pair(one: int, other: int) -> Pair:
    return (one, other) if one < other else (other, one)
