"""The second pass: all that is known about the likeliest targets of each section."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from crossbook.linking.default.arrays import (
    Floats,
    Positions,
    best_columns,
    raised,
    scale_columns,
    shares,
    sparse_unit,
    unit,
    with_values,
)
from crossbook.linking.default.outline import Outline
from crossbook.linking.default.similarity import (
    centre,
    centred_pair,
    products,
    standard,
    topics,
    translated_cosines,
    weighted,
)
from crossbook.linking.default.vectors import Vectors

CANDIDATES = 36
KINSHIP = "kinship of the books"
_HUB_SOURCES = 10


@dataclass(frozen=True, slots=True)
class Signals:
    """For one direction. A signal is (source x candidate), or has length one on an axis that it does not vary on."""

    targets: Positions
    """Likeliest first. (source x candidate)"""
    values: dict[str, Floats] = field(default_factory=dict)

    def pick(self, name: str, matrix: Floats) -> None:
        """From a (source x target) matrix."""
        self.values[name] = np.take_along_axis(matrix, self.targets, axis=1)


def gather_signals(
    a: Vectors, b: Vectors, lexicon: sparse.csr_array, wanted: Mapping[int, Collection[int]] | None = None
) -> tuple[Signals, Signals]:
    """From a to b, and from b to a. Few whole matrices are alive at a time, since large books make large ones.

    `wanted` names sections of b that must be among the candidates of a section of a.
    """
    plain_terms, terms = translated_cosines(topics(a), topics(b), lexicon)
    passages_a, passages_b = centred_pair(a.passages.encodings, b.passages.encodings)
    paths_a, paths_b = centred_pair(a.paths, b.paths)
    passages = standard(unit(_passage_shares(a) @ passages_a) @ unit(_passage_shares(b) @ passages_b).T)
    paths = standard(paths_a @ paths_b.T)
    content = standard(1.5 * standard(terms) + passages + 0.5 * paths)
    there = _from_structure(content, a.outline, b.outline, wanted or {})
    back = _from_structure(content.T, b.outline, a.outline, {})

    def both_ways(name: str, matrix: Floats) -> None:
        there.pick(name, matrix)
        back.pick(name, matrix.T)

    def each_way(name: str, from_a: Floats, from_b: Floats) -> None:
        there.pick(name, from_a)
        back.pick(name, from_b)
        there.pick(f"{name} back", from_b.T)
        back.pick(f"{name} back", from_a.T)

    both_ways("terms", standard(terms))
    both_ways("absolute terms", plain_terms)
    both_ways("absolute centred terms", terms)
    both_ways("passages", passages)
    both_ways("titles as paths", paths)
    del terms, passages, content
    plain_passages = _absolute_passages(a, b)
    both_ways("absolute passages", plain_passages)
    # Terms hold up better than passages in a language that the model knows less well.
    kinship = (_kinship(plain_terms) + _kinship(plain_passages if passages_a.size else plain_terms)) / 2
    there.values[KINSHIP] = back.values[KINSHIP] = kinship
    del plain_terms, plain_passages

    own_a, own_b = (weighted(book, book.vocabulary.mentions, repetition=0.7, rarity=0.5) for book in (a, b))
    own_terms = standard(translated_cosines(own_a, own_b, lexicon)[1])
    both_ways("terms of own text", own_terms)
    own_passages = unit(a.passages.of_sections @ passages_a) @ unit(b.passages.of_sections @ passages_b).T
    own = standard(1.5 * own_terms + standard(own_passages) + 0.5 * paths)
    del own_terms, own_passages, paths
    each_way("flow", _flow(own, a.outline, b.outline), _flow(own.T, b.outline, a.outline))
    del own

    rare_a, rare_b = (weighted(book, book.subtree_mentions, repetition=0.4, rarity=1, phrases=1) for book in (a, b))
    both_ways("terms, rare", standard(translated_cosines(rare_a, rare_b, lexicon)[1]))
    titles_a, titles_b = centred_pair(a.titles, b.titles)
    both_ways("titles", titles_a @ titles_b.T)
    both_ways("formulas", _formulas(a, b))
    for (name, from_a), (_, from_b) in zip(_coverage(a, b, lexicon.T.tocsr()), _coverage(b, a, lexicon), strict=True):
        each_way(name, from_a, from_b)

    traits_a, traits_b = _traits(a), _traits(b)
    for signals, book, table, source, target in (
        (there, a, lexicon, traits_a, traits_b),
        (back, b, lexicon.T, traits_b, traits_a),
    ):
        signals.values.update({f"{name} of source": values[:, None] for name, values in source.items()})
        signals.values.update({f"{name} of target": values[signals.targets] for name, values in target.items()})
        signals.values["untranslated"] = _untranslated(book, table)[:, None]
    return there, back


def _from_structure(
    content: Floats, source: Outline, target: Outline, wanted: Mapping[int, Collection[int]]
) -> Signals:
    """Chooses the candidates, and reads how alike their surroundings are."""
    hub = np.sort(content, axis=0)[-_HUB_SOURCES:].mean(axis=0)
    promise = content + 0.2 * content[:, target.parent] + (0.1 * target.size - 0.2 * hub)
    promise -= 0.3 * np.abs(source.size[:, None] - target.size)
    targets = best_columns(promise, CANDIDATES)
    del promise
    for section, others in wanted.items():
        missing = np.setdiff1d(list(others), targets[section])
        places = np.flatnonzero(~np.isin(targets[section], list(others)))[::-1][: len(missing)]
        targets[section, places] = missing[: len(places)]

    def around(sources: Positions, others: Positions) -> Floats:
        return content[sources[:, None], others[targets]]

    here = around(source.positions, target.positions)
    odds = np.exp(2 * np.minimum(content, 30))
    signals = Signals(
        targets,
        {
            "content": here,
            "context of both parents": around(source.parent, target.parent),
            "context of source's parent": around(source.parent, target.positions),
            "context of target's parent": around(source.positions, target.parent),
            "context of chapters": around(source.chapter, target.chapter),
            "context of source's chapter": around(source.chapter, target.positions),
            "context of target's chapter": around(source.positions, target.chapter),
            "neighbour before source": around(source.previous, target.positions),
            "neighbour after source": around(source.next, target.positions),
            "neighbour before target": around(source.positions, target.previous),
            "neighbour after target": around(source.positions, target.next),
            "rivals for target": hub[targets],
            "rivals, lead among sources": here - np.log(odds.sum(axis=0))[targets] / 2,
            "rivals, lead among targets": here - np.log(odds.sum(axis=1, keepdims=True)) / 2,
            "size mismatch": np.abs(source.size[:, None] - target.size[targets]),
        },
    )
    del odds
    signals.pick("context below source", source.best_below(content))
    signals.pick("context below target", target.best_below(content.T).T)
    signals.pick("rivals, lead among source's siblings", content - source.best_of_siblings(content))
    signals.pick("rivals, lead among target's siblings", content - target.best_of_siblings(content.T).T)
    return signals


def _passage_shares(book: Vectors) -> sparse.csr_array:
    """How much of a section, with all below it, each passage stands for. (section x passage)"""
    own = shares(book.passages.of_sections)
    return scale_columns(book.outline.within, book.outline.own_length + 5) @ own


def _absolute_passages(a: Vectors, b: Vectors) -> Floats:
    """Not centred, so it tells unrelated books apart. 0 is the cosine of two random words, whatever the model."""
    pooled_a, pooled_b = (unit(_passage_shares(book) @ book.passages.encodings.vectors) for book in (a, b))
    chance = min(float(a.vocabulary.encodings.mean @ b.vocabulary.encodings.mean), 0.9)
    return np.asarray((pooled_a @ pooled_b.T - chance) / (1 - chance), np.float32)


def _kinship(absolute: Floats) -> Floats:
    """Whether the books share a subject: how close the better half of the smaller book comes to the other."""
    best = np.sort(absolute.max(axis=int(absolute.shape[0] <= absolute.shape[1])))
    return np.full((1, 1), best[len(best) // 2 :].mean(), np.float32)


def _flow(own: Floats, source: Outline, target: Outline) -> Floats:
    """If each text in the source moves to the texts most like it, the root of the share that lands in the target."""
    moves = np.exp(1.5 * (own - own.max(axis=1, keepdims=True)))
    moves /= moves.sum(axis=1, keepdims=True)
    parts = shares(scale_columns(source.within, np.sqrt(source.own_length + 1)))
    return np.asarray(np.sqrt(parts @ (target.within @ moves.T).T), np.float32)


def _formulas(a: Vectors, b: Vectors) -> Floats:
    def vectors(book: Vectors) -> sparse.csr_array:
        rarity = np.log(
            (len(book.outline) + 1) / (np.bincount(book.symbols.indices, minlength=book.symbols.shape[1]) + 0.5)
        )
        return sparse_unit(scale_columns(raised(book.outline.within @ book.symbols, 0.5), rarity))

    rows, columns = vectors(a), vectors(b)
    cosines = centre(products(rows, columns), rows, columns)
    cosines[np.diff(rows.indptr) == 0] = 0
    cosines[:, np.diff(columns.indptr) == 0] = 0
    return cosines


def _coverage(source: Vectors, target: Vectors, lexicon: sparse.csr_array) -> Iterator[tuple[str, Floats]]:
    """The share of the source's terms that the target deals with, whatever else it deals with."""
    mentions = target.subtree_mentions
    dealt_with = with_values(mentions, mentions.data / (mentions.data + 2)) @ lexicon
    dealt_with = with_values(dealt_with, np.minimum(dealt_with.data, 1))
    yield "coverage", products(raised(topics(source), 2), dealt_with)
    yield "coverage of title", products(raised(_title_terms(source), 2), dealt_with)


def _untranslated(source: Vectors, lexicon: sparse.csr_array) -> Floats:
    """The share of each section's terms that the other book lacks altogether."""
    best = np.zeros(lexicon.shape[0], np.float32)
    entries = lexicon.tocoo()
    np.maximum.at(best, entries.row, entries.data)
    return np.asarray(raised(topics(source), 2) @ (1 - best), np.float32)


def _title_terms(book: Vectors) -> sparse.csr_array:
    return sparse_unit(scale_columns(book.vocabulary.title_counts, book.vocabulary.idf))


def _traits(book: Vectors) -> dict[str, Floats]:
    """Of each section by itself. Those of its role need no list of headings, so they hold in any language."""
    outline, about = book.outline, topics(book)
    usual = unit(about.sum(axis=0)[None])[0]
    traits = {
        "size": outline.size,
        "size of own text": np.log(outline.own_length + 10),
        "size within parent": outline.size - outline.size[outline.parent],
        "size in sections": np.log(outline.end - outline.positions),
        "size of book": np.full(len(outline), np.log(min(len(outline), 100))),
        "size, is chapter": outline.depth == 0,
        "role, repeated title": np.log(book.title_repeats),
        "role, length of title": np.log1p(book.vocabulary.title_counts.sum(axis=1)),
        "role, title fits text": (_title_terms(book) * sparse_unit(raised(book.vocabulary.counts, 0.5))).sum(axis=1),
        "role, like parent": (about * about[outline.parent]).sum(axis=1),
        "role, like book": about @ usual,
    }
    return {name: values.astype(np.float32) for name, values in traits.items()}
