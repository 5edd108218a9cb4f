import json
import subprocess
import sys

import pytest

EXAMPLES = [
    {"triples": [["Ann", "[b]", "Bo"]] * 2, "entities": ["Bo", "Cy"], "text": "Ann met Bob.", "group": "en"},
    {"triples": [["布洛芬", "治疗", "头痛"]], "keywords": ["头痛"], "text": "布洛芬治头痛。"},
    {"keywords": ["头痛", "k"]},
]


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "data.jsonl"
    path.write_text("\n".join(map(json.dumps, EXAMPLES)))
    return path


def test_json(cli, data):
    assert json.loads(cli("stats", data, "--json").stdout) == {
        "examples": 3,
        "texts": 2,
        "examples_without_text": 1,
        "lone_entities": 1,
        "distinct": {"keywords": 2, "entities": 5, "relations": 2, "triples": 2, "words": 9},
        "names_in_text": 3 / 5,
        "per_example": {
            "triples": {"min": 0, "median": 1, "max": 1},
            "entities": {"min": 0, "median": 2, "max": 3},
            "keywords": {"min": 0, "median": 1, "max": 2},
            "texts": {"min": 0, "median": 1, "max": 1},
            "words_per_text": {"min": 3, "median": 4.5, "max": 6},
        },
        "groups": {"en": 1},
        "top_relations": {"[b]": 1, "治疗": 1},
    }


def test_table_shows_names_as_they_are(cli, data):
    rows = [" ".join(line.split()) for line in cli("stats", data).stdout.splitlines()]
    assert {"names in text 60.0%", "words per text 3 4.5 6", "[b] 1"} <= set(rows)


def test_torch_is_not_imported(data):
    command = [sys.executable, "-X", "importtime", "-m", "kg2text", "stats", data]
    log = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert imported & {"torch", "kg2text.cli"} == {"kg2text.cli"}
