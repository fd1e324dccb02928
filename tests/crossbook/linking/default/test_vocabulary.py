from crossbook.books.types import Book, Section
from crossbook.glossaries.types import Concept, Glossary
from crossbook.linking.default.linker import DefaultLinker


def vectors_of(*texts, language="en", glossary=None):
    return DefaultLinker(glossary, None).prepare(Book(language=language, sections=[Section(text=t) for t in texts]))


def phrases(vectors):
    return {term for term, is_phrase in zip(vectors.terms, vectors.vocabulary.is_phrase, strict=True) if is_phrase}


def test_words_that_stick_together_are_a_phrase_but_not_across_punctuation():
    found = phrases(vectors_of("Count degrees of freedom. Apples, pears. See: central limit theorem. " * 4))
    assert {"degrees of freedom", "central limit theorem"} <= found
    assert not [phrase for phrase in found if "pears" in phrase or "Apples" in phrase]


def test_a_glossary_phrase_counts_from_its_first_use_and_keeps_the_books_spelling():
    glossary = Glossary(concepts=[Concept(id="sd", terms={"en": ["standard deviation"]})])
    vectors = vectors_of("Two Standard\nDeviations away.", "The standard. Deviation is bad.", glossary=glossary)
    assert phrases(vectors) == {"Standard Deviations"}
    assert vectors.concept_counts.toarray().tolist() == [[1], [0]]


def test_a_text_is_about_as_long_in_chinese_as_in_english():
    english = vectors_of("The heart pumps blood through arteries and veins, and its valves stop it flowing back.")
    chinese = vectors_of("心脏把血液泵入动脉和静脉，心脏的瓣膜可以防止血液倒流。", language="zh")
    assert 0.7 < chinese.outline.own_length[0] / english.outline.own_length[0] < 1.4
