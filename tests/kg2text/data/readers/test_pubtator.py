import pytest

from kg2text import UserError, read_examples
from kg2text.data.readers.pubtator import ConceptMention, parse_pubtator

PAPER = """\
71|t|Zorvane and skin or eye rash.
71|a|ZORVANE gave | itching, unlike X9.
71\t0\t7\tZorvane\tChemical\tC1
71\t12\t28\tskin or eye rash\tDisease\tD1|D2\tskin rash|eye rash
71\t30\t37\tZORVANE\tChemical\tC1
71\t45\t52\titching\tDisease\tD1
71\t61\t63\tX9\tChemical\t-1
71\tCID\tC1\tD1
71\tPositive_Correlation\tC1\tD2\tNovel
"""


def test_mentions_keep_offsets_types_and_ids(save):
    [paper] = parse_pubtator(save("a.txt", PAPER))
    assert all(paper.text[mention.start : mention.end] == mention.text for mention in paper.mentions)
    assert paper.mentions[1] == ConceptMention(
        12, 28, "skin or eye rash", "Disease", ("D1", "D2"), ("skin rash", "eye rash")
    )
    assert paper.mentions[-1].ids == ()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.PubTator.txt", PAPER),
        ("a.pubtator.gz", PAPER.rstrip()),
        ("a.txt", "\ufeff\n" + PAPER.replace("\n", " \t\r\n\r\n")),
        ("a.txt", PAPER + PAPER),
    ],
)
def test_relations_become_named_triples(save, name, text):
    [example] = read_examples(save(name, text))
    assert example.to_dict() == {
        "id": "71",
        "keywords": ["Zorvane", "skin or eye rash", "itching", "X9"],
        "triples": [["Zorvane", "induces", "itching"], ["Zorvane", "positive correlation", "eye rash"]],
        "text": ["Zorvane and skin or eye rash. ZORVANE gave | itching, unlike X9."],
    }


def test_the_id_of_a_variant_is_not_cut(save):
    [paper] = parse_pubtator(save("a.txt", "1|t|A5G\n1\t0\t3\tA5G\tSequenceVariant\tc|SUB|A|5|G\n"))
    assert paper.mentions[0].ids == ("c|SUB|A|5|G",)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("71\tCID\tC1\tD9", ": no mention in 71 has the id 'D9'"),
        ("71\t1\t2x\ta\tDisease\tD1", ", field 'end': expected an offset"),
        ("72\t1\t2\ta\tDisease\tD1", ", field 'PMID': no title line"),
        ("71 1 2 a Disease D1", ": expected a mention"),
        ("71|a|Again.", ": a second abstract"),
    ],
)
def test_bad_lines(save, line, message):
    with pytest.raises(UserError, match=rf"a\.txt, line 10{message}"):
        read_examples(save("a.txt", PAPER + line))


def test_other_text_in_a_folder_is_skipped_with_a_warning(save, notes):
    save("a.txt", PAPER)
    readme = save("README.txt", "About these files")
    assert len(read_examples(readme.parent)) == 1
    assert notes.messages == [f"skipped {readme}: not PubTator, MEDLINE, JSON or a table"]


def test_counts_of_bc5cdr(corpora):
    types = []
    for part, relations in (("Training", 1038), ("Development", 1012), ("Test", 1066)):
        path = corpora / f"bc5cdr/CDR_{part}Set.PubTator.txt"
        examples = read_examples(path)
        assert (len(examples), sum(len(example.triples) for example in examples)) == (500, relations)
        for paper in parse_pubtator(path):
            assert all(paper.text[m.start : m.end] == m.text for m in paper.mentions)
            types += [mention.type for mention in paper.mentions]
    assert (types.count("Chemical"), types.count("Disease")) == (15_935, 12_850)
