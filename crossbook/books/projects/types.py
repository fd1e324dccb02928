from dataclasses import dataclass, field

from crossbook.books.markdown.dialects import Conventions
from crossbook.books.markup.types import Document


@dataclass(frozen=True, slots=True)
class Entry:
    """A file, or a title over the entries that follow."""

    level: int
    reference: str = ""
    title: str = ""
    id: str = ""
    is_part: bool = False


@dataclass(slots=True)
class Outline:
    entries: list[Entry]
    beside: str = ""
    """The file from which references count."""
    document: Document = field(default_factory=Document)
    """What the project says of the whole book."""
    conventions: Conventions = field(default_factory=Conventions)
    continuous: bool = False
    """Whether the files are one text, in which a file need not start a section."""
