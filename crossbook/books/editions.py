"""Follow sections from one edition of a book to the next by their content, since ids may be reassigned."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crossbook.books.types import Book, Node
from crossbook.text.analysis import Analyzer, analyzer_for

_SAME_TOPIC = 0.5
_CANDIDATES = 5
_BLOCK = 500
# What agreement adds to the cosine of the words. Title and id together outweigh a complete rewrite; neither does
# alone, because many sections are called "Exercises" and an id may pass to another topic.
_SAME_TITLE, _SAME_ID, _SAME_PARENT_TITLE = 0.3, 0.1, 0.15


@dataclass(frozen=True)
class Succession:
    identities: list[str]
    """One for each section of the new edition."""
    changed_ids: list[str]
    """Ids in both editions that now name another topic."""
    stand_ins: dict[str, list[Node]] = field(default_factory=dict)
    """For the identity of each section that has gone, the new sections that may be it, rewritten and renamed."""


def first_identities(book: Book) -> list[str]:
    return _with_new_identities(book.nodes(), {}, set())


def follow_sections(old: Book, old_identities: list[str], new: Book) -> Succession:
    before, after = old.nodes(), new.nodes()
    origins = _match(before, after, analyzer_for(new.language))
    inherited = {position: old_identities[origin] for position, origin in origins.items()}
    held = {node.section.id: node.position for node in before}
    changed = [
        node.section.id
        for node in after
        if node.section.id in held and held[node.section.id] != origins.get(node.position)
    ]
    stand_ins = {old_identities[gone]: nodes for gone, nodes in _stand_ins(before, after, origins).items()}
    return Succession(_with_new_identities(after, inherited, set(old_identities)), changed, stand_ins)


def _stand_ins(before: list[Node], after: list[Node], origins: dict[int, int]) -> dict[int, list[Node]]:
    """For the position of each old section that has gone: the new section with its id, or those under its parent."""
    fresh = [node for node in after if node.position not in origins]
    by_id, by_old_parent = {node.section.id: node for node in fresh}, defaultdict(list)
    for node in fresh:
        if node.parent is None or node.parent in origins:
            by_old_parent[None if node.parent is None else origins[node.parent]].append(node)
    followed = set(origins.values())
    return {
        gone.position: [by_id[gone.section.id]] if gone.section.id in by_id else by_old_parent[gone.parent]
        for gone in before
        if gone.position not in followed
    }


def _with_new_identities(nodes: list[Node], inherited: dict[int, str], taken: set[str]) -> list[str]:
    """A new identity is a hash of the content, so a section that was dropped and comes back is known again."""
    identities = []
    latest: dict[str, str] = {}
    for node in nodes:
        identity = inherited.get(node.position)
        if identity is None:
            identity = content = _digest(f"{node.section.title}\n{node.section.text}")
            while identity in taken:
                identity = latest[content] = _digest(latest.get(content, content))
            taken.add(identity)
        identities.append(identity)
    return identities


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def _match(before: list[Node], after: list[Node], analyzer: Analyzer) -> dict[int, int]:
    """The old position of each new section that has one, most alike first and one to one."""
    old_words, new_words = _word_vectors(before, after, analyzer)
    old_labels, new_labels = _labels(before, after)
    bonuses = (_SAME_TITLE, _SAME_ID, _SAME_PARENT_TITLE)
    candidates: list[tuple[float, int, int]] = []
    for start in range(0, len(after), _BLOCK):
        block = slice(start, start + _BLOCK)
        scores = (new_words[block] @ old_words.T).toarray()  # new section x old section
        for bonus, new_label, old_label in zip(bonuses, new_labels[:, block], old_labels, strict=True):
            scores += np.float32(bonus) * (new_label[:, None] == old_label)
        best = np.argpartition(-scores, min(_CANDIDATES, len(before)) - 1)[:, :_CANDIDATES]
        for row, origins in enumerate(best.tolist()):
            candidates += [(-float(scores[row, origin]), start + row, origin) for origin in origins]
    matched: dict[int, int] = {}
    used = set()
    for negated_score, position, origin in sorted(candidates):
        if -negated_score >= _SAME_TOPIC and position not in matched and origin not in used:
            matched[position] = origin
            used.add(origin)
    return matched


def _labels(before: list[Node], after: list[Node]) -> list[NDArray[np.int64]]:
    """For each edition, numbers that are equal where titles, ids or parents' titles are. (label x section)"""
    numbers: dict[str, int] = {}

    def of(nodes: list[Node]) -> NDArray[np.int64]:
        titles = [node.section.title.casefold() for node in nodes]
        parent_titles = ["" if node.parent is None else titles[node.parent] for node in nodes]
        labels = (titles, [node.section.id for node in nodes], parent_titles)
        return np.array([[numbers.setdefault(text, len(numbers)) for text in label] for label in labels])

    return [of(before), of(after)]


def _word_vectors(before: list[Node], after: list[Node], analyzer: Analyzer) -> list[sparse.csr_array]:
    """Unit tf-idf vectors of each section with all below it. (section x word)"""
    texts = [f"{node.section.title}\n{node.section.text}" for node in before + after]
    counts_of_text = {text: Counter(analyzer.stems(text)) for text in set(texts)}
    counts = [counts_of_text[text] for text in texts]
    columns: dict[str, int] = {}
    own = sparse.csr_array(
        (
            np.array([count for words in counts for count in words.values()], dtype=np.float32),
            np.array([columns.setdefault(word, len(columns)) for words in counts for word in words], dtype=np.int32),
            np.cumsum([0, *map(len, counts)]),
        ),
        shape=(len(counts), len(columns)),
    )
    rarity = np.log((len(counts) + 1) / np.bincount(own.indices, minlength=len(columns))).astype(np.float32)
    vectors = []
    for nodes, rows in ((before, own[: len(before)]), (after, own[len(before) :])):
        below = np.array([(node.position, at) for node in nodes for at in range(node.position, node.end)])
        within = sparse.csr_array((np.ones(len(below), dtype=np.float32), tuple(below.T)))
        weights = sparse.csr_array((within @ rows).sqrt() * rarity)
        lengths = np.sqrt((weights * weights).sum(axis=1))
        vectors.append(sparse.csr_array(weights * (1 / np.maximum(lengths, 1e-9))[:, None]))
    return vectors
