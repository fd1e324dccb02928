"""What the stages after publishing share. Each stores its work in steps, and goes on from there when it runs again."""

from sqlalchemy.orm import Session

from app.db.queue import URGENT_TASK_WAITS
from app.db.tables import AnalysisRow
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
