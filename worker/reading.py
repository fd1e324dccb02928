"""Turn a job's upload into an edition or a glossary, and propose it to its collection."""

import hashlib
import json
import tempfile
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.editions import load_book, load_identities, store_edition
from app.db.files import save_file
from app.db.jobs import IS_OPEN
from app.db.tables import AnalysisRow, BookRow, EditionRow, FileRow, GlossaryRow, HiddenRow, JobKind, JobRow
from crossbook.books.editions import Succession, first_identities, follow_sections
from crossbook.books.reading import read_book
from crossbook.books.types import Book
from crossbook.errors import listing
from crossbook.glossaries.reading import read_glossary
from worker.context import READ, Context
from worker.memories import read_translation_memory
from worker.proposing import proposing, start_job

_LISTED_IDS = 20


def read(context: Context, job_id: int) -> None:
    job = start_job(context, job_id)
    if job is None or job.file_id is None:
        return
    with tempfile.TemporaryDirectory(prefix="crossbook-upload-") as folder:
        path = Path(folder, "upload")
        with context.sessions.begin() as db:
            name = db.get_one(FileRow, job.file_id).name
            save_file(db, job.file_id, path)
        _READERS[job.kind](context, job, path, name)


def _read_book(context: Context, job: JobRow, path: Path, name: str) -> None:
    progress = context.progress(JobRow.id == job.id, 0, READ)
    imported = read_book(path, name=name, progress=progress, **job.options)
    book = imported.book
    with path.open("rb") as file:
        is_pdf = b"%PDF-" in file.read(1024) and bool(book.sections[0].pages)
        file.seek(0)
        # The file counts too, because a PDF's pages are shown from it.
        digest = hashlib.file_digest(file, "sha256") if is_pdf else hashlib.sha256()
    digest.update(book.model_dump_json(exclude={"id"}).encode())
    strays = [asdict(stray) for stray in imported.strays]
    digest.update(json.dumps(strays).encode())
    with context.sessions.begin() as db:
        latest = _latest_edition(db, job)
        unchanged = latest is not None and latest.digest == digest.hexdigest()
        succession = _succession(db, latest, book)
    with proposing(context, job) as (db, current):
        if current is None:
            return
        edition = db.get(EditionRow, latest.id) if latest and unchanged else None
        if edition is None:
            edition = EditionRow(
                collection_id=job.collections[0],
                book_id=job.book_id,
                digest=digest.hexdigest(),
                file_id=job.file_id,
                is_pdf=is_pdf,
                strays=strays,
                warnings=imported.warnings,
            )
            store_edition(db, edition, book, succession.identities)
        db.get_one(BookRow, job.book_id).expected_language = book.language
        current.edition_id = edition.id
        current.warnings = [
            *imported.warnings,
            *_renumbering_warnings(succession.changed_ids),
            *_keep_hidden(db, edition, succession),
        ]
        current.result = {
            "title": book.title,
            "language": book.language,
            "sections": edition.section_count,
            "changed_ids": succession.changed_ids,
        }


def _latest_edition(db: Session, job: JobRow) -> EditionRow | None:
    proposed = select(JobRow.edition_id).where(IS_OPEN, JobRow.book_id == job.book_id, JobRow.edition_id.is_not(None))
    published = select(AnalysisRow.edition_id).join(BookRow).where(BookRow.id == job.book_id)
    edition_id = db.scalar(proposed.order_by(JobRow.id.desc()).limit(1)) or db.scalar(published)
    return None if edition_id is None else db.get(EditionRow, edition_id)


def _succession(db: Session, latest: EditionRow | None, book: Book) -> Succession:
    if latest is None:
        return Succession(first_identities(book), [])
    return follow_sections(load_book(db, latest.id), load_identities(db, latest.id), book)


def _renumbering_warnings(changed_ids: list[str]) -> list[str]:
    if not changed_ids:
        return []
    ids = listing(changed_ids, _LISTED_IDS)
    return [f"These section ids now name another topic: {ids}. Check courses that point to them."]


def _keep_hidden(db: Session, edition: EditionRow, succession: Succession) -> list[str]:
    """Hides what may be a hidden section in a new guise: solutions must not come out by being rewritten."""
    book = {"collection_id": edition.collection_id, "book_id": edition.book_id}
    hidden = db.scalars(select(HiddenRow.identity).filter_by(**book))
    sections = {node.position: node.section for gone in hidden for node in succession.stand_ins.get(gone, [])}
    for position, section in sections.items():
        db.merge(
            HiddenRow(**book, identity=succession.identities[position], section_id=section.id, title=section.title)
        )
    if not sections:
        return []
    ids = listing([section.id for section in sections.values()], _LISTED_IDS)
    return [f"A hidden section has gone, so the new ones in its place are hidden: {ids}. Check them on the desk."]


def _read_glossary(context: Context, job: JobRow, path: Path, name: str) -> None:
    imported = read_glossary(path, name=name, **job.options)
    counts = imported.glossary.concepts_per_language()
    with proposing(context, job) as (db, current):
        if current is None:
            return
        glossary = GlossaryRow(content=imported.glossary.model_dump_json(), concepts_per_language=counts)
        db.add(glossary)
        db.flush()
        current.glossary_id = glossary.id
        current.warnings = imported.warnings
        current.result = {"concepts": len(imported.glossary.concepts), "concepts_per_language": counts}


_READERS: dict[JobKind, Callable[[Context, JobRow, Path, str], None]] = {
    JobKind.BOOK: _read_book,
    JobKind.GLOSSARY: _read_glossary,
    JobKind.MEMORY: read_translation_memory,
}
