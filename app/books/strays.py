"""What hiding a section of a PDF does to floats and footnotes whose owner is not sure."""

from collections import defaultdict
from dataclasses import dataclass

from app.db.catalog import BookEntry
from app.library import Library
from crossbook.books.strays import LooseTexts


@dataclass(frozen=True, slots=True)
class Doubts:
    """The pages on which a section that students see prints something that may belong to a hidden one."""

    left_visible: list[int]
    painted_over: list[int]


async def doubts_about(library: Library, book: BookEntry) -> Doubts:
    cards = (await library.service.outlines.of(book)).cards
    pages = defaultdict(set)
    for stray in await library.service.strays.of(book) if book.hidden else []:
        is_visible = stray.printed_in is not None and not cards[stray.printed_in].hidden
        if is_visible and len(stray.owners) > 1 and any(cards[owner].hidden for owner in stray.owners):
            pages[stray.seems_in_place].add(stray.page)
    return Doubts(left_visible=sorted(pages[True]), painted_over=sorted(pages[False]))


async def loose_texts(library: Library, book: BookEntry) -> LooseTexts:
    cards = (await library.service.outlines.of(book)).cards
    return LooseTexts(await library.service.strays.of(book), lambda position: library.shows(book, cards[position]))
