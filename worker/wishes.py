"""What a collection should become: its published state with the proposals of its waiting jobs laid over it."""

from dataclasses import dataclass, replace

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.db.jobs import waits_for
from app.db.linkers import Recipe
from app.db.tables import AnalysisRow, BookRow, CollectionRow, JobKind, JobRow

RECIPE_JOBS = (JobKind.GLOSSARY, JobKind.METHOD, JobKind.REFIT)


@dataclass(frozen=True)
class Wish:
    collection: CollectionRow
    jobs: list[JobRow]
    recipe: Recipe
    books: dict[str, BookRow]
    editions: dict[str, int]
    """By book id, published books first."""


def load_wish(db: Session, collection: CollectionRow) -> Wish:
    jobs = list(db.scalars(select(JobRow).where(waits_for(collection.id)).order_by(JobRow.id)))
    rows = db.execute(
        select(BookRow, AnalysisRow.edition_id)
        .outerjoin(AnalysisRow)
        .where(BookRow.collection_id == collection.id)
        .order_by(func.coalesce(BookRow.analysis_id, 0))
    ).all()
    editions = {book.id: edition_id for book, edition_id in rows if edition_id is not None}
    recipe = Recipe.of(collection)
    for job in jobs:
        if job.book_id and job.edition_id:
            editions[job.book_id] = job.edition_id
        elif job.kind == JobKind.GLOSSARY:
            recipe = replace(recipe, glossary_id=job.glossary_id)
        elif job.kind in RECIPE_JOBS:
            recipe = replace(recipe, **job.options)
    return Wish(collection, jobs, recipe, {book.id: book for book, _ in rows}, editions)
