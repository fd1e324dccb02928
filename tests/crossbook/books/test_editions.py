import pytest

from crossbook.books.editions import first_identities, follow_sections
from crossbook.books.types import Book, Section
from tests.samples import sample


@pytest.fixture
def old():
    book = Book.model_validate(sample("en"))
    for chapter in book.sections:
        chapter.sections.append(Section(id=f"{chapter.id}.x", title="Solutions", text=f"Answers on {chapter.title}."))
    return book


def followed(old, new):
    """The old id of each new section, or None, and the ids that changed their topic."""
    identities = first_identities(old)
    succession = follow_sections(old, identities, new)
    assert len(set(succession.identities)) == len(new.nodes())
    old_ids = {identity: node.section.id for identity, node in zip(identities, old.nodes(), strict=True)}
    pairs = zip(new.nodes(), succession.identities, strict=True)
    return {node.section.id: old_ids.get(identity) for node, identity in pairs}, succession.changed_ids


def test_sections_are_followed_when_a_chapter_is_dropped_and_the_rest_renumbered(old):
    new = old.model_copy(deep=True)
    del new.sections[0]
    expected = {}
    for node in new.nodes():
        was = node.section.id
        node.section.id = f"{int(was[0]) - 1}{was[1:]}"
        expected[node.section.id] = was

    origins, changed = followed(old, new)

    assert origins == expected
    assert "1.1" in changed


def test_a_retitled_section_and_a_rewritten_one_stay_themselves(old):
    new = old.model_copy(deep=True)
    new.sections[4].sections[0].title = "The logic of a test"
    new.sections[4].sections[-1].text = "Completely other words."

    origins, changed = followed(old, new)

    assert (origins["5.1"], origins["5.x"], changed) == ("5.1", "5.x", [])


def test_another_topic_under_the_same_id_is_a_new_section(old):
    new = old.model_copy(deep=True)
    new.sections[4].sections[0] = Section(id="5.1", title="Price indices", text="Laspeyres weighs a basket of goods.")

    origins, changed = followed(old, new)

    assert (origins["5.1"], changed) == (None, ["5.1"])


def test_a_section_that_comes_back_has_its_old_identity(old):
    without = old.model_copy(deep=True)
    del without.sections[4].sections[0]
    identities = first_identities(old)

    between = follow_sections(old, identities, without).identities

    assert follow_sections(without, between, old).identities == identities


def test_equal_sections_without_words_get_identities_of_their_own():
    book = Book(language="en", sections=[Section(id=str(number), text="1") for number in range(4)])

    assert followed(book, book)[0] == {str(number): str(number) for number in range(4)}
