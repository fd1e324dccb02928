from dataclasses import dataclass, field

from crossbook.books.types import Image

REFERENCE_START, REFERENCE_END = "\ufdd0", "\ufdd1"
"""Around the label of a cross-reference, until all sections are known. Unicode reserves these for such use."""


@dataclass(slots=True)
class Block:
    """A heading, or a paragraph, list, table or box."""

    text: str
    html: str = ""
    level: int | None = None
    """Set for a heading. Smaller is higher."""
    anchor: str = ""
    number: str = ""
    unnumbered: bool = False
    is_part: bool = False
    targets: list[str] = field(default_factory=list)
    """The ids by which a link can point here."""
    is_line: bool = False
    """A short paragraph of one line, which could be a heading that is not marked as one."""
    is_bold: bool = False
    contents_entries: int = 0
    """How many links into the book it holds, if it holds nothing else."""
    url: str | None = None


@dataclass(slots=True)
class Document:
    """A file, or several in a row, before it is divided into sections."""

    blocks: list[Block] = field(default_factory=list)
    title: str = ""
    language: str = ""
    authors: str = ""
    license: str = ""
    counts_headings: bool = False
    """Whether the tool that builds it numbers the headings, as LaTeX does."""
    images: dict[str, Image] = field(default_factory=dict)
    missing_files: list[str] = field(default_factory=list)
    missing_images: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def extend(self, other: "Document") -> None:
        self.blocks += other.blocks
        self.language = self.language or other.language
        self.images |= other.images
        self.missing_files += other.missing_files
        self.missing_images += other.missing_images
        self.warnings += other.warnings

    def headings(self) -> list[tuple[Block, int]]:
        """Each heading with its level."""
        return [(block, block.level) for block in self.blocks if block.level is not None]
