"""The second pass: all that is known about the likeliest targets of each section."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from crossbook.linking.default.arrays import (
    Floats,
    raised,
    scale_columns,
    shares,
    sparse_unit,
    unit,
    with_values,
)
from crossbook.linking.default.candidates import Signals, choose_candidates
from crossbook.linking.default.kinship import KINSHIP, clarity, kinship
from crossbook.linking.default.outline import Outline
from crossbook.linking.default.similarity import (
    centre,
    centred_pair,
    columns,
    products,
    standard,
    topics,
    translated_cosines,
    usualness,
    weighted,
)
from crossbook.linking.default.vectors import Vectors, once_per_book


@dataclass(frozen=True, slots=True)
class _Directions:
    """Takes what it needs from each whole matrix at once, so that few of them are alive at a time."""

    there: Signals
    back: Signals

    def add(self, name: str, matrix: Floats) -> None:
        """A signal that is the same in both directions. (section of a x section of b)"""
        self.there.pick(name, matrix)
        self.back.pick(name, matrix.T)

    def add_directed(self, name: str, from_a: Floats, from_b: Floats) -> None:
        self.there.pick(name, from_a)
        self.back.pick(name, from_b)
        self.there.pick(f"{name} back", from_b.T)
        self.back.pick(f"{name} back", from_a.T)


def gather_signals(
    a: Vectors, b: Vectors, lexicon: sparse.csr_array, wanted: Mapping[int, Collection[int]] | None = None
) -> tuple[Signals, Signals]:
    """From a to b, and from b to a. `wanted` names sections of b that must be candidates of a section of a."""
    passages = centred_pair(a.passages.encodings, b.passages.encodings)
    paths = standard(_cosines(*centred_pair(a.paths, b.paths)))
    both = _compare_subtrees(a, b, lexicon, passages, paths, wanted or {})
    _compare_own_texts(both, a, b, lexicon, passages, paths)

    both.add("terms, rare", standard(translated_cosines(_rare_terms(a), _rare_terms(b), lexicon)[1]))
    both.add("titles", _cosines(*centred_pair(a.titles, b.titles)))
    both.add("formulas", _formulas(a, b))
    coverage = _coverage(a, b, lexicon), _coverage(b, a, lexicon.T.tocsr())
    for name, from_a, from_b in zip(("coverage", "coverage of title"), *coverage, strict=True):
        both.add_directed(name, from_a, from_b)

    traits_a, traits_b = _traits(a), _traits(b)
    for signals, source, target in ((both.there, traits_a, traits_b), (both.back, traits_b, traits_a)):
        signals.values.update({f"{name} of source": values[:, None] for name, values in source.items()})
        signals.values.update({f"{name} of target": values[signals.targets] for name, values in target.items()})
    both.there.values["untranslated"] = _untranslated(a, lexicon)[:, None]
    both.back.values["untranslated"] = _untranslated(b, lexicon.T)[:, None]
    return both.there, both.back


def _compare_subtrees(
    a: Vectors,
    b: Vectors,
    lexicon: sparse.csr_array,
    passages: tuple[Floats, Floats],
    paths: Floats,
    wanted: Mapping[int, Collection[int]],
) -> _Directions:
    """Each section with all below it. This comparison also chooses the candidates."""
    plain_terms, terms = translated_cosines(topics(a), topics(b), lexicon)
    centred_passages = _cosines(_passage_shares(a) @ passages[0], _passage_shares(b) @ passages[1])
    pooled = standard(centred_passages)
    content = _blend(standard(terms), pooled, paths)
    both = _Directions(
        choose_candidates(content, a.outline, b.outline, wanted), choose_candidates(content.T, b.outline, a.outline, {})
    )
    plain_passages = _absolute_passages(a, b)
    both.add("terms", standard(terms))
    both.add("passages", pooled)
    both.add("titles as paths", paths)
    both.add("absolute terms", plain_terms)
    both.add("absolute centred terms", terms)
    both.add("absolute passages", plain_passages)
    # Plain passages tell small books apart; the other two hold up in a language that the model knows less well.
    likenesses = [plain_terms, plain_passages, centred_passages] if passages[0].size else [plain_terms]
    both.there.values[KINSHIP] = both.back.values[KINSHIP] = kinship(likenesses, clarity(a, b, lexicon))
    return both


def _compare_own_texts(
    both: _Directions, a: Vectors, b: Vectors, lexicon: sparse.csr_array, passages: tuple[Floats, Floats], paths: Floats
) -> None:
    terms = standard(translated_cosines(_own_terms(a), _own_terms(b), lexicon)[1])
    pooled = standard(_cosines(a.passages.of_sections @ passages[0], b.passages.of_sections @ passages[1]))
    own = _blend(terms, pooled, paths)
    both.add("terms of own text", terms)
    both.add_directed("flow", _flow(own, a.outline, b.outline), _flow(own.T, b.outline, a.outline))


def _blend(terms: Floats, passages: Floats, paths: Floats) -> Floats:
    return standard(1.5 * terms + passages + 0.5 * paths)


def _cosines(a: Floats, b: Floats) -> Floats:
    return unit(a) @ unit(b).T


@once_per_book
def _passage_shares(book: Vectors) -> sparse.csr_array:
    """How much of a section, with all below it, each passage stands for. (section x passage)"""
    own = shares(book.passages.of_sections)
    return scale_columns(book.outline.within, book.outline.own_length + 5) @ own


def _absolute_passages(a: Vectors, b: Vectors) -> Floats:
    """Not centred, so it tells unrelated books apart. 0 is the cosine of two random words, whatever the model."""
    pooled_a, pooled_b = (unit(_passage_shares(book) @ book.passages.encodings.vectors) for book in (a, b))
    chance = min(float(a.vocabulary.encodings.mean @ b.vocabulary.encodings.mean), 0.9)
    return np.asarray((pooled_a @ pooled_b.T - chance) / (1 - chance), np.float32)


def _flow(own: Floats, source: Outline, target: Outline) -> Floats:
    """If each text in the source moves to the texts most like it, the root of the share that lands in the target."""
    moves = np.exp(1.5 * (own - own.max(axis=1, keepdims=True)))
    moves /= moves.sum(axis=1, keepdims=True)
    parts = shares(scale_columns(source.within, np.sqrt(source.own_length + 1)))
    return np.asarray(np.sqrt(parts @ (target.within @ moves.T).T), np.float32)


def _formulas(a: Vectors, b: Vectors) -> Floats:
    ours, theirs = _symbols(a), _symbols(b)
    cosines = centre(products(ours, theirs), usualness(ours), usualness(theirs))
    cosines[np.diff(ours.indptr) == 0] = 0
    cosines[:, np.diff(theirs.indptr) == 0] = 0
    return cosines


@once_per_book
def _symbols(book: Vectors) -> sparse.csr_array:
    sections = np.bincount(book.symbols.indices, minlength=book.symbols.shape[1])
    rarity = np.log((len(book.outline) + 1) / (sections + 0.5))
    return sparse_unit(scale_columns(raised(book.outline.within @ book.symbols, 0.5), rarity))


def _coverage(source: Vectors, target: Vectors, lexicon: sparse.csr_array) -> list[Floats]:
    """The share of the source's terms, and of its title's, that the target deals with, whatever else it deals with."""
    mentions = target.subtree_mentions
    saturated = with_values(mentions, mentions.data / (mentions.data + 2))
    wanted = raised(sparse.vstack([topics(source), _title_terms(source)], format="csr"), 2)
    return np.split(np.hstack([wanted @ np.minimum(lexicon @ block, 1) for _, block in columns(saturated)]), 2)


def _untranslated(source: Vectors, lexicon: sparse.csr_array) -> Floats:
    """The share of each section's terms that the other book lacks altogether."""
    best = np.zeros(lexicon.shape[0], np.float32)
    entries = lexicon.tocoo()
    np.maximum.at(best, entries.row, entries.data)
    return np.asarray(raised(topics(source), 2) @ (1 - best), np.float32)


@once_per_book
def _rare_terms(book: Vectors) -> sparse.csr_array:
    return weighted(book, book.subtree_mentions, repetition=0.4, rarity=1, phrases=1)


@once_per_book
def _own_terms(book: Vectors) -> sparse.csr_array:
    return weighted(book, book.vocabulary.mentions, repetition=0.7, rarity=0.5)


@once_per_book
def _title_terms(book: Vectors) -> sparse.csr_array:
    return sparse_unit(scale_columns(book.vocabulary.title_counts, book.vocabulary.idf))


@once_per_book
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
