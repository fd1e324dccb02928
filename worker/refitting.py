"""Fit a collection's ranker to its corrections, and propose the weights if they are better."""

from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.editions import load_identities
from app.db.grades import GRADES
from app.db.linkers import Recipe, load_linker, load_vectors
from app.db.tables import AnalysisRow, BookRow, CollectionRow, CorrectionRow, JobRow
from crossbook.errors import CrossbookError
from crossbook.linking.default import refit as fitting
from crossbook.linking.default.linker import DefaultLinker
from worker.context import READ, Context
from worker.proposing import proposing, start_job

Judged = dict[tuple[int, int], dict[int, dict[int, int]]]
"""Grades by source and target analysis, then by source position, then by target position."""

MOST_PAIRS, ENOUGH_SECTIONS = 200, 2000
"""A pair costs 0.1 s and a corrected section 150 kB, and one small layer has nothing to learn from more."""


def refit(context: Context, job_id: int) -> None:
    job = start_job(context, job_id)
    if job is None:
        return
    with context.sessions.begin() as db:
        collection = db.get(CollectionRow, job.collections[0])
        if collection is None:
            return
        linker = load_linker(db, Recipe.of(collection), context.model)
        if not isinstance(linker, DefaultLinker):
            raise CrossbookError("Only the default method has weights to refit. Switch the collection to it.")
        judged = most_corrected(_judged(db, collection.id, linker))
    progress = context.progress(JobRow.id == job_id, 0, READ)

    def pairs() -> Iterator[fitting.Corrections]:
        for done, (analysis_ids, grades) in enumerate(judged.items()):
            progress(done / len(judged))
            try:
                with context.sessions.begin() as db:
                    source, target = (load_vectors(db, linker, analysis_id) for analysis_id in analysis_ids)
            except LookupError:
                raise CrossbookError("A book was replaced or deleted during the refit. Start it again.") from None
            yield fitting.Corrections(source, target, grades)

    fitted = fitting.refit(linker.ranker, pairs())
    with proposing(context, job) as (db, current):
        if current is not None:
            current.options = {"weights": fitted.weights} if fitted.weights else {}
            current.result = {
                "adopted": fitted.weights is not None,
                "before": round(fitted.before, 4),
                "after": round(fitted.after, 4),
                "held_back": fitted.held_back,
            }


def most_corrected(judged: Judged) -> Judged:
    """Only whole pairs, since a link without a correction counts as left standing."""
    chosen, sections = set(), 0
    for pair in sorted(judged, key=lambda pair: -len(judged[pair]))[:MOST_PAIRS]:
        chosen.add(pair)
        if (sections := sections + len(judged[pair])) >= ENOUGH_SECTIONS:
            break
    return {pair: grades for pair, grades in judged.items() if pair in chosen}


def _judged(db: Session, collection_id: str, linker: DefaultLinker) -> Judged:
    """Corrections with an end that has gone are left out."""
    published = select(BookRow.id, AnalysisRow).join(AnalysisRow).where(BookRow.collection_id == collection_id)
    places: dict[tuple[str, str], tuple[int, int]] = {}
    for book_id, analysis in db.execute(published).all():
        if analysis.fingerprint != linker.fingerprint:
            raise CrossbookError(
                "The links are from another model or version of Crossbook. Recompute them, then refit."
            )
        for position, identity in enumerate(load_identities(db, analysis.edition_id)):
            places[book_id, identity] = analysis.id, position
    judged: Judged = defaultdict(lambda: defaultdict(dict))
    for row in db.scalars(select(CorrectionRow).filter_by(collection_id=collection_id).order_by(CorrectionRow.id)):
        source, target = places.get((row.book_id, row.identity)), places.get((row.target_book_id, row.target_identity))
        if source and target:
            judged[source[0], target[0]][source[1]][target[1]] = GRADES[row.kind]
    return judged
