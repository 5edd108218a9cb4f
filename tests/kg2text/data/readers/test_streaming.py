import json
import re
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg2text import UserError, read_examples
from kg2text.data.readers import jsonl
from kg2text.data.readers.base import ReadOptions
from kg2text.io import streams

VALUES = st.recursive(
    st.none() | st.booleans() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=8,
)


@given(
    st.lists(st.dictionaries(st.text(max_size=3), VALUES, max_size=3), max_size=5),
    st.sampled_from([None, 1]),
    st.integers(1, 20),
)
def test_an_array_equals_json_loads_wherever_it_is_cut(tmp_path_factory, items, indent, piece):
    path = tmp_path_factory.getbasetemp() / "array.json"
    path.write_text(json.dumps(items, indent=indent))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(streams, "PIECE", piece)
        patch.setattr(jsonl, "PIECE", piece)
        assert [record.fields for record in jsonl.read_jsonl(path, ReadOptions())] == items


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        (',\n{"keywords": "b"}]', "line 4, item 2, field 'keywords': expected a list"),
        (',\n{"keywords":\n["b",]}]', "line 5: not valid JSON"),
        ('\n{"keywords": ["b"]}]', "line 4: not valid JSON (expected ',' or ']' after item 1)"),
        (',\n{"keywords": ["b', "line 4: not valid JSON (Unterminated string"),
        ("", "line 3: not valid JSON (expected ',' or ']'"),
        ("]\n[]", "line 4: not valid JSON (more follows"),
        pytest.param(",\n" + "[" * 100_000, "line 4, item 2: nested too deeply", id="deep"),
    ],
)
def test_errors_in_an_array_name_the_line(save, rest, message):
    path = save("a.json", '\n[\n{"keywords": ["a"]}' + rest)
    with pytest.raises(UserError, match=re.escape(f"{path}, {message}")):
        read_examples(path)


def test_a_bad_byte_far_into_a_file_is_placed(save):
    path = save("a.jsonl", '{"keywords": ["a"]}\n' * 999 + '{"keywords": ["é"]}\n', "latin-1")
    with pytest.raises(UserError, match="line 1000: not UTF-8 text"):
        read_examples(path)


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.xml.gz", "a.csv.gz", "a.nbib.gz", "a.txt.gz"])
@pytest.mark.parametrize("damage", [lambda data: data[:-12], lambda data: b"plain text"])
def test_a_damaged_gzip_file(save, name, damage):
    path = save(name, " " * 1000)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(UserError, match="not a whole gzip file"):
        read_examples(path)


PADDING = "x" * 10_000
RECORD = json.dumps({"keywords": ["a"], "text": "b", "padding": PADDING})
ARTICLE = (
    "<PubmedArticle><MedlineCitation><PMID>1</PMID><Article><Abstract><AbstractText>b</AbstractText>"
    f"</Abstract></Article><KeywordList><Keyword>a</Keyword></KeywordList><CoiStatement>{PADDING}"
    "</CoiStatement></MedlineCitation></PubmedArticle>"
)
LAYOUTS = {
    "a.jsonl": ("", RECORD, "\n", ""),
    "a.json": ("[", RECORD, ",", "]"),
    "a.xml.gz": ("<PubmedArticleSet>", ARTICLE, "", "</PubmedArticleSet>"),
    "a.nbib": ("", f"PMID- 1\nAB  - b\nOT  - a\nCOIS- {PADDING}\n", "\n", ""),
    "a.csv": ("keywords,text,padding\n", f"a,b,{PADDING}", "\n", ""),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_what_is_not_kept_does_not_pile_up(save, name):
    head, record, joint, tail = LAYOUTS[name]
    read_examples(save(name, head + record + tail))  # Imports and caches are not the file's cost.
    text = head + joint.join([record] * 500) + tail
    path = save(name, text)
    tracemalloc.start()
    try:
        read_examples(path)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < len(text) / 3
