"""Turn an uploaded translation memory into aligned examples."""

from pathlib import Path

from sqlalchemy import delete

from app.db.search import ExamplesRow, MemoryRow
from app.db.tables import JobRow
from crossbook.glossaries.tmx import read_memory
from crossbook.linking.default import storage
from crossbook.translation.memory import build_examples
from worker.context import Context
from worker.proposing import proposing


def read_translation_memory(context: Context, job: JobRow, path: Path, name: str) -> None:
    imported = read_memory(path, name=name)
    packed = [storage.pack(examples) for examples in build_examples(imported.units, name)]
    languages = sorted({language for unit in imported.units for language in unit})
    with proposing(context, job) as (db, current):
        if current is None:
            return
        [collection_id] = job.collections
        db.execute(delete(MemoryRow).filter_by(collection_id=collection_id))
        memory = MemoryRow(collection_id=collection_id, name=name, units=len(imported.units), languages=languages)
        db.add(memory)
        db.flush()
        db.add_all(ExamplesRow(memory_id=memory.id, data=data) for data in packed)
        current.warnings = imported.warnings
        current.result = {"units": memory.units, "languages": languages}
