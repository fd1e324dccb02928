import pytest

from crossbook.errors import InputError
from crossbook.glossaries.tmx import read_memory


def unit(attribute="xml:lang", **segments):
    variants = (f'<tuv {attribute}="{tag}"><note>x</note><seg>{text}</seg></tuv>' for tag, text in segments.items())
    return f"<tu>{''.join(variants)}</tu>"


def read(folder, *units, encoding="utf-8", root="tmx"):
    path = folder / "memory.tmx"
    path.write_text(f"<{root}><header/><body>{''.join(units)}</body></{root}>", encoding=encoding)
    return read_memory(path)


@pytest.mark.parametrize(("attribute", "encoding"), [("xml:lang", "utf-16"), ("lang", "utf-8")])
def test_units_are_keyed_by_language_code(tmp_path, attribute, encoding):
    memory = read(tmp_path, unit(attribute, EN_US="size", de="Größe", fr="taille"), encoding=encoding)
    assert (memory.units, memory.warnings) == ([{"en": "size", "de": "Größe", "fr": "taille"}], [])


def test_formatting_and_control_characters_are_dropped_and_text_stays(tmp_path):
    english = r"The <bpt>{\b </bpt>mean<ept>}</ept> <hi>is</hi> &lt; 5&#x1F;"
    german = "Das &lt;a0&gt;Mittel&lt;/a0&gt;&lt;br1/&gt;ist\0 <ph>#</ph>klein"
    assert read(tmp_path, unit(en=english, de=german)).units == [
        {"en": "The mean is < 5", "de": "Das Mittel ist klein"}
    ]


def test_repeated_units_count_once_and_untranslated_ones_are_reported(tmp_path):
    memory = read(tmp_path, unit(en="a", de="b"), unit(de="b", en="a"), unit(en="c", de=" "), unit(en="d", qq="e"))
    assert memory.units == [{"en": "a", "de": "b"}]
    assert "'qq'" in memory.warnings[0]
    assert memory.warnings[1].endswith("left out: 2.")


def test_a_file_without_translations_is_refused(tmp_path):
    with pytest.raises(InputError, match="no unit with text in two languages"):
        read(tmp_path, unit(en="a"))
    with pytest.raises(InputError, match="Export the memory as TMX"):
        read(tmp_path, root="xliff")
