import json

import pytest

from kg2text import UserError, read_examples

PAPER = {
    "title": "Sorting Socks by Touch .",
    "entities": ["touch sensor", "warp -- weft ratio", "laundry", "laundry"],
    "types": "<method> <metric> <task> <task>",
    "relations": ["warp -- weft ratio -- EVALUATE-FOR -- touch sensor"],
    "abstract": "a <method_0> sorts <task_2> .",
    "abstract_og": "a touch sensor sorts laundry .",
}


def test_a_paper_in_a_file_or_in_memory(save, notes):
    [example] = read_examples(save("val.json", json.dumps([PAPER], indent=2)))
    assert example.to_dict() == {
        "id": "1",
        "keywords": ["Sorting Socks by Touch ."],
        "triples": [["warp -- weft ratio", "evaluate for", "touch sensor"]],
        "entities": ["laundry"],
        "text": ["a touch sensor sorts laundry ."],
    }
    assert read_examples([PAPER]) == [example]
    assert not notes.messages


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"relations": ["a - b"]}, "field 'relations': expected head -- RELATION -- tail"),
        ({"entities": "a"}, "field 'entities': expected a list, got 'a'"),
        ({"entities": [["a"]]}, "field 'entities': expected text in the list"),
        ({"title": None}, "field 'title': expected text, got nothing"),
    ],
)
def test_bad_papers(save, change, message):
    with pytest.raises(UserError, match=rf"val\.json, line 1, item 2, {message}"):
        read_examples(save("val.json", json.dumps([PAPER, PAPER | change])))


ROW = (
    "Sorting Socks by Touch .\ttouch sensor ; warp -- weft ratio ; laundry ; laundry\t{types}\t1 5 0\t"
    "{abstract}\t0 2 -1\n"
).format(**PAPER)


def test_the_table_gives_the_same_paper(save, tmp_path):
    assert read_examples(save("val.tsv", ROW)) == read_examples([PAPER])
    save("relations.vocab", "A\nB\nC\nD\nE\nMADE-OF\n")
    assert read_examples(tmp_path / "val.tsv")[0].triples[0][1] == "made of"
    save("val.json", json.dumps([PAPER]))
    (tmp_path / "relations.vocab").unlink()
    with pytest.raises(UserError, match="would count twice"):
        read_examples(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "field"),
    [
        ("1 5 0", "1 7 0", "triples"),
        ("1 5 0", "1 5", "triples"),
        ("<task_2>", "<task_4>", "abstract"),
        ("laundry ; laundry", "laundry", "entities"),
    ],
)
def test_bad_rows(save, old, new, field):
    with pytest.raises(UserError, match=f"line 2, field '{field}'"):
        read_examples(save("val.tsv", ROW + ROW.replace(old, new)))


def test_the_validation_split_agrees_with_the_authors_table(corpora):
    examples = read_examples(corpora / "agenda/unprocessed.val.json")
    relations = (corpora / "agenda/relations.vocab").read_text().lower().replace("-", " ").splitlines()
    rows = (corpora / "agenda/preprocessed.val.tsv").read_text("utf-8").rstrip("\n").split("\n")
    assert len(examples) == 1000
    assert read_examples(corpora / "agenda/preprocessed.val.tsv") == examples
    for example, row in zip(examples, rows, strict=True):
        title, entities, _, triples, *_ = row.split("\t")
        names = [name.strip() for name in entities.split(" ; ")]
        indices = [map(int, triple.split()) for triple in triples.split(" ; ")]
        assert example.keywords == (title.strip(),)
        assert set(example.names) == set(names)
        assert set(example.triples) == {(names[s], relations[p], names[o]) for s, p, o in indices}
