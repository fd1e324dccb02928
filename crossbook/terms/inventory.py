"""The words and phrases of a book that may be terms: those that linking knows, and the likeliest of the rest."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from crossbook.linking.default.vocabulary import Vocabulary
from crossbook.terms.arrays import Flags, Indexes
from crossbook.terms.occurrences import Occurrences, Prose

_MOST_WORDS = 3
_ADDED_PER_KNOWN, _MOST_ADDED = 0.25, 1500
"""The model has to read each of them."""
_LONG_WORD = 12
_LEAST_WEIGHT = 8
"""Of the uses of a word that shares its stem with a commoner one."""


@dataclass(frozen=True)
class Inventory:
    """The terms of the vocabulary come first, in its order."""

    spellings: list[str]
    stems: list[str]
    """Those of a phrase are joined by spaces."""
    kin: Indexes
    """The first term with the same stems. (term)"""
    term: Indexes
    """Ascending. (occurrence)"""
    found: Occurrences


def take_inventory(prose: Prose, vocabulary: Vocabulary, is_heading: Flags) -> Inventory:
    """`is_heading` tells the titles and index entries among the texts."""
    stems, spellings = list(vocabulary.stems), list(vocabulary.spellings)
    firsts = list(_find(prose, stems))
    for added in _overlooked(prose, _together(prose, stems, firsts), is_heading, len(stems)):
        words = prose.tokens.word[added.first[0] : added.last[0] + 1]
        stems.append(" ".join(prose.tokens.stems[word] for word in words))
        spellings.append(tidy(Counter(added.spellings).most_common(1)[0][0]))
        firsts.append(added.first)
    kin = list(range(len(stems)))
    # A stem also covers other words: "variability" is not the term "variable". A phrase leaves no doubt.
    for term in [term for term in kin if " " not in stems[term]]:
        (_, firsts[term]), *others = _words(prose, firsts[term], spellings[term])
        for spelling, own in others:
            if (1 + 3 * prose.follows_an_article[own] + 8 * is_heading[prose.tokens.text[own]]).sum() >= _LEAST_WEIGHT:
                stems.append(stems[term])
                spellings.append(spelling)
                firsts.append(own)
                kin.append(term)
    terms = np.repeat(np.arange(len(stems)), list(map(len, firsts)))
    return Inventory(spellings, stems, np.array(kin, np.intp), terms, _together(prose, stems, firsts))


def tidy(spelling: str) -> str:
    return " ".join(spelling.replace("$", "").split())


def _together(prose: Prose, stems: list[str], firsts: list[Indexes]) -> Occurrences:
    words = np.repeat(np.array([run.count(" ") + 1 for run in stems], np.intp), list(map(len, firsts)))
    return Occurrences(prose, np.concatenate([np.empty(0, np.intp), *firsts]), words)


def _words(prose: Prose, tokens: Indexes, usual: str) -> list[tuple[str, Indexes]]:
    """The tokens of one stem, by the word that they are a form of. The usual word comes first."""
    spellings = [prose.spellings[token] for token in tokens.tolist()]
    words, word_of = [usual], {}
    for spelling, _ in Counter(spellings).most_common():
        alike = (at for at, word in enumerate(words) if _differ_in_ending_only(word.casefold(), spelling.casefold()))
        word_of[spelling] = next(alike, len(words))
        if word_of[spelling] == len(words):
            words.append(spelling)
    if len(words) == 1:
        return [(usual, tokens)]
    numbers = np.array([word_of[spelling] for spelling in spellings])
    return [(word, tokens[numbers == at]) for at, word in enumerate(words)]


def _find(prose: Prose, runs: list[str]) -> Iterator[Indexes]:
    """For each run of stems, the tokens at which it starts."""
    word = prose.tokens.word
    number = {stem: at for at, stem in enumerate(prose.tokens.stems)}
    places = np.split(np.argsort(word, kind="stable"), np.cumsum(np.bincount(word)))
    for run in (stems.split(" ") for stems in runs):
        firsts = places[number.get(run[0], -1)]
        for step, stem in enumerate(run[1:]):
            firsts = firsts[prose.joins_next[firsts + step]]
            firsts = firsts[word[firsts + step + 1] == number.get(stem, -1)]
        yield firsts


def _overlooked(prose: Prose, known: Occurrences, is_heading: Flags, known_terms: int) -> Iterator[Occurrences]:
    """Linking drops rare terms, and phrases of common words such as "test statistic". The book still gives them away:
    it names them, or uses them as nouns and has their words in its titles."""
    tokens = prose.tokens
    run, every = _runs(prose)
    in_headings = np.bincount(tokens.word, is_heading[tokens.text], len(tokens.stems))[tokens.word]
    weight = np.append(0, np.cumsum(np.minimum(np.log1p(in_headings), 1.5) + (tokens.end - tokens.start >= _LONG_WORD)))

    def count(flags: Flags) -> Indexes:
        return np.bincount(run[flags], minlength=run.max(initial=-1) + 1)

    is_whole = ~(every.precedes_a_word | every.is_hyphenated | every.is_a_list)
    promise = np.log(count(is_whole & every.follows_an_article) + 0.2)
    promise += 3 * (count(is_whole & (every.is_the_name | every.is_set_off)) > 0)
    promise += 4 * (count(is_heading[every.text] & (every.share_of_topic == 1)) > 0)
    of_words = 1.5 * (weight[every.last + 1] - weight[every.first]) / every.words - 1.5 * (every.words == _MOST_WORDS)
    promise += np.bincount(run, of_words) / np.bincount(run)
    is_known = np.isin(every.first * _MOST_WORDS**2 + every.words, known.first * _MOST_WORDS**2 + known.words)
    unknown = np.flatnonzero((count(is_known) == 0) & (count(is_whole) > 0))
    order, starts = np.argsort(run, kind="stable"), np.append(0, np.cumsum(np.bincount(run)))
    most = min(int(known_terms * _ADDED_PER_KNOWN), _MOST_ADDED)
    for best in unknown[np.argsort(-promise[unknown], kind="stable")[:most]]:
        own = order[starts[best] : starts[best + 1]]
        yield Occurrences(prose, every.first[own], every.words[own])


def _runs(prose: Prose) -> tuple[Indexes, Occurrences]:
    """Every run of a few joined words, with a number that equal runs share."""
    word = prose.tokens.word
    firsts, runs = [np.arange(len(word))], [word.astype(np.intp)]
    for step in range(_MOST_WORDS - 1):
        goes_on = prose.joins_next[firsts[-1] + step]
        firsts.append(firsts[-1][goes_on])
        _, longer = np.unique(runs[-1][goes_on] * len(word) + word[firsts[-1] + step + 1], return_inverse=True)
        runs.append(longer + runs[-1].max(initial=-1) + 1)
    words = np.repeat(np.arange(_MOST_WORDS) + 1, list(map(len, firsts)))
    return np.concatenate(runs), Occurrences(prose, np.concatenate(firsts), words)


def _differ_in_ending_only(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    # "Sampling" is no form of "sample", but "frequencies" is one of "frequency".
    most = 2 if longer.startswith(shorter.removesuffix("y")) else 1
    return longer.startswith(shorter[:-1]) and len(longer) - len(shorter) <= most
