import pytest
from pydantic import ValidationError

from crossbook.linking.thesis.config import ThesisMethod


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"title_bost": 1}, "Extra inputs"),
        ({"title_boost": float("nan")}, "title_boost"),
        ({"find_any": 0, "find_all": 0, "find_phrase": 0}, "a weight above 0"),
        ({"transformations": [{"step": "prune"}] * 11}, "at most 10"),
        ({"parent_transformations": [{"step": "neighbour"}] * 5}, "at most 4 neighbour"),
        ({"transformations": [{"step": "neighbour", "distance": 0}]}, "the section itself"),
        ({"transformations": [{"step": "prune", "terms": {"filter": "low_variance"}}]}, "either count or share"),
        ({"transformations": [{"step": "lsa", "terms": {"filter": "transformation", "label": "lsa"}}]}, "no earlier"),
        ({"transformations": [{"step": "lsa", "label": "find_any"}]}, "names an interpretation"),
    ],
)
def test_a_variant_that_cannot_run_is_refused_with_the_reason(settings, message):
    with pytest.raises(ValidationError, match=message):
        ThesisMethod.model_validate(settings)
