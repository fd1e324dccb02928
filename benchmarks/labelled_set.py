"""A labelled set of the benchmark data folder, with its books."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from crossbook.books.types import Book
from crossbook.evaluation.books import section_ids
from crossbook.evaluation.labels import read_labels
from crossbook.evaluation.types import Labels, RankedLink, Rankings
from crossbook.glossaries.reading import read_glossary
from crossbook.glossaries.types import Glossary
from crossbook.linking.thesis.linker import best_targets
from crossbook.linking.thesis.similarity import Similarity


@dataclass(frozen=True)
class LabelledSet:
    labels: Labels
    books: dict[str, Book]

    @classmethod
    def read(cls, shared: Path, name: str, folder: Path | None = None) -> "LabelledSet":
        """`folder` holds the labels, if the benchmark data folder does not."""
        labels = read_labels((folder or shared / "bench/labels") / f"{name}.json")
        files = {id: shared / f"bench/books/{id}.json" for id in labels.books}
        return cls(labels, {id: Book.model_validate_json(file.read_bytes()) for id, file in files.items()})

    def rank_by(self, similarity: Callable[[str, str], Similarity]) -> Rankings:
        """`similarity` is asked once for each pair of books, with their ids in alphabetical order."""
        ids = {id: section_ids(book) for id, book in self.books.items()}
        best = {}
        for a, b in sorted({(min(pair), max(pair)) for pair in self.labels.pairs}):
            scores = similarity(a, b)
            best[a, b], best[b, a] = best_targets(scores), best_targets(scores.T)
        return {
            query: [
                RankedLink(ids[query.target][position])
                for position in best[query.book, query.target][ids[query.book].index(query.section)]
            ]
            for query in self.labels.grades
        }


def isi_glossary(shared: Path) -> Glossary:
    return read_glossary(shared / "files/glossaries/isi.rdf").glossary
