"""Example-based translation against glossary look-up, by chrF, on held-back pages of the LibreOffice Calc help."""

import argparse
import csv
import time
import zlib
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from benchmarks.labelled_set import isi_glossary
from crossbook.translation.memory import Examples, build_examples
from crossbook.translation.termbase import Termbase
from crossbook.translation.tokens import TOKEN
from crossbook.translation.translating import recombine, translate

LANGUAGES = ("en", "de", "fr")
DIRECTIONS = [("en", "de"), ("de", "en"), ("en", "fr"), ("fr", "en"), ("de", "fr"), ("fr", "de")]
Row = dict[str, str]


def chrf(translations: list[str], references: list[str]) -> float:
    """Over the whole corpus, from 0 to 100: character n-grams up to 6, without spaces, recall weighted by β = 2."""
    precision = recall = 0.0
    for n in range(1, 7):
        matched = given = wanted = 0
        for pair in zip(translations, references, strict=True):
            ours, theirs = (_grams("".join(text.split()), n) for text in pair)
            matched, given, wanted = matched + (ours & theirs).total(), given + ours.total(), wanted + theirs.total()
        precision, recall = precision + matched / given / 6, recall + matched / wanted / 6
    return 100 * 5 * precision * recall / (4 * precision + recall)


def _grams(text: str, n: int) -> Counter[str]:
    return Counter(text[at : at + n] for at in range(len(text) - n + 1))


def split_rows(shared: Path, fold: int) -> tuple[list[Row], list[Row]]:
    """A fifth of the pages is held back whole, without the paragraphs that the memory has word for word."""
    with (shared / "files/parallel/libreoffice-calc.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    memory = [row for row in rows if zlib.crc32(row["page"].encode()) % 5 != fold]
    seen = {row[language] for row in memory for language in LANGUAGES}
    return memory, [row for row in rows if seen.isdisjoint(row[language] for language in LANGUAGES)]


def methods(source: str, target: str, termbase: Termbase, examples: Examples) -> dict[str, Callable[[str], str]]:
    def by(glossary: Termbase, memory: Examples | None) -> Callable[[str], str]:
        return lambda text: recombine(translate(text, target, glossary, glossary.find(text, source), memory))

    def word_by_word(by_word: Callable[[str], str]) -> Callable[[str], str]:
        known: dict[str, str] = {}
        return lambda text: TOKEN.sub(
            lambda word: known.get(word[0]) or known.setdefault(word[0], by_word(word[0])), text
        )

    return {
        "Untranslated": lambda text: text,
        "Glossary, word by word": word_by_word(by(termbase, None)),
        "Glossary, longest terms": by(termbase, None),
        "Glossary and memory, word by word": word_by_word(by(termbase, examples)),
        "By example, memory alone": by(Termbase(None), examples),
        "By example, glossary and memory": by(termbase, examples),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the benchmark data folder")
    parser.add_argument("--fold", type=int, default=0, choices=range(5), help="settings were chosen on fold 1")
    parser.add_argument("--directions", type=int, default=len(DIRECTIONS), help="only the first so many")
    arguments = parser.parse_args()
    memory, held_back = split_rows(arguments.shared, arguments.fold)
    started = time.process_time()
    pairs = build_examples([{code: row[code] for code in LANGUAGES} for row in memory], "The memory")
    print(f"{len(memory)} rows aligned in {time.process_time() - started:.1f} CPU s; {len(held_back)} held back")
    examples = {(e.source.language, e.target.language): e for pair in pairs for e in (pair, pair.reversed())}
    termbase = Termbase(isi_glossary(arguments.shared))
    directions = DIRECTIONS[: arguments.directions]
    table: dict[str, list[str]] = {}
    for source, target in directions:
        for name, method in methods(source, target, termbase, examples[source, target]).items():
            figure = chrf([method(row[source]) for row in held_back], [row[target] for row in held_back])
            table.setdefault(name, []).append(f"{figure:.1f}")
    print("| chrF |", " | ".join(f"{source}→{target}" for source, target in directions), "|")
    for name, figures in table.items():
        print(f"| {name} |", " | ".join(figures), "|")


if __name__ == "__main__":
    main()
