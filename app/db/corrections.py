"""The catalog's corrections. They grow for years and no row ever changes, so each is read only once."""

from dataclasses import dataclass, field

from app.db.tables import CorrectionKind

Source = tuple[str, str, str]
"""A collection, a book and a section's identity."""


@dataclass(frozen=True, slots=True)
class CorrectionEntry:
    id: int
    collection_id: str
    kind: CorrectionKind
    book_id: str
    identity: str
    target_book_id: str
    target_identity: str

    @property
    def source(self) -> Source:
        return self.collection_id, self.book_id, self.identity


@dataclass(frozen=True, slots=True)
class Corrections:
    """Oldest first."""

    by_id: dict[int, CorrectionEntry] = field(default_factory=dict)
    by_source: dict[Source, tuple[CorrectionEntry, ...]] = field(default_factory=dict)

    @property
    def newest(self) -> int:
        return next(reversed(self.by_id), 0)

    def updated(self, kept: set[int], newer: list[CorrectionEntry]) -> "Corrections":
        """A copy, since requests in flight still hold this one."""
        by_id, by_source = self.by_id.copy(), self.by_source.copy()
        for id in self.by_id.keys() - kept:
            gone = by_id.pop(id)
            if rest := tuple(entry for entry in by_source.pop(gone.source) if entry is not gone):
                by_source[gone.source] = rest
        for entry in newer:
            by_id[entry.id] = entry
            by_source[entry.source] = (*by_source.get(entry.source, ()), entry)
        return Corrections(by_id, by_source)
