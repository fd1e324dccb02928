"""Times sentence-transformers, which runs in an environment of its own because it needs PyTorch."""

import json
import subprocess
from collections.abc import Iterable
from pathlib import Path

from benchmarks.embedding_baseline import passages_of
from crossbook.books.types import Book
from crossbook.encoder.model import DEFAULT_MODEL

# Its start and the loading of the model are not counted.
_PROGRAM = """
import json, sys, time
from sentence_transformers import SentenceTransformer
model, passages = SentenceTransformer(sys.argv[1]), json.load(sys.stdin)
started = time.perf_counter()
model.encode(passages)
print(json.dumps({"seconds": time.perf_counter() - started, "dtype": str(next(model.parameters()).dtype)}))
"""


def embedding_seconds(python: Path, books: Iterable[Book]) -> float:
    passages = [text for book in books for node in book.nodes() for text, _ in passages_of(node.section)]
    run = subprocess.run(
        [python, "-c", _PROGRAM, DEFAULT_MODEL], input=json.dumps(passages), capture_output=True, text=True, check=True
    )
    result = json.loads(run.stdout.splitlines()[-1])
    print(f"sentence-transformers, {len(passages)} passages, {result['dtype']}: {result['seconds']:.1f} s", flush=True)
    return float(result["seconds"])
