import json

import pytest

from kg2text import UserError, read_examples

TRIPLES = [
    ["[TABLECONTEXT]", "[TITLE]", '"Ferries"'],
    ["Ada", "TOP_SPEED_(KN)", "12"],
    ["Ada", "eatType", "pub"],
]
ENTRY = {"tripleset": TRIPLES, "annotations": [{"source": "x", "text": text} for text in ("A. ", "", "A.")]}
EXPECTED = {
    "id": "1",
    "triples": [
        ["[TABLECONTEXT]", "[title]", "Ferries"],
        ["Ada", "top speed (kn)", "12"],
        ["Ada", "eat type", "pub"],
    ],
    "text": ["A.", "A."],
}


def test_every_form_gives_the_same_example(save, tmp_path, notes):
    triples = "".join(f"<mtriple>{' | '.join(triple)}</mtriple>\r\n" for triple in TRIPLES)
    entry = f"<modifiedtripleset>{triples}</modifiedtripleset><lex>A.</lex><lex/><lex>A.</lex>"
    for source in (
        save("dev.json", json.dumps([ENTRY], indent=2)),
        save("dev.xml", f'<benchmark><entry category="MISC">{entry}</entry></benchmark>'),
        [{"tripleset": TRIPLES, "annotations": {"source": ["x"] * 3, "text": ["A.", "", "A."]}}],
        [{"tripleset": TRIPLES, "target": "A.", "references": ["A.", "", "A."]}],
    ):
        notes.clear()
        assert [example.to_dict() for example in read_examples(source)] == [EXPECTED]
        assert notes.text.endswith("empty references dropped: 1\n")
    with pytest.raises(UserError, match="would count twice"):
        read_examples(tmp_path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"tripleset": [["a", "b"]]}, "field 'tripleset': expected \\[subject"),
        ({"annotations": [{"source": "x"}]}, "in 'annotations', field 'text': expected text"),
    ],
)
def test_bad_entries(save, change, message):
    with pytest.raises(UserError, match=f"item 2, {message}"):
        read_examples(save("dev.json", json.dumps([ENTRY, ENTRY | change])))


def test_counts_of_the_dev_split(corpora):
    examples = read_examples(corpora / "dart/dart-v1.1.1-full-dev.json")
    relations = {relation for example in examples for _, relation, _ in example.triples}
    assert (len(examples), sum(len(e.text) for e in examples), len(relations)) == (2768, 6980, 419)
