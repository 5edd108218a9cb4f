import json
import re

import pytest

from kg2text import UserError, read_examples

EXPECTED = [
    {"id": "007", "triples": [["NA", "dose", "1.10"], ["NA", "is", "None"]], "text": ["One, two."]},
    {"id": "8", "triples": [["b", "r", "c"]], "text": ["Three."]},
]
HEADER = "id,subject,relation,object,text\n"
FIRST, SECOND, THIRD = '007,NA,dose,1.10,"One, two."\n', '007,NA,is,None,"One, two."\n', "8,b,r,c,Three.\n"


def as_dicts(source, **options):
    return [example.to_dict() for example in read_examples(source, **options)]


@pytest.mark.parametrize(
    "text",
    [
        HEADER + FIRST + SECOND + THIRD,
        HEADER + FIRST + THIRD + SECOND,
        HEADER + FIRST + "007,NA,is,None,\n" + THIRD,
        HEADER + FIRST + "007,NA,is,None,NA\n" + THIRD,
        HEADER + FIRST + ",NA,is,None,\n" + THIRD,
        HEADER + FIRST + SECOND.replace(", two", ",\xa0two") + THIRD,
        HEADER + '007,NA,dose,1.10,\n007,NA,is,None,\n007,,,,"One, two."\n' + THIRD,
        "Doc ID,Head,Predicate,Tail,Sentence\n" + FIRST + SECOND + THIRD,
        "example_id,source,rel,target,reference\n" + FIRST + SECOND + THIRD,
    ],
)
def test_rows_with_one_id_are_an_example(save, text):
    assert as_dicts(save("a.csv", text)) == EXPECTED


def test_flat_json_is_read_as_its_table(save):
    keys = ("id", "subject", "predicate", "object", "text")
    rows = [(e["id"], *triple, *e["text"]) for e in EXPECTED for triple in e["triples"]]
    records = [dict(zip(keys, row, strict=True)) for row in rows]
    assert as_dicts(records) == as_dicts(save("a.json", json.dumps(records))) == EXPECTED
    records[1]["object"] = None
    with pytest.raises(UserError, match=r"a\.jsonl, line 2, field 'object': the object is empty"):
        read_examples(save("a.jsonl", "\n".join(map(json.dumps, records))))


def test_each_reference_may_repeat_the_triples(save):
    rows = "".join(f"1,a,r,{object_},{text}\n" for text in ("x", "y", "x") for object_ in "bc")
    [example] = read_examples(save("a.csv", HEADER + rows))
    assert (len(example.triples), example.text) == (2, ("x", "x", "y"))


def test_without_an_id_the_text_groups_the_rows(save, notes):
    examples = read_examples(
        save("a.csv", "s,p,o,text,keywords\na,r,b,x,k\na,r,c,,K;l\nd,r,e,y,\na,r,f,x,\n")
    )
    assert [(e.id, len(e.triples), e.keywords) for e in examples] == [("1", 3, ("k", "l")), ("2", 1, ())]
    assert "rows without a text, joined to the example above: 1" in notes.text


def test_an_id_that_may_only_number_the_rows_is_ambiguous(save, cli):
    path = save("a.csv", HEADER + "1,a,r,b,x\n2,a,r,c,x\n3,d,r,e,y\n")
    assert "--id-column 'text'" in cli("convert", path).stderr
    assert [cli("convert", path, "--id-column", name).stdout.count("\n") for name in ("text", "id")] == [2, 3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "1,a,r,b,x\n1,a,,c,x\n", "line 3, field 'relation': the relation is empty"),
        (HEADER + ",a,r,b,x\n", "line 2, field 'id': empty"),
        (HEADER + "1,a,r,b,x\n,c,r,d,y\n", "line 3, field 'id': empty"),
        (
            "id,doc id,s,p,o\n1,1,a,r,b\n",
            "grouped by 'id' or 'doc id'; choose with `kg2text convert --id-column`",
        ),
        (
            "id,s,p,o,group\n1,a,r,b,x\n1,a,r,c,y\n",
            "line 3, field 'group': an earlier row with this id has 'x'",
        ),
    ],
)
def test_bad_tables(save, text, message):
    with pytest.raises(UserError, match=re.escape(message)):
        read_examples(save("a.csv", text))


@pytest.mark.parametrize("bad", ["007,NA,,None,\n", "007,NA,is,None,One, two.\n"])
def test_a_bad_row_takes_its_whole_example_with_it(save, bad):
    assert as_dicts(save("a.csv", HEADER + FIRST + bad + THIRD), skip_invalid=True) == EXPECTED[1:]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Head,Relation,Tail\na,r,b\nb,keyword,c\n"),
        ("a.tsv", "a\tr\tb\nb\tkeyword\tc\n"),
        ("a.ttl", "<#a> <#r> <#b> . <#b> <#keyword> 'c' ."),
    ],
)
def test_a_graph_by_itself_is_one_example(save, tmp_path, notes, name, text):
    for source in (save(name, text), tmp_path):
        [example] = read_examples(source)
        assert (example.names, [triple[1] for triple in example.triples]) == (
            ("a", "b", "c"),
            ["r", "keyword"],
        )
    save("b.jsonl", '{"keywords": ["k"]}')
    assert as_dicts(tmp_path) == [{"id": "1", "keywords": ["k"]}]
    assert f"skipped {tmp_path / name}: a graph" in notes.text


def test_a_title_above_a_graph_is_mentioned_once_though_the_file_is_opened_twice(save, notes):
    read_examples(save("g.csv", "My graph\nsubject,relation,object\na,treats,b\n"))
    assert notes.text.count("lines above the header skipped: 1") == 1
