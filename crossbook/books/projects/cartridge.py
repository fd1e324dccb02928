"""IMS Content Packages and Common Cartridges, as Moodle and Canvas export them."""

import re
from collections.abc import Iterator

from lxml import etree

from crossbook.books.markup.types import Document
from crossbook.books.projects.types import Entry, Outline
from crossbook.books.upload import Upload
from crossbook.errors import listing

_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_READABLE = (".html", ".htm", ".xhtml", ".pdf", ".docx", ".odt", ".rtf", ".epub", ".md", ".txt", ".ipynb", ".tex")
_UNPUBLISHED = re.compile(r'<meta name="workflow_state" content="unpublished"')


def cartridge_outline(upload: Upload, path: str) -> Outline:
    manifest = upload.xml(path)
    resources = {resource.get("identifier"): resource for resource in manifest.iter("{*}resource")}
    organizations = list(manifest.iter("{*}organization"))
    default = next((group.get("default") for group in manifest.iter("{*}organizations")), None)
    chosen = sorted(organizations, key=lambda organization: organization.get("identifier") != default)[:1]
    about = manifest.find("{*}metadata")
    document = Document(
        title=_stated(about, "title") or "".join(organization.findtext("{*}title") or "" for organization in chosen),
        language=_stated(about, "language"),
    )
    skipped: list[str] = []

    def entries(parent: etree._Element, level: int) -> Iterator[Entry]:
        for item in parent.iterfind("{*}item"):
            title = " ".join((item.findtext("{*}title") or "").split())
            resource = resources.get(item.get("identifierref"))
            file = "" if resource is None else _text_file(resource)
            if item.get("isvisible") == "false":
                continue
            if resource is not None and not file and item.find("{*}item") is None:
                skipped.append(title)
            elif title or file:
                yield Entry(level, file, title, item.get("identifier", ""))
            yield from entries(item, level + bool(title or file))

    listed = [entry for organization in chosen for entry in entries(organization, 1)]
    # Canvas keeps pages outside its modules. Other unlisted files may be solutions, so they need an empty outline.
    used = {item.get("identifierref") for item in manifest.iter("{*}item")}
    others = [
        Entry(1, file, id=key or "") for key, one in resources.items() if key not in used and (file := _text_file(one))
    ]
    has_outline = any(entry.reference for entry in listed)
    listed += [entry for entry in others if not has_outline or entry.reference.startswith("wiki_content/")]
    if skipped:
        document.warnings.append(
            f"Quizzes, links and media hold no text to link and were left out: {listing(skipped, 10)}."
        )
    return Outline(_published(listed, upload, path, document), path, document)


def message_html(upload: Upload, path: str) -> str:
    """The text of a discussion topic or an assignment."""
    root = upload.xml(path)
    page = etree.Element("html")
    etree.SubElement(etree.SubElement(page, "head"), "title").text = root.findtext("{*}title")
    head = etree.tostring(page, encoding="unicode").removesuffix("</html>")
    return f"{head}<body>{root.findtext('{*}text') or ''}"


def _text_file(resource: etree._Element) -> str:
    file = resource.get("href") or next((file.get("href", "") for file in resource.iterfind("{*}file")), "")
    file = "".join(element.get(_BASE, "") for element in reversed([resource, *resource.iterancestors()])) + file
    file = re.split("[?#]", file)[0]
    if resource.get("type", "").startswith(("imsdt", "assignment")):
        return file
    is_text = file.lower().endswith(_READABLE) and "://" not in file and not file.endswith("canvas_export.txt")
    return file if is_text else ""


def _stated(about: etree._Element | None, name: str) -> str:
    element = None if about is None else about.find(f".//{{*}}general/{{*}}{name}")
    return "" if element is None else next((text.strip() for text in element.itertext() if text.strip()), "")


def _published(entries: list[Entry], upload: Upload, manifest: str, document: Document) -> list[Entry]:
    """Students must not get to read a teacher's drafts, unless the whole course is one."""
    hidden_ids = set()
    if modules := upload.find("course_settings/module_meta.xml", manifest):
        for element in upload.xml(modules).iter("{*}module", "{*}item"):
            if element.findtext("{*}workflow_state") == "unpublished":
                hidden_ids |= {inner.get("identifier") for inner in element.iter("{*}module", "{*}item")}

    def is_draft(entry: Entry) -> bool:
        page = upload.find(entry.reference, manifest) if entry.reference.endswith(".html") else None
        return entry.id in hidden_ids or bool(page and _UNPUBLISHED.search(upload.text(page)))

    drafts = dict.fromkeys(filter(is_draft, entries))
    published = [entry for entry in entries if entry not in drafts]
    if not drafts or not any(entry.reference for entry in published):
        return entries
    names = listing([entry.title or entry.reference for entry in drafts], 10)
    document.warnings.append(f"Unpublished pages were left out: {names}.")
    return published
