import pytest

from crossbook.errors import InputError
from crossbook.languages import language_name, parse_language, text_direction


@pytest.mark.parametrize("text", ["de", " DE ", "de-AT", "de_DE", "de_du", "deu", "ger", "German", "deutsch"])
def test_tags_and_names_mean_their_language(text):
    assert parse_language(text) == "de"


@pytest.mark.parametrize("text", ["", "12", "xx", "und", "de/at", "string"])
def test_anything_else_is_refused(text):
    with pytest.raises(InputError, match="not a language"):
        parse_language(text)


def test_a_language_has_names_and_a_direction():
    assert (language_name("de"), language_name("de", "fr"), text_direction("ar")) == ("Deutsch", "allemand", "rtl")
