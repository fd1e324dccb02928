"""EPUB 2 and 3. The spine gives the text and its order; the navigation only names and ranks places in it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from lxml import etree

from crossbook.books.markup.headings import join_labels
from crossbook.books.markup.pages import parse_page, read_page
from crossbook.books.markup.sections import FILE_NAME
from crossbook.books.markup.types import Block, Document
from crossbook.books.numbering import comparable, sure_number
from crossbook.books.upload import Upload
from crossbook.errors import InputError
from crossbook.progress import Progress

CONTAINER = "META-INF/container.xml"


@dataclass(frozen=True, slots=True)
class _Entry:
    title: str
    level: int
    path: str | None
    fragment: str


def read_epub(upload: Upload, container: str, progress: Progress) -> Document:
    root = container[: -len(CONTAINER)]
    named = (upload.find(file.get("full-path", ""), root) for file in upload.xml(container).iter("{*}rootfile"))
    if not (path := next(filter(None, named), None)):
        raise InputError(f"{upload.name} is an EPUB without its package file. Export it again.")
    package = upload.xml(path)
    items = {item.get("id"): item for item in package.iter("{*}item")}
    document = Document(
        title=package.findtext(".//{*}title") or "",
        language=package.findtext(".//{*}language") or "",
        authors=", ".join(creator.text for creator in package.iter("{*}creator") if creator.text),
        license=package.findtext(".//{*}rights") or "",
    )
    spine = [items[key] for ref in package.iter("{*}itemref") if (key := ref.get("idref")) in items]
    references = dict.fromkeys(item.get("href", "") for item in spine if _is_text(item))
    locked = _encrypted_files(upload, root)
    spans: dict[str, range] = {}
    for done, reference in enumerate(references):
        if (page := upload.find(reference, path)) is None:
            document.missing_files.append(unquote(reference))
            continue
        if page in locked:
            raise InputError(f"{upload.name} is locked with DRM. Ask its publisher for a copy without it.")
        chapter = read_page(upload.text(page), upload, page)
        chapter.blocks = join_labels(chapter.blocks)
        spans[page] = range(len(document.blocks), len(document.blocks) + len(chapter.blocks))
        document.extend(chapter)
        progress(done / len(references))
    _apply_navigation(document, _navigation(upload, path, list(items.values())), spans)
    return document


def _is_text(item: etree._Element) -> bool:
    return "nav" not in item.get("properties", "").split() and not item.get("media-type", "").startswith("image/")


def _encrypted_files(upload: Upload, root: str) -> set[str | None]:
    """Many free EPUBs list their fonts here."""
    listing = upload.find("META-INF/encryption.xml", root)
    references = upload.xml(listing).iter("{*}CipherReference") if listing else ()
    return {upload.find(reference.get("URI", ""), root) for reference in references}


def _navigation(upload: Upload, package: str, items: list[etree._Element]) -> list[_Entry]:
    for item in sorted(items, key=lambda item: "nav" not in item.get("properties", "")):
        is_page = "nav" in item.get("properties", "").split()
        if (is_page or "dtbncx" in item.get("media-type", "")) and (path := upload.find(item.get("href", ""), package)):
            entries = []
            for title, level, link in (_nav_links if is_page else _ncx_links)(upload, path):
                file, _, fragment = link.partition("#")
                target = upload.find(file, path) if file else None
                entries.append(_Entry(" ".join(title.split()), level, target, unquote(fragment)))
            if entries:
                return [entry for entry in entries if entry.title and not FILE_NAME.fullmatch(entry.title)]
    return []


def _nav_links(upload: Upload, path: str) -> Iterator[tuple[str, int, str]]:
    lists = list(parse_page(upload.text(path), path).iter("nav"))
    for contents in sorted(lists, key=lambda nav: "toc" not in nav.get("epub:type", ""))[:1]:
        for item in contents.iter("li"):
            # A group without a link of its own starts where its first entry does.
            link = next(item.iter("a"), None)
            label = next(item.iter("a", "span"), None)
            if link is not None and label is not None:
                yield label.text_content(), 1 + len(list(item.iterancestors("li"))), link.get("href", "")


def _ncx_links(upload: Upload, path: str) -> Iterator[tuple[str, int, str]]:
    for point in upload.xml(path).iter("{*}navPoint"):
        if (content := point.find("{*}content")) is not None:
            level = 1 + len(list(point.iterancestors("{*}navPoint")))
            yield point.findtext("{*}navLabel/{*}text") or "", level, content.get("src", "")


def _apply_navigation(document: Document, entries: list[_Entry], spans: dict[str, range]) -> None:
    """Make each entry a heading at the entry's level, and fit the headings that it does not list between them."""
    blocks = document.blocks
    by_target = {
        (path, target): place for path, span in spans.items() for place in span for target in blocks[place].targets
    }
    by_title = {
        (path, _comparable(blocks[place].text)): place
        for path, span in spans.items()
        for place in sorted(span, key=lambda place: (blocks[place].level is not None, -place))
        if blocks[place].level is not None or (blocks[place].is_line and not blocks[place].contents_entries)
    }
    levels: dict[int, int] = {}
    added: dict[int, list[Block]] = defaultdict(list)
    for entry, following in zip(entries, [*entries[1:], None], strict=False):
        if entry.path is None or not (span := spans.get(entry.path)):
            continue
        pointed = by_target.get((entry.path, entry.fragment))
        start = span.start if pointed is None else pointed
        place = next((place for place in range(start, span.stop) if blocks[place].text), start)
        block = blocks[place]
        named = _comparable(block.text) == _comparable(entry.title)
        shared = following is not None and (following.path, following.fragment) == (entry.path, entry.fragment)
        if not named and pointed is None and (found := by_title.get((entry.path, _comparable(entry.title)))):
            place, block, named = found, blocks[found], True
        elif entry.fragment and pointed is None:
            continue
        if place in levels:
            continue
        if named or (block.level is not None and not shared):
            levels[place] = entry.level
            block.text = block.text if block.level is not None else entry.title
        elif not added[start] or (added[start][-1].level or 0) < entry.level:
            added[start].append(Block(entry.title, level=entry.level))
    document.blocks = list(_ranked(blocks, levels, added))


def _ranked(blocks: list[Block], levels: dict[int, int], added: dict[int, list[Block]]) -> Iterator[Block]:
    tags = {blocks[place].level for place in levels} - {None}
    # A flat list over headings of several ranks says less than the headings do.
    flat = len({*levels.values(), *(block.level for new in added.values() for block in new)}) <= 1 < len(tags)
    above: list[tuple[int, int]] = []  # The tag and the level of each open heading.
    for place, block in enumerate(blocks):
        for heading in added.get(place, []):
            above = [(0, heading.level or 1)] if block.level is None or place not in levels else []
            yield heading
        if place in levels and not (flat and block.level is not None):
            above = [(tag, level) for tag, level in above if level < levels[place]]
            above.append((block.level or 0, levels[place]))
            block.level = levels[place]
        elif block.level is not None:
            above = [(tag, level) for tag, level in above if tag < block.level]
            above.append((block.level, above[-1][1] + 1 if above else 1))
            block.level = above[-1][1]
        yield block


def _comparable(title: str) -> str:
    return comparable(sure_number(title[:500])[1])
