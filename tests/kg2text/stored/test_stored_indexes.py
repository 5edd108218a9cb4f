"""Each `index-format-*` folder was written by the release of that format, from made-up triples.

Never regenerate one. `linked.jsonl` is what that release linked with the index beside it.
"""

from pathlib import Path

import pytest

import kg2text
from kg2text.linking.storage import FORMAT
from kg2text.text.names import spellings

HERE = Path(__file__).parent
STORED = [HERE / f"index-format-{version}" for version in range(1, FORMAT + 1)]


@pytest.mark.parametrize("stored", STORED)
def test_a_stored_index_links_as_it_did_and_as_a_new_one_does(stored):
    expected = kg2text.read_examples(stored / "linked.jsonl")
    documents = [{"id": example.id, "keywords": example.keywords} for example in expected]
    assert kg2text.link(documents, stored / "graph.npz") == expected
    assert kg2text.link(documents, stored / "triples.csv", aliases=stored / "aliases.csv") == expected


def test_the_current_format_stores_names_as_keywords_are_spelt_today():
    index = kg2text.load_graph(STORED[-1] / "graph.npz").name_index
    assert index.spellings == [spellings(name) for name in index.names]
