"""Delete what nothing points to any more."""

from datetime import timedelta

from sqlalchemy import delete, exists, func, select
from sqlalchemy.orm import Session, sessionmaker

from app.db.jobs import IS_OPEN
from app.db.queue import lock_collection
from app.db.tables import AnalysisRow, CollectionRow, EditionRow, FileRow, GlossaryRow, JobRow, LinkRow

GRACE = timedelta(seconds=30)
"""How long a retired analysis stays for the requests that began while it was published."""


def sweep(sessions: sessionmaker[Session], grace: timedelta = GRACE) -> None:
    expired = AnalysisRow.retired_at < func.now() - grace
    with sessions.begin() as db:
        analyses = db.execute(select(AnalysisRow.id, AnalysisRow.collection_id).where(expired)).all()
    for analysis_id, collection_id in analyses:
        with sessions.begin() as db:
            db.execute(lock_collection(collection_id))
            gone = db.scalar(
                delete(AnalysisRow).where(AnalysisRow.id == analysis_id, expired).returning(AnalysisRow.id)
            )
            if gone:
                db.execute(delete(LinkRow).where((LinkRow.source == gone) | (LinkRow.target == gone)))
    with sessions.begin() as db:
        db.execute(
            delete(EditionRow).where(
                ~exists().where(AnalysisRow.edition_id == EditionRow.id),
                ~exists().where(IS_OPEN, JobRow.book_id == EditionRow.book_id),
            )
        )
        db.execute(
            delete(FileRow).where(
                ~exists().where(EditionRow.file_id == FileRow.id),
                ~exists().where(IS_OPEN, JobRow.file_id == FileRow.id),
            )
        )
        db.execute(
            delete(GlossaryRow).where(
                ~exists().where(CollectionRow.glossary_id == GlossaryRow.id),
                ~exists().where(AnalysisRow.glossary_id == GlossaryRow.id),
                ~exists().where(IS_OPEN, JobRow.glossary_id == GlossaryRow.id),
            )
        )
