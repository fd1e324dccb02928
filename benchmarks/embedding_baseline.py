"""The usual alternative: encode every passage, pool them per section, and rank by cosine."""

import argparse
import hashlib
import json
from functools import cache
from pathlib import Path

import numpy as np
from huggingface_hub import snapshot_download
from numpy.typing import NDArray
from platformdirs import user_cache_path

from benchmarks.labelled_set import LabelledSet
from crossbook.books.types import Book, Section
from crossbook.encoder.conversion import SOURCE_FILES, convert
from crossbook.encoder.encoder import DESCRIPTION_FILE, FORMAT, Encoder
from crossbook.encoder.model import DEFAULT_MODEL, DEFAULT_REVISION
from crossbook.evaluation.measures import score
from crossbook.evaluation.types import Rankings
from crossbook.linking.default.arrays import unit
from crossbook.linking.default.passages import plain

PASSAGE_WORDS = 140
CACHE = user_cache_path("crossbook") / "benchmarks"


def embedding_rankings(data: LabelledSet) -> Rankings:
    vectors = {id: section_vectors(book) for id, book in data.books.items()}
    return data.rank_by(lambda a, b: vectors[a].astype(float) @ vectors[b].T)


def section_vectors(book: Book) -> NDArray[np.float32]:
    """The mean of the passages of each section and all below it, weighted by their words."""
    nodes = book.nodes()
    passages: list[str] = []
    lengths, firsts = [], []
    for node in nodes:
        firsts.append(len(passages))
        for passage, words in passages_of(node.section):
            passages.append(passage)
            lengths.append(words + 1)
    firsts.append(len(passages))
    weighted = encode_cached(passages) * np.array(lengths, np.float32)[:, None]
    return unit(np.stack([weighted[firsts[node.position] : firsts[node.end]].sum(axis=0) for node in nodes]))


def passages_of(section: Section) -> list[tuple[str, int]]:
    """Each with the title before it, and the number of its own words."""
    words = np.array(plain(section.text).split(), object)
    parts = np.array_split(words, max(1, round(len(words) / PASSAGE_WORDS)))
    return [(f"{section.title}. {' '.join(part)}", len(part)) for part in parts]


@cache
def whole_encoder() -> Encoder:
    """The default model without thinning, which would hold the baseline back."""
    source = snapshot_download(DEFAULT_MODEL, revision=DEFAULT_REVISION, allow_patterns=SOURCE_FILES)
    (folder := CACHE / f"model-{FORMAT}-{DEFAULT_REVISION}").mkdir(parents=True, exist_ok=True)
    if not (folder / DESCRIPTION_FILE).exists():
        convert(Path(source), folder, thinned=False)
    return Encoder(folder)


def encode_cached(passages: list[str]) -> NDArray[np.float32]:
    encoder = whole_encoder()
    file = CACHE / f"{hashlib.sha256(json.dumps([encoder.fingerprint, passages]).encode()).hexdigest()}.npy"
    if not file.exists():
        np.save(file, encoder.encode(passages))
    return np.asarray(np.load(file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Encodings are kept in {CACHE}.")
    parser.add_argument("shared", type=Path, help="the benchmark data folder")
    parser.add_argument("--sets", nargs="+", default=["statistics", "calculus", "algebra"])
    arguments = parser.parse_args()
    for name in arguments.sets:
        data = LabelledSet.read(arguments.shared, name)
        figures = score(data.labels, embedding_rankings(data))
        print(name, *(f"{measure} {figures[measure]:.3f}" for measure in ("ndcg@10", "hit@1", "hit@3")), sep="  ")


if __name__ == "__main__":
    main()
