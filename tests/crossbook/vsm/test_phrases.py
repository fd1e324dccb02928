import random

from crossbook.glossaries.types import Concept, Glossary
from crossbook.text.analysis import Analyzer
from crossbook.vsm.phrases import CompiledGlossary, Phrases


def spans(phrases, found):
    return [(s, e, phrases.spellings[p]) for s, e, p in zip(found.start, found.end, found.phrase, strict=True)]


def test_nested_phrases_are_all_found_and_the_longest_wins_without_overlaps():
    phrases = Phrases([["normal distribution"], ["standard normal distribution"], ["normal"]], str.split)
    found = phrases.find(phrases.number(["a", "standard", "normal", "distribution", "is", "normal"]))
    assert spans(phrases, found) == [
        (1, 4, "standard normal distribution"),
        (2, 4, "normal distribution"),
        (2, 3, "normal"),
        (5, 6, "normal"),
    ]
    assert spans(phrases, found.without_overlaps()) == [(1, 4, "standard normal distribution"), (5, 6, "normal")]


def test_finding_agrees_with_trying_every_phrase_at_every_place():
    rng = random.Random(1)
    for _ in range(100):
        terms = {"".join(rng.choices("abc", k=rng.randint(1, 4))) for _ in range(rng.randint(0, 8))}
        text = "".join(rng.choices("abcx", k=rng.randint(0, 40)))
        phrases = Phrases([[term] for term in sorted(terms)], list)
        expected = {(i, i + len(term), term) for term in terms for i in range(len(text)) if text.startswith(term, i)}
        assert sorted(spans(phrases, phrases.find(phrases.number(text)))) == sorted(expected)


def test_inflected_forms_are_one_phrase_that_concepts_share():
    concepts = [
        Concept(id="1", terms={"en": ["random variable", "Random variables", "the"]}),
        Concept(id="2", terms={"de": ["Zufall"]}),
        Concept(id="3", terms={"en": ["variate", "random variable"]}),
    ]
    glossary = CompiledGlossary(Glossary(concepts=concepts))
    phrases = glossary.phrases("en")
    found = phrases.find(phrases.number(Analyzer("en").stems("Two RANDOM variables.")))
    assert [phrases.concepts_of_phrases[phrase] for phrase in found.phrase] == [[0, 2]]
    assert phrases.concept_words.sum(axis=1).tolist() == [2, 0, 3]
    assert glossary.phrases("en") is phrases
