import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import app
from app.cli import main

DEMO = Path(app.__file__).parent / "demo"
JUDGEMENTS = """book;section;target;target_section;grade
demo-en;5.1;demo-de;6.1;3
demo-de;5.3;demo-en;4.3;3
demo-de;2.5;demo-en;;
"""


@pytest.fixture
def evaluate(tmp_path):
    def evaluate(judgements, *options):
        labels = tmp_path / "mine.csv"
        labels.write_text(judgements)
        inputs = [labels, "--books", DEMO, "--glossary", DEMO / "glossary.csv", "--method", "thesis"]
        return CliRunner().invoke(main, ["evaluate", *map(str, inputs), *options])

    return evaluate


def test_a_lecturers_table_is_scored_in_both_directions(evaluate):
    rows = [line.split() for line in evaluate(JUDGEMENTS).stdout.splitlines()]
    assert ["hit@3", "1.000", "1.000", "to", "1.000", "2"] in rows
    assert [row[-1] for row in rows if row[0] == "silent"] == ["1"]


def test_json_gives_each_measure_with_its_interval(evaluate):
    report = json.loads(evaluate(JUDGEMENTS + "demo-en;4.3;demo-de;2.5;3\n", "--json").stdout)
    assert report["set"] == "mine"
    assert report["measures"]["hit@3"] == {"value": pytest.approx(2 / 3), "low": 0, "high": 1, "queries": 3}


def test_a_mistyped_section_stops_the_run_with_a_message(evaluate):
    result = evaluate(JUDGEMENTS.replace("6.1", "6,1"))
    assert result.exit_code == 1
    assert "the book demo-de does not have: '6,1'" in result.stderr
