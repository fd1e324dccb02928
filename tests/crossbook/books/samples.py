"""Small books for the readers' tests."""

import io
import zipfile

from PIL import Image

from crossbook.books.reading import read_book


def picture(kind="PNG"):
    data = io.BytesIO()
    Image.new("RGB", (4, 4), "red").save(data, kind)
    return data.getvalue()


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def read(folder, name, content, **options):
    """Read text, bytes or a dict of files to zip, as an upload of this name."""
    content = zipped(content) if isinstance(content, dict) else content
    path = folder / "upload"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_book(path, name=name, **options)


def outline(book):
    return ["  " * node.depth + node.section.title for node in book.nodes()]


def ids(book):
    return [node.section.id for node in book.nodes()]


def texts(book):
    return {node.section.title: node.section.text for node in book.nodes()}


def all_html(book):
    return "".join(node.section.html or "" for node in book.nodes())
