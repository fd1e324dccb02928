import pytest
from pydantic import TypeAdapter, ValidationError

from crossbook.linking.methods import DefaultMethod, Method
from crossbook.linking.thesis.config import ThesisMethod

parse = TypeAdapter(Method).validate_json


def test_settings_without_a_name_are_a_variant_of_the_thesis_method():
    assert parse('{"find_all": 0.5}') == ThesisMethod(find_all=0.5)
    assert parse("{}") == parse('"default"') == DefaultMethod()


def test_a_misspelt_setting_is_named_even_if_the_method_is_not():
    with pytest.raises(ValidationError, match="find_al"):
        parse('{"find_al": 0.5}')
