from pathlib import Path

from app.db.tables import JobRow
from worker.context import Context


def read_translation_memory(context: Context, job: JobRow, path: Path, name: str) -> None:
    pass
