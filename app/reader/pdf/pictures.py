"""Cuttings and their pictures, made in child processes and kept for the next student."""

import asyncio
import atexit
import logging
from collections.abc import Awaitable, Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeVar

from cachetools import LRUCache, TTLCache

from app.db.files import save_file
from app.db.outlines import Card
from app.library import Library, Place
from app.reader.pdf.copies import new_copy
from app.reader.pdf.cutting import Cutter, own_pages
from app.reader.pdf.types import Cutting, Sheet
from app.service import Service
from crossbook.books.limits import MEGABYTE
from crossbook.errors import InputError
from crossbook.isolation import run_isolated
from crossbook.progress import Progress

Result = TypeVar("Result")

_SECONDS = 30
_MEMORY_BYTES = 1024 * MEGABYTE
_logger = logging.getLogger(__name__)


@dataclass(slots=True)
class _Pdf:
    file: IO[bytes]
    """Deleted once neither the cache nor a request refers to it."""
    size: int
    margins: list[tuple[float, float]]
    sheets: dict[int, Sheet] = field(default_factory=dict)


_children = ThreadPoolExecutor(2, "pdf")
_pdfs: LRUCache[int, _Pdf] = LRUCache(2048 * MEGABYTE, lambda pdf: max(pdf.size, 16 * MEGABYTE))
_pictures: LRUCache[tuple[int, Cutting], bytes] = LRUCache(64 * MEGABYTE, len)
_running: dict[Hashable, asyncio.Future[Any]] = {}
_failures: TTLCache[Hashable, str] = TTLCache(1000, ttl=300)
# The service freezes its modules out of garbage collection, so the files would outlive it.
atexit.register(_pdfs.clear)


async def cuttings_of(library: Library, place: Place, cards: list[Card]) -> dict[int, list[Cutting]]:
    """For sections of this place's book, by position. One that is missing has to be shown as text."""
    file_id, outline = place.book.file_id, place.outline.cards
    if not place.book.is_pdf or file_id is None:
        return {}
    pages = {page for card in cards for page in own_pages(outline, card)}
    try:
        sheets = await _sheets(await _pdf(library.service, file_id), file_id, pages)
    except InputError as error:
        _logger.warning("Pages of %s are shown as text: %s", place.book.id, error)
        return {}
    withheld = [card for card in outline if not library.shows(place.book, card)]
    strays = await library.service.strays.of(place.book) if withheld else []
    cutter = Cutter(outline, sheets, withheld, strays)
    found: dict[int, list[Cutting]] = {}
    seen: set[Cutting] = set()
    for card in cards:
        if card.pages and (cuttings := cutter.cut(card)) is not None:
            # The sections of a page in columns all have the whole of it.
            found[card.position] = [cutting for cutting in cuttings if cutting not in seen]
            seen.update(cuttings)
    return found


async def picture_of(service: Service, file_id: int, cutting: Cutting) -> bytes:
    from app.reader.pdf.drawing import draw

    async def make() -> bytes:
        pdf = await _pdf(service, file_id)
        picture = _pictures[file_id, cutting] = await _isolated(partial(draw, Path(pdf.file.name), cutting))
        return picture

    return _pictures.get((file_id, cutting)) or await _once((file_id, cutting), make)


async def _pdf(service: Service, file_id: int) -> _Pdf:
    from app.reader.pdf.drawing import usual_margins

    async def fetch() -> _Pdf:
        file = new_copy()
        path = Path(file.name)
        async with service.sessions.begin() as db:
            await db.run_sync(save_file, file_id, path)
        pdf = _pdfs[file_id] = _Pdf(file, path.stat().st_size, await _isolated(partial(usual_margins, path)))
        return pdf

    # The system may clear out old temporary files.
    if (pdf := _pdfs.get(file_id)) and Path(pdf.file.name).exists():
        return pdf
    return await _once(file_id, fetch)


async def _sheets(pdf: _Pdf, file_id: int, pages: set[int]) -> dict[int, Sheet]:
    from app.reader.pdf.drawing import survey

    if missing := sorted(pages - pdf.sheets.keys()):
        work = partial(survey, Path(pdf.file.name), missing, pdf.margins)
        pdf.sheets.update(zip(missing, await _once((file_id, *missing), partial(_isolated, work)), strict=True))
    return pdf.sheets


async def _once(key: Hashable, make: Callable[[], Awaitable[Result]]) -> Result:
    """A class that opens one page together shares the work, and a page that hangs PDFium is not tried by each."""
    if failure := _failures.get(key):
        raise InputError(failure)

    async def run() -> Result:
        try:
            return await make()
        except InputError as error:
            _failures[key] = str(error)
            raise
        finally:
            del _running[key]

    if key not in _running:
        _running[key] = asyncio.create_task(run())
    result: Result = await asyncio.shield(_running[key])
    return result


async def _isolated(work: Callable[[Progress], Result]) -> Result:
    run = partial(run_isolated, work, name="the PDF", seconds=_SECONDS, memory_bytes=_MEMORY_BYTES)
    return await asyncio.get_running_loop().run_in_executor(_children, run)
