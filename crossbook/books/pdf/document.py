"""Opening a PDF."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from crossbook.errors import InputError

# PDFium is not thread-safe, even across documents.
_PDFIUM = threading.RLock()


@contextmanager
def open_pdf(source: Path | bytes, name: str) -> Iterator[pdfium.PdfDocument]:
    with _PDFIUM:
        try:
            document = pdfium.PdfDocument(source)
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise InputError(
                    f"{name} is encrypted and needs a password or a licence to open. Use a copy without protection."
                ) from error
            raise InputError(
                f"{name} is damaged or incomplete, and cannot be opened as a PDF. Download or export it again."
            ) from error
        try:
            yield document
        finally:
            document.close()
