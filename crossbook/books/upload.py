"""The files of one upload. Readers get every byte from here, so no name in a book can lead outside it."""

import os
import posixpath
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from html.entities import name2codepoint
from pathlib import Path
from typing import IO
from urllib.parse import unquote

from lxml import etree

from crossbook.books.limits import MAX_ARCHIVE_FILES, MAX_FILE_BYTES, MAX_UNPACKED_BYTES, MEGABYTE
from crossbook.decoding import decode_text
from crossbook.errors import InputError

# `.rels` is no clutter: a Word file needs it.
_CLUTTER = re.compile(r"(?:^|/)(?:\.(?!rels$)[^/]+|__MACOSX|node_modules|renv|site-packages|~\$[^/]*)(?:/|$)")
_NAMED_CHARACTER = re.compile(rb"&(?!amp;|lt;|gt;|quot;)(\w{2,8});")
_ENCRYPTED, _NAME_IS_UTF8 = 0x1, 0x800


class Upload:
    def __init__(self, name: str, files: dict[str, Callable[[], bytes]]) -> None:
        self.name = name
        self._files = {_normal(path): load for path, load in files.items()}
        self._by_folded_path = {path.casefold(): path for path in self._files}
        self.paths = sorted(self._files, key=_natural_order)

    @classmethod
    def of_zip(cls, file: Path | IO[bytes], name: str) -> "Upload":
        try:
            archive = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
            raise InputError(f"{name} is damaged or was cut short. Download or export it again.") from None
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        _check_size(name, [entry.file_size for entry in entries])
        if any(entry.flag_bits & _ENCRYPTED for entry in entries):
            raise InputError(f"{name} is protected by a password. Pack it again without one.")
        files = {_entry_path(entry): partial(_unpack, archive, entry, name) for entry in entries}
        return cls(name, {path: load for path, load in files.items() if not _CLUTTER.search(path)})

    @classmethod
    def of_folder(cls, folder: Path, name: str) -> "Upload":
        root = folder.resolve()
        files: list[Path] = []
        for parent, folders, names in os.walk(root):
            folders[:] = [child for child in folders if not _CLUTTER.search(child)]
            found = (Path(parent, child) for child in names if not _CLUTTER.search(child))
            files += [file for file in found if file.is_file() and file.resolve().is_relative_to(root)]
            if len(files) > MAX_ARCHIVE_FILES:
                break
        _check_size(name, [file.stat().st_size for file in files])
        return cls(name, {file.relative_to(root).as_posix(): file.read_bytes for file in files})

    def find(self, reference: str, beside: str = "", endings: tuple[str, ...] = ("",)) -> str | None:
        """The file that `beside` means by `reference`. Letter case may differ, as authors' own systems allow."""
        for spelling in (reference, unquote(reference)):
            for ending in endings:
                path = _normal(posixpath.join(posixpath.dirname(beside), spelling + ending))
                if found := path if path in self._files else self._by_folded_path.get(path.casefold()):
                    return found
        return None

    def find_upwards(self, reference: str, beside: str, endings: tuple[str, ...] = ("",)) -> str | None:
        """Like `find`, then from each folder above: many tools count paths from the project's root."""
        while not (found := self.find(reference.lstrip("/"), beside, endings)) and "/" in beside:
            beside = posixpath.dirname(beside)
        return found

    def topmost(self, *file_names: str) -> str | None:
        """The file of one of these names that lies in the highest folder."""
        found = (path for path in self.paths if posixpath.basename(path).lower() in file_names)
        return min(found, key=lambda path: path.count("/"), default=None)

    def data(self, path: str) -> bytes:
        return self._files[path]()

    def text(self, path: str) -> str:
        text = decode_text(self.data(path))
        return text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")

    def xml(self, path: str) -> etree._Element:
        parser = etree.XMLParser(resolve_entities=False, no_network=True, recover=True)
        data = _NAMED_CHARACTER.sub(_by_number, self.data(path).lstrip())
        with suppress(etree.XMLSyntaxError):
            if (root := etree.fromstring(data, parser)) is not None:
                return root
        raise InputError(f"{path} in {self.name} is not XML. Export the book again.")


def _normal(path: str) -> str:
    return posixpath.normpath(unicodedata.normalize("NFC", path).replace("\\", "/")).lstrip("/")


def _natural_order(path: str) -> list[str | int]:
    """Puts chapter 2 before chapter 10."""
    return [int(part) if odd % 2 else part for odd, part in enumerate(re.split(r"(\d{1,9})", path.casefold()))]


def _entry_path(entry: zipfile.ZipInfo) -> str:
    if not entry.flag_bits & _NAME_IS_UTF8:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            return _normal(entry.filename.encode("cp437").decode())
    return _normal(entry.filename)


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> bytes:
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
    except NotImplementedError:
        raise InputError(f"{name} uses an unusual compression method. Pack it again as an ordinary zip.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError):
        raise InputError(f"{entry.filename} in {name} is damaged. Download or export it again.") from None


def _check_size(name: str, sizes: list[int]) -> None:
    if len(sizes) > MAX_ARCHIVE_FILES:
        raise InputError(f"{name} holds more than {MAX_ARCHIVE_FILES:,} files. Leave out what is not the book.")
    if sum(sizes) > MAX_UNPACKED_BYTES or max(sizes, default=0) > MAX_FILE_BYTES:
        raise InputError(
            f"{name} unpacks to {sum(sizes) // MEGABYTE:,} MB. The limits are {MAX_UNPACKED_BYTES // MEGABYTE:,} MB in "
            f"all and {MAX_FILE_BYTES // MEGABYTE} MB for one file. Leave out videos and data sets."
        )


def _by_number(entity: re.Match[bytes]) -> bytes:
    """EPUBs use HTML's names, such as `&nbsp;`, where XML does not know them and would end a title there."""
    code = name2codepoint.get(entity[1].decode())
    return b"&#%d;" % code if code else entity[0]
