"""The reading order of a page: blocks of lines, cut into columns wherever a gutter runs between them."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from crossbook.books.pdf.types import Line

# A page of more blocks, or of more nested cuts, is a drawing, which has no reading order.
_MAX_BLOCKS = 200
_MAX_DEPTH = 8


@dataclass(slots=True)
class _Block:
    lines: list[Line]
    left: float
    right: float
    top: float
    bottom: float


def in_reading_order(lines: list[Line]) -> list[Line]:
    blocks = _blocks(lines)
    if len(blocks) > _MAX_BLOCKS:
        return lines
    return [line for block in _ordered(blocks, depth=0) for line in block.lines]


def _blocks(lines: list[Line]) -> list[_Block]:
    """Runs of lines that the file draws one under the other. Within a run, the file's order is trusted."""
    blocks: list[_Block] = []
    for line in lines:
        last = blocks[-1] if blocks else None
        if last and -2.5 * line.size < line.baseline - last.lines[-1].baseline < 3 * line.size:
            last.lines.append(line)
            last.left, last.right = min(last.left, line.left), max(last.right, line.right)
            last.top, last.bottom = min(last.top, line.top), max(last.bottom, line.baseline)
        else:
            blocks.append(_Block([line], line.left, line.right, line.top, line.baseline))
    return blocks


def _ordered(blocks: list[_Block], depth: int) -> list[_Block]:
    if len(blocks) < 2 or depth > _MAX_DEPTH:
        return blocks
    parts = _bands(blocks)
    if len(parts) == 1:
        parts = _columns(blocks)
        if len(parts) == 1:
            return blocks
        if _reads_leftwards(blocks):
            parts.reverse()
    return [block for part in parts for block in _ordered(part, depth + 1)]


def _bands(blocks: list[_Block]) -> list[list[_Block]]:
    """Strips from top to bottom. Columns go on past a gap that happens to cross them all."""
    bands: list[list[_Block]] = []
    for strip in _parted(blocks, lambda block: (block.top, block.bottom)):
        if bands and _has_columns(bands[-1]) and len(_columns(bands[-1] + strip)) > 1:
            bands[-1] += strip
        else:
            bands.append(strip)
    return bands


def _has_columns(blocks: list[_Block]) -> bool:
    """More than a title with a label beside it."""
    return sum(len(block.lines) for block in blocks) >= 5 and len(_columns(blocks)) > 1


def _columns(blocks: list[_Block]) -> list[list[_Block]]:
    return _parted(blocks, lambda block: (block.left, block.right))


def _parted(blocks: list[_Block], extent: Callable[[_Block], tuple[float, float]]) -> list[list[_Block]]:
    """Groups whose extents do not overlap, each in the order given."""
    groups: list[list[int]] = []
    reach = 0.0
    for (low, high), position in sorted((extent(block), position) for position, block in enumerate(blocks)):
        if not groups or low > reach:
            groups.append([])
            reach = high
        groups[-1].append(position)
        reach = max(reach, high)
    return [[blocks[position] for position in sorted(group)] for group in groups]


def _reads_leftwards(blocks: list[_Block]) -> bool:
    sample = "".join(block.lines[0].text[:10] for block in blocks)
    return 2 * sum(unicodedata.bidirectional(letter) in ("R", "AL") for letter in sample) > len(sample)
