import random

import numpy as np
import pytest

from crossbook.books.types import Book
from crossbook.linking.thesis.config import ThesisMethod
from crossbook.linking.thesis.linker import ThesisLinker
from crossbook.profiles.translations import length_factor, mark_translations
from tests.wordings import demo_glossary, demo_vectors, linker, partly_translated, position, vectors_of


def marked_pairs(method, a, b):
    """Of positions in a and b, which both directions must agree on."""
    forward, backward = method.link(a, b)
    there, back = mark_translations(a, b, forward, backward)
    pairs = set(zip(there.nonzero()[0].tolist(), forward.targets[there].tolist(), strict=True))
    assert pairs == set(zip(backward.targets[back].tolist(), back.nonzero()[0].tolist(), strict=True))
    return pairs


def word_for_word(language, stretch):
    """Sections of very different lengths, each made of a few of the glossary's concepts."""
    concepts = [
        concept for concept in demo_glossary().concepts if " " not in concept.terms["en"][0] + concept.terms["de"][0]
    ]
    lengths = random.Random(1)
    texts = [
        ". ".join(concept.terms[language][0] for concept in concepts[4 * at : 4 * at + 4]) + ". " for at in range(24)
    ]
    sections = [{"text": text * round(3 * 1.2 ** lengths.randrange(24) * stretch())} for text in texts]
    return Book.model_validate({"language": language, "sections": sections})


def test_the_length_factor_peaks_at_the_usual_ratio():
    factors = length_factor(np.float32(500), np.array([300, 540, 600, 667, 1200], np.float32), np.log(1.2))
    assert factors[2] == pytest.approx(1)
    assert factors[1] == pytest.approx(factors[3], abs=0.01)
    assert max(factors[0], factors[4]) < 0.001


def test_only_the_translated_chapter_of_a_book_is_marked_in_whatever_order():
    english, german = partly_translated("en"), partly_translated("de")
    german["sections"][1]["sections"].reverse()
    pairs = marked_pairs(linker(model=True), vectors_of(english, model=True), vectors_of(german, model=True))
    assert pairs == {(position(english, id), position(german, id)) for id in ("b", "b0", "b1", "b2", "b3", "b4")}


@pytest.mark.parametrize("model", [True, False])
def test_independent_books_with_sections_of_one_length_are_not_marked(model):
    assert marked_pairs(linker(model=model), demo_vectors("en", model=model), demo_vectors("de", model=model)) == set()


def test_a_copy_in_the_same_language_is_no_translation():
    assert marked_pairs(linker(), demo_vectors("en"), demo_vectors("en")) == set()


@pytest.mark.parametrize("thesis", [True, False])
def test_without_a_model_lengths_tell_a_translation_from_a_book_on_the_same_topics(thesis):
    method = ThesisLinker(ThesisMethod(), demo_glossary()) if thesis else linker(glossary=True)
    chance = random.Random(2)
    original = method.prepare(word_for_word("en", lambda: 1))
    translation = method.prepare(word_for_word("de", lambda: 1.3))
    other = method.prepare(word_for_word("de", lambda: chance.choice([0.3, 0.5, 1, 2, 4])))
    assert len(marked_pairs(method, original, translation) & {(at, at) for at in range(24)}) >= 20
    assert marked_pairs(method, original, other) == set()
