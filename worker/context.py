"""What every task runs with."""

import time
from dataclasses import dataclass

from sqlalchemy import ColumnElement, func, update
from sqlalchemy.orm import Session, sessionmaker

from app.db.jobs import IS_OPEN
from app.db.tables import JobRow
from crossbook.progress import Progress

# A job's progress when its file is read, and when the vectors are built; linking takes the rest.
READ, BUILT = 0.15, 0.75

_SECONDS_BETWEEN_REPORTS = 0.5


@dataclass(frozen=True)
class Context:
    sessions: sessionmaker[Session]
    model: str

    def progress(self, jobs: ColumnElement[bool], start: float, end: float) -> Progress:
        """Reports a piece of work as the stretch from `start` to `end` of these jobs."""
        reported = time.monotonic()

        def report(share: float) -> None:
            nonlocal reported
            if time.monotonic() - reported < _SECONDS_BETWEEN_REPORTS:
                return
            reported = time.monotonic()
            progress = func.greatest(JobRow.progress, start + share * (end - start))
            with self.sessions.begin() as db:
                db.execute(update(JobRow).where(IS_OPEN, jobs).values(progress=progress))

        return report
