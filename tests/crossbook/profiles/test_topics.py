import pytest

from crossbook.profiles.topics import MOST_TOPICS, draw_map
from crossbook.profiles.wording import Wording
from tests.samples import sample
from tests.wordings import baking, demo_vectors, position, wording_of


@pytest.mark.parametrize("options", [{"model": True}, {"glossary": True}])
def test_a_topic_spans_languages_and_is_labelled_in_each(options):
    topics = draw_map({7: Wording.of(demo_vectors("en", **options)), 9: Wording.of(demo_vectors("de", **options))})
    [testing] = [topic for topic in topics if (7, position(sample("en"), "5.1")) in topic.spots]
    assert (9, position(sample("de"), "6.1")) in testing.spots
    assert (7, position(sample("en"), "2.2")) not in testing.spots
    assert any("hypothes" in label.spelling.lower() for label in testing.labels["en"])
    assert any("hypothes" in label.spelling.lower() for label in testing.labels["de"])
    assert all(set(label.spots) <= set(testing.spots) for label in testing.labels["de"])


def test_a_large_collection_has_a_bounded_number_of_topics_each_in_its_own_place():
    topics = draw_map(dict.fromkeys(range(80), Wording.of(demo_vectors("en"))))
    spots = [spot for topic in topics for spot in topic.spots]
    assert len(spots) == len(set(spots)) >= 80 * 28
    assert 10 < len({(topic.column, topic.row) for topic in topics}) == len(topics) <= MOST_TOPICS


def test_tiny_collections_have_one_topic_or_none():
    assert len(draw_map({1: wording_of(baking())})) == 1
    assert draw_map({1: wording_of({"language": "en", "sections": [{"title": "Only a title"}]})}) == draw_map({}) == []
