"""Times the VSM of the statistics books under the ISI glossary: sparse matrices against Lucene through pyserini.

Both start from the same stems and an analysed glossary, and score every concept under all three interpretations.
Lucene gets one query per concept, as in the thesis, and is spared the extra queries that restore coord.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import get_args

from benchmarks.labelled_set import LabelledSet, isi_glossary
from crossbook.books.types import Book
from crossbook.text.analysis import Analyzer
from crossbook.vsm.documents import Documents
from crossbook.vsm.interpretations import Interpretation
from crossbook.vsm.lucene import LuceneIndex, boolean
from crossbook.vsm.phrases import CompiledGlossary, Phrases
from crossbook.vsm.scoring import SparseIndex, concept_scores


def compare(phrases: Phrases, texts: list[list[str]], ends: list[int]) -> dict[str, float]:
    """Seconds for each part."""
    seconds: dict[str, float] = {}

    @contextmanager
    def timed(part: str) -> Iterator[None]:
        start = perf_counter()
        yield
        seconds[part] = seconds.get(part, 0) + perf_counter() - start

    with timed("sparse"):
        documents = Documents.of(phrases, texts, ends)
        index = SparseIndex(phrases, documents.count(phrases))
        ours = {name: concept_scores(phrases, index, name) for name in get_args(Interpretation)}
    with timed("indexing"):
        lucene = LuceneIndex(phrases, documents)
    concepts = [[phrases.word_runs[phrase] for phrase in row] for row in phrases.concept_phrases.tolil().rows]
    for name, expected in ours.items():
        with timed("building"):
            queries = [boolean((lucene.clause(run, name) for run in runs), "SHOULD") for runs in concepts]
        with timed("searching and reading"):
            found = lucene.search(queries)
        with timed("searching"):
            for query in queries:
                lucene.searcher.search(query, len(texts))
        if (found.sign() != expected.sign()).nnz:
            raise SystemExit(f"The engines match different sections under {name}.")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the benchmark data folder")
    shared = parser.parse_args().shared
    books, glossary = LabelledSet.read(shared, "statistics").books.values(), CompiledGlossary(isi_glossary(shared))
    corpora = []
    for language in sorted({book.language for book in books}):
        chapters = [chapter for book in books if book.language == language for chapter in book.sections]
        nodes, stems = Book(sections=chapters).nodes(), Analyzer(language).stems
        texts = [stems(node.section.text) for node in nodes]
        corpora.append((glossary.phrases(language), texts, [node.end for node in nodes]))

    compare(*corpora[0])  # Lets Java compile its hot code.
    seconds: Counter[str] = Counter()
    for corpus in corpora:
        seconds.update(compare(*corpus))
    rows = {
        "Sparse matrices": seconds["sparse"],
        "pyserini": seconds["indexing"] + seconds["building"] + seconds["searching and reading"],
        "pyserini, hits left unread": seconds["indexing"] + seconds["building"] + seconds["searching"],
    }
    print(f"{sum(len(texts) for _, texts, _ in corpora)} sections, {len(glossary.concepts)} concepts")
    for name, total in rows.items():
        print(f"{name:28}{total:7.2f} s {total / seconds['sparse']:6.1f}x")


if __name__ == "__main__":
    main()
