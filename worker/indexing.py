"""A search index for each published book that lacks one."""

from typing import Any

from sqlalchemy import exists, select
from sqlalchemy.dialects.postgresql import insert

from app.db.editions import load_book
from app.db.linkers import Recipe, load_linker, stored_vectors
from app.db.search import SearchIndexRow
from app.db.tables import AnalysisRow, BookRow
from crossbook.books.types import Book
from crossbook.encoder.loading import model_fingerprint
from crossbook.linking.default import storage
from crossbook.linking.default.vectors import Vectors
from crossbook.linking.methods import DefaultMethod
from crossbook.search.index import VERSION, build_index
from worker.context import Context
from worker.stages import hold, make_way


def index_collection(context: Context, collection_id: str) -> None:
    with context.sessions.begin() as db:
        published = select(AnalysisRow.id).join(BookRow).where(BookRow.collection_id == collection_id)
        if db.scalar(published.limit(1)) is None:
            return  # Without loading the model.
    is_indexed = exists().where(
        SearchIndexRow.analysis_id == BookRow.analysis_id,
        SearchIndexRow.version == VERSION,
        SearchIndexRow.model == model_fingerprint(context.model),
    )
    with context.sessions.begin() as db:
        analysis_ids = db.scalars(published.where(~is_indexed)).all()
    for analysis_id in analysis_ids:
        with context.sessions.begin() as db:
            analysis = hold(db, analysis_id)
            recipe = Recipe(DefaultMethod().model_dump(), analysis.glossary_id, analysis.weights)
            linker = load_linker(db, recipe, context.model)
            book, stored = load_book(db, analysis.edition_id), stored_vectors(db, analysis_id)
        # Another method keeps no vectors of passages, so its books are encoded here.
        vectors = linker.load(stored) if linker.fingerprint == analysis.fingerprint else linker.prepare(book, stored)
        store_index(context, analysis_id, book, vectors)
        make_way(context)


def store_index(context: Context, analysis_id: int, book: Book, vectors: Any) -> None:
    """Does nothing with the vectors of another method than the default."""
    if not isinstance(vectors, Vectors):
        return
    model = model_fingerprint(context.model)
    values = {"version": VERSION, "model": model, "data": storage.pack(build_index(book, vectors))}
    with context.sessions.begin() as db:
        hold(db, analysis_id)
        row = insert(SearchIndexRow).values(analysis_id=analysis_id, **values)
        db.execute(row.on_conflict_do_update(index_elements=["analysis_id"], set_=row.excluded))
