import pytest

from kg2text import UserError, read_examples

CITATIONS = """\
PMID- 21
TI  - A title.
AB  - AIM: To rest. RESULTS: Sleep
      helped.
MH  - *Sleep/drug effects/*physiology
MH  - Aged, 80 and
      over
OT  - *sleep
OT  - a very long
      keyword
MHDA- 2001/01/01

PMID- 22
AB  -
MH  - Humans
"""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.nbib", CITATIONS),
        ("a.nbib.gz", CITATIONS.replace("\n\n", "\n")),
        ("pubmed-set.txt", "\ufeff\n" + CITATIONS.replace("\n", " \r\n")),
    ],
)
def test_headings_lose_their_qualifiers_and_wrapped_lines_are_joined(save, notes, name, text):
    [example] = read_examples(save(name, text))
    assert example.to_dict() == {
        "id": "21",
        "keywords": ["Sleep", "Aged, 80 and over", "a very long keyword"],
        "text": ["AIM: To rest. RESULTS: Sleep helped."],
    }
    assert "kept 1 of 2 records; dropped 1 without text" in notes.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("TY  - JOUR\n", "line 1: expected 'PMID- '"),
        ("PMID- 1\nAB  - One\nand two.\n", "line 3: expected a field"),
        ("\nPMID- x\n", "line 2, field 'PMID': expected a number"),
    ],
)
def test_bad_files(save, text, message):
    with pytest.raises(UserError, match=rf"a\.nbib, {message}"):
        read_examples(save("a.nbib", text))


@pytest.mark.parametrize(
    ("name", "count"), [("nbib/pubmed-balloongui-excerpt.nbib", 9), ("biopython/pubmed_result3.txt", 1)]
)
def test_saved_files_agree_with_biopython(corpora, name, count):
    medline = pytest.importorskip("Bio.Medline")
    path = corpora / "pubmed-samples" / name
    with path.open(encoding="utf-8") as file:
        expected = {r["PMID"]: " ".join(r["AB"].split()) for r in medline.parse(file) if "AB" in r}
    assert {example.id: example.text[0] for example in read_examples(path)} == expected
    assert len(expected) == count
