import gzip
import json
import tracemalloc

import pytest

from kg2text import UserError, read_examples
from kg2text.io.limits import DEEPEST, LONGEST_RECORD

MEGABYTE = 1 << 20


@pytest.mark.parametrize(
    ("name", "start", "filler"),
    [
        ("a.jsonl", '{"text": "', "a"),
        ("a.json", '[{"text": "', "a"),
        ("a.csv", "keywords,text\na,", "a"),
        ("a.csv", 'keywords,text\na,"', "a" * 9999 + "\n"),
        ("a.xml", "<benchmark><entry><lex>", "a"),
        ("a.nbib", "PMID- 1\n", "AB  - " + "a" * 9999 + "\n"),
        ("a.nt", '<a:a> <a:b> "', "a"),
    ],
    ids=range(7),
)
def test_an_endless_record_is_refused_before_it_is_in_memory(tmp_path, name, start, filler):
    path = tmp_path / f"{name}.gz"
    path.write_bytes(
        gzip.compress(start.encode()) + gzip.compress((filler * (MEGABYTE // len(filler))).encode()) * 300
    )
    tracemalloc.start()
    try:
        with pytest.raises(UserError, match="longer than the limit of 10,000,000 characters"):
            read_examples(path)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 10 * LONGEST_RECORD


def nested(name, levels):
    if name == "a.xml":
        triples = "<modifiedtripleset><mtriple>a|r|b</mtriple></modifiedtripleset>"
        return f"<entry>{triples}{'<i>' * (levels - 1)}{'</i>' * (levels - 1)}</entry>"
    record = f'{{"keywords": ["a"], "more": {"[" * (levels - 1)}{"]" * (levels - 1)}}}'
    return f"[{record}]" if name == "a.json" else record


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.xml"])
def test_nesting(save, name):
    assert len(read_examples(save(name, nested(name, DEEPEST)))) == 1
    for levels in (DEEPEST + 1, 100_000):
        with pytest.raises(UserError, match=r"line 1.*nested too deeply; the limit is 200"):
            read_examples(save(name, nested(name, levels)))


@pytest.mark.parametrize(
    ("within", "past", "message"),
    [
        ({"keywords": ["a"] * 1000}, {"keywords": ["a"] * 1001}, "1,001 triples, lone entities and keywords"),
        ({"entities": ["a" * 1000]}, {"triples": [["a", "r" * 1001, "b"]]}, "1,001 characters in one name"),
        (
            {"keywords": ["a"], "text": "a" * 20_000},
            {"keywords": ["a"], "text": "a" * 20_001},
            "20,001 characters in one text",
        ),
    ],
)
def test_an_example_past_a_limit_is_placed_and_can_be_skipped(save, within, past, message):
    path = save("a.jsonl", f"{json.dumps(within)}\n{json.dumps(past)}\n")
    with pytest.raises(UserError, match=f"line 2: example 2 has {message}"):
        read_examples(path, to_train=True)
    assert len(read_examples(path, to_train=True, skip_invalid=True)) == 1


def test_a_long_text_is_refused_only_for_training():
    assert len(read_examples([{"keywords": ["a"], "text": "a" * 20_001}])[0].text[0]) == 20_001


def test_a_large_graph_is_no_example(save):
    with pytest.raises(UserError, match=r"1,000 triples of one example; .* --graph"):
        read_examples(save("a.csv", "".join(f"a,r,{number}\n" for number in range(1001))))
