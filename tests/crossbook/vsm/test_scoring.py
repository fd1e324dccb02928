import random
from math import log, sqrt

import numpy as np
import pytest

from crossbook.vsm.documents import Documents
from crossbook.vsm.phrases import Phrases
from crossbook.vsm.scoring import SparseIndex, concept_scores

INTERPRETATIONS = ["find_phrase", "find_all", "find_any"]


def vsm(synonyms, texts, interpretation, ends=None):
    phrases = Phrases(synonyms, list)
    index = SparseIndex(phrases, Documents.of(phrases, texts, ends).count(phrases))
    return concept_scores(phrases, index, interpretation).toarray()


def by_the_formula(synonyms, text, corpus, interpretation):
    """One query against one document. A letter is a word."""

    def idf(word):
        return 1 + log(len(corpus) / (sum(word in other for other in corpus) + 1))

    clauses, squares = [], 0
    for phrase in synonyms:
        terms = {word: idf(word) for word in phrase}
        if interpretation == "find_phrase":
            terms = {phrase: sum(map(idf, phrase))}
        squares += sum(weight**2 for weight in terms.values())
        counts = {term: sum(text.startswith(term, i) for i in range(len(text))) for term in terms}
        scores = [sqrt(count / len(text)) * terms[term] ** 2 for term, count in counts.items() if count]
        if scores and (interpretation == "find_any" or len(scores) == len(terms)):
            clauses.append(sum(scores) * len(scores) / len(terms))
    return sum(clauses) * len(clauses) / len(synonyms) / sqrt(squares) if clauses else 0


@pytest.mark.parametrize("interpretation", INTERPRETATIONS)
def test_scores_follow_the_classic_formula(interpretation):
    rng = random.Random(2)

    def letters(alphabet, least, most):
        return "".join(rng.choices(alphabet, k=rng.randint(least, most)))

    for _ in range(30):
        concepts = [sorted({letters("abcdef", 1, 3) for _ in range(rng.randint(0, 3))}) for _ in range(8)]
        texts = [letters("abcdex", 0, 12) for _ in range(6)]
        expected = [[by_the_formula(synonyms, text, texts, interpretation) for synonyms in concepts] for text in texts]
        np.testing.assert_allclose(vsm(concepts, texts, interpretation), expected, rtol=1e-5)


@pytest.mark.parametrize(
    ("interpretation", "found"),
    [("find_phrase", [1, 0, 0, 0]), ("find_all", [1, 1, 0, 0]), ("find_any", [1, 1, 1, 0])],
)
def test_each_interpretation_is_looser_than_the_last(interpretation, found):
    assert np.sign(vsm([["ab"]], ["xab", "bxa", "xa", "x"], interpretation)[:, 0]).tolist() == found


def test_a_section_holds_its_children_but_no_phrase_runs_across_texts():
    texts, ends = ["xa", "bx", "ab", "x"], [3, 2, 3, 4]
    phrases = Phrases([["ab"]], list)
    counts = Documents.of(phrases, texts, ends).count(phrases)
    assert counts.phrases.toarray()[:, 0].tolist() == [1, 0, 1, 0]
    assert counts.words.toarray()[0].tolist() == [2, 2]
    assert counts.lengths.tolist() == [6, 2, 2, 1]


@pytest.mark.parametrize("interpretation", INTERPRETATIONS)
def test_a_language_that_the_glossary_lacks_scores_nothing(interpretation):
    assert vsm([[], []], ["ab"], interpretation).tolist() == [[0, 0]]
