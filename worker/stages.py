"""What the stages after publishing share. Each stores its work in steps, and goes on from there when it runs again."""

from sqlalchemy.orm import Session

from app.db.editions import load_book
from app.db.linkers import Recipe, load_linker, stored_vectors
from app.db.queue import URGENT_TASK_WAITS
from app.db.tables import AnalysisRow, CollectionRow
from crossbook.encoder.model import NO_MODEL
from crossbook.linking.default import storage
from crossbook.linking.default.vectors import Vectors
from crossbook.linking.methods import DefaultMethod
from crossbook.linking.types import Linker
from worker.context import Context


class OvertakenError(Exception):
    """The collection has changed meanwhile, which has queued the stage again."""


class PostponedError(Exception):
    """The stage is to be queued again, behind the tasks that somebody waits for."""


def make_way(context: Context) -> None:
    """To be called after each stored step, so that no upload waits for a whole collection."""
    with context.sessions.begin() as db:
        if db.scalar(URGENT_TASK_WAITS):
            raise PostponedError


def hold(db: Session, analysis_id: int) -> AnalysisRow:
    """Keeps the sweep away from the analysis until the transaction ends."""
    analysis = db.get(AnalysisRow, analysis_id, with_for_update={"read": True, "key_share": True})
    if analysis is None:
        raise OvertakenError
    return analysis


class DefaultVectors:
    """The default method's vectors of a collection's books.

    Another method's hold only glossary terms, so its books are analysed again, without a model.
    """

    def __init__(self, context: Context, db: Session, collection: CollectionRow) -> None:
        self._worker_model, self._method = context.model, collection.method["name"]
        self.are_stored = self._method == DefaultMethod().name
        self.model = context.model if self.are_stored else NO_MODEL
        self.version = "" if self.are_stored else _plain_linker(db, collection).fingerprint
        """For what is made of them. Stored ones need none: when they change, so does the analysis."""

    def hold(self, db: Session, analysis_id: int) -> AnalysisRow:
        """One of an older release or another method is about to be replaced, and its vectors may not be readable."""
        analysis = hold(db, analysis_id)
        linker = load_linker(db, Recipe.of(analysis), self._worker_model)
        if linker.fingerprint != analysis.fingerprint or analysis.method["name"] != self._method:
            raise OvertakenError
        return analysis

    def of(self, db: Session, analysis: AnalysisRow) -> Vectors:
        if self.are_stored:
            return storage.unpack(Vectors, stored_vectors(db, analysis.id))
        return _plain_linker(db, analysis).prepare(load_book(db, analysis.edition_id))


def _plain_linker(db: Session, row: CollectionRow | AnalysisRow) -> Linker[Vectors]:
    return load_linker(db, Recipe(DefaultMethod().model_dump(), row.glossary_id, None), NO_MODEL)
