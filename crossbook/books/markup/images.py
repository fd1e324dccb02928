"""Takes the images that a page shows into the book."""

import base64
import binascii
import hashlib
import io
import re
from urllib.parse import unquote, unquote_to_bytes

from lxml.html import HtmlElement

from crossbook.books.markup.types import Document
from crossbook.books.sanitising import image_type
from crossbook.books.types import IMAGE_PREFIX, Image
from crossbook.books.upload import Upload
from crossbook.errors import InputError

_ENDINGS = ("", ".png", ".jpg", ".jpeg", ".svg", ".pdf")
_COURSE_FILES = re.compile(r"^\$IMS[-_]CC[-_]FILEBASE\$/?")
_LONGEST_SIDE = 1400


def take_images(body: HtmlElement, upload: Upload, path: str, document: Document) -> None:
    for element in list(body.iter("img")):
        source = element.get("src", "").strip()
        remote = re.match(r"(?i)(?:https?:)?//", source)
        data = _load(source, upload, path) if source and not remote else None
        if data is None and source and not remote:
            document.missing_images.append(unquote(source)[:100])
        if data is None:
            element.drop_tree()
            continue
        if not image_type(data):
            data = _as_png(data) or data
        media_type = image_type(data)
        if media_type:
            name = f"{hashlib.sha256(data).hexdigest()[:16]}.{media_type.removeprefix('image/').removesuffix('+xml')}"
        else:
            name = source[-100:]  # The last step leaves it out, and warns of it by this name.
        document.images[name] = Image(media_type=media_type or "", data=data)
        element.set("src", IMAGE_PREFIX + name)


def _load(source: str, upload: Upload, path: str) -> bytes | None:
    if source.startswith("data:"):
        header, _, content = source.partition(",")
        try:
            return base64.b64decode(unquote(content)) if header.endswith(";base64") else unquote_to_bytes(content)
        except (binascii.Error, ValueError):
            return None
    reference = re.split("[?#]", source)[0].removesuffix(".*")
    reference = _COURSE_FILES.sub("", unquote(reference))
    found = upload.find_upwards(reference, path, _ENDINGS) or upload.find_upwards(f"web_resources/{reference}", path)
    return upload.data(found) if found else None


def _as_png(data: bytes) -> bytes | None:
    """Figures in PDF, TIFF and BMP are common in LaTeX and Word, and browsers do not show them all."""
    import pypdfium2
    from PIL import Image as Pillow

    from crossbook.books.pdf.document import open_pdf

    png = io.BytesIO()
    try:
        if data.startswith(b"%PDF-"):
            with open_pdf(data, "A figure") as figure:
                page = figure[0]
                page.render(scale=min(2, _LONGEST_SIDE / max(page.get_size()))).to_pil().save(png, "PNG")
        else:
            with Pillow.open(io.BytesIO(data), formats=["TIFF", "BMP"]) as picture:
                picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
                picture.convert("RGBA").save(png, "PNG")
    except (InputError, pypdfium2.PdfiumError, Pillow.DecompressionBombError, OSError, ValueError):
        return None
    return png.getvalue()
