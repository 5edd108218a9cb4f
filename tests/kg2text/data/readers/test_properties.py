"""What holds for every format: however a file is saved, whichever record is bad, however it is damaged."""

import csv
import io
import json
from random import Random
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from kg2text import Example, UserError, read_examples

# Without what has a meaning in a cell or in WebNLG: bars, brackets, underscores, capitals and outer quotes.
WORDS = st.sampled_from(["NA", "None", "007", "1.10", "a, b", "c; d", 'x "y" z', "é", "药", "<i> &", "it's"])
TRIPLES = st.lists(
    st.tuples(WORDS, st.sampled_from(["r", "is a"]), WORDS), min_size=1, max_size=3, unique=True
)
CORPORA = st.lists(st.tuples(TRIPLES, WORDS), min_size=1, max_size=3)


def triple_rows(examples):
    rows = [[e.id, *triple, *e.text] for e in examples for triple in e.triples]
    return [["ID", " Head", "relation ", "TAIL", "Text"], *rows]


def document_rows(examples):
    return [["triples", "abstract"], *(["\n".join(map(" | ".join, e.triples)), *e.text] for e in examples)]


def xml(examples):
    def entry(example):
        triples = "".join(f"<mtriple>{escape(' | '.join(t))}</mtriple>\n" for t in example.triples)
        text = escape(example.text[0])
        return f"<entry><modifiedtripleset>{triples}</modifiedtripleset><lex> {text}</lex></entry>"

    return f"<benchmark>\n{''.join(map(entry, examples))}</benchmark>\n"


def examples_of(corpus):
    return [Example(id=n, triples=triples, text=f"{n} {text}") for n, (triples, text) in enumerate(corpus, 1)]


@given(
    CORPORA,
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gb18030"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(",;\t"),
    st.sampled_from([[], [["My data"], []], [["Exported", "today"]]]),
)
def test_however_it_is_saved_a_corpus_is_the_same(
    tmp_path_factory, corpus, encoding, newline, delimiter, title
):
    examples, folder = examples_of(corpus), tmp_path_factory.getbasetemp()
    records = [example.to_dict() for example in examples]
    texts = [
        ("a.jsonl", "\n\n".join(json.dumps(record, ensure_ascii=False) for record in records)),
        ("a.json", json.dumps(records, indent=1, ensure_ascii=False)),
        ("a.xml", xml(examples)),
    ]
    for layout in (triple_rows, document_rows):
        header, *rows = layout(examples)
        csv.writer(text := io.StringIO(), delimiter=delimiter, lineterminator="\n").writerows(
            [*title, header, [""] * len(header), *rows]
        )
        texts.append(("a.csv", text.getvalue()))
    for name, text in texts:
        (folder / name).write_text(text, encoding, newline=newline)
        assert read_examples(folder / name, encoding if encoding == "gb18030" else None) == examples


@pytest.mark.parametrize("layout", [triple_rows, document_rows])
def test_a_workbook_is_the_same_as_its_csv(tmp_path, layout):
    examples = examples_of([([("NA", "r", "007"), ("1.10", "r", "a, b")], "药"), ([("a", "r", "None")], "é")])
    book = Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("train")
    for row in [["My data"], [], *layout(examples)]:
        sheet.append([None, *row])
    book.save(tmp_path / "a.xlsx")
    assert read_examples(tmp_path / "a.xlsx") == examples
    book.copy_worksheet(sheet).title = "test"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(UserError, match=r"sheet 'train' and sheet 'test' hold examples; .* --sheet"):
        read_examples(tmp_path / "a.xlsx")
    assert read_examples(tmp_path / "a.xlsx", sheets="test") == examples


ENTRY = "<entry><modifiedtripleset><mtriple>{}</mtriple></modifiedtripleset><lex>é</lex></entry>\n"
ARTICLE = (
    "<PubmedArticle><MedlineCitation><PMID>{}</PMID><Article><Abstract><AbstractText>é</AbstractText></Abstract>"
    "</Article><KeywordList><Keyword>k</Keyword></KeywordList></MedlineCitation></PubmedArticle>\n"
)
PAPER = "{0}|t|é\n{0}|a|b\n{0}\t{1}\t1\té\tChemical\tD1\n{0}\tCID\tD1\tD1\n\n"
# Three records each, of which the second is bad.
FILES = {
    "a.jsonl": '{"keywords": ["é"]}\n{"keywords": \n{"triples": [["a", "r", 1.10]], "text": "b"}\n',
    "a.json": '[{"tripleset": [["é", "R", "b"]]},\n{"tripleset": 1},\n{"keywords": ["a"]}]',
    "documents.csv": 'keywords,text\né,"a, b"\nc,"d\ne;f,g\n',
    "lists.csv": "triples,text\n\"[['é', 'r', 1]]\",a\nb|c,d\ne|r|f,\"['g', 'h']\"\n",
    "rows.tsv": "id\ts\tp\to\ttext\n1\té\tr\tb\tx\n2\ta\t\tb\ty\n3\ta\tr\tb\tz\n3\ta\tr\tc\t\n",
    "agenda.tsv": "".join(f"é\ta ; b\t<task> <task>\t0 {n} 1\t<task_0> .\t0 -1\n" for n in (1, 9, 2)),
    "webnlg.xml": f"<b>{''.join(map(ENTRY.format, ['a | r | b', 'a', 'c | r | d']))}</b>",
    "pubmed.xml": f"<PubmedArticleSet>{''.join(map(ARTICLE.format, [1, '', 3]))}</PubmedArticleSet>",
    "a.nbib": "".join(
        f"PMID- {n}\n{tag}é\n  b\nOT  - k\n" for n, tag in enumerate(["AB  - ", "?", "AB  - "], 1)
    ),
    "pubtator.txt": "".join(PAPER.format(n, start) for n, start in enumerate(["0", "0x", "0"], 1)),
}
GRAPHS = {
    "a.ttl": "@prefix : <a:> . :a :b [ :c 'é'@fr, 1.10 ], (:d) .",
    "a.rdf": '<!DOCTYPE r [<!ENTITY e "a:">]>'
    '<r:Description xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" '
    'r:about="&e;b"><r:value xml:lang="fr">é</r:value></r:Description>',
}


@pytest.mark.parametrize("name", FILES)
def test_a_bad_record_is_placed_or_skipped_and_counted(save, cli, name):
    path = save(name, FILES[name])
    code, stdout, stderr = cli("convert", path)
    assert (code, stdout) == (2, "")
    assert stderr.startswith(f"error: {path}, line ")
    assert "--skip-invalid" in stderr
    code, stdout, stderr = cli("convert", path, "--skip-invalid")
    assert [json.loads(line)["id"] for line in stdout.splitlines()] == ["1", "3"]
    assert f"skipped {path}, line " in stderr
    assert "kept 2 of 3 records; dropped 1 invalid" in stderr


@pytest.mark.parametrize("name", [*FILES, *GRAPHS])
@pytest.mark.parametrize("encoding", ["cp1252", "gbk"])
def test_a_legacy_encoding_is_asked_for_and_then_read(save, name, encoding):
    text = (FILES | GRAPHS)[name]
    expected = read_examples(save(name, text), skip_invalid=True)
    with pytest.raises(UserError, match="--encoding"):
        read_examples(path := save(name, text, encoding), skip_invalid=True)
    assert read_examples(path, encoding, skip_invalid=True) == expected
    assert read_examples(save(name, text, "utf-16"), skip_invalid=True) == expected


@pytest.mark.parametrize("name", [*FILES, *GRAPHS])
def test_a_damaged_file_gives_sound_examples_or_a_message(tmp_path, name):
    random, whole, refused = Random(name), (FILES | GRAPHS)[name].encode(), 0
    for _ in range(60):
        data = bytearray(whole)
        for _ in range(random.randint(1, 3)):
            at, source = random.randrange(len(data) + 1), random.randrange(len(whole))
            scraps = [
                whole[source : source + random.randint(0, 9)],
                random.choice(b'"\n\t,[{<\\\xff\0').to_bytes(),
            ]
            data[at : at + random.randint(0, 4)] = random.choice(scraps)
        (tmp_path / name).write_bytes(data)
        try:
            for example in read_examples(tmp_path / name, skip_invalid=True):
                assert Example(**json.loads(json.dumps(example.to_dict()))) == example
        except UserError:
            refused += 1
    assert 0 < refused < 60


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "title,abstract,year\nt,é,2020\n"),
        ("a.jsonl", '{"text": "é"}'),
        ("a.xml", ARTICLE.format(1).replace("<Keyword>k</Keyword>", "")),
        ("a.nbib", "PMID- 1\nAB  - é\n"),
        ("a.txt", "1|t|é\n"),
    ],
)
def test_a_text_alone_is_kept_only_if_asked_for(save, name, text):
    with pytest.raises(UserError):
        read_examples(path := save(name, text))
    assert [example.to_dict() for example in read_examples(path, texts_alone=True)] == [
        {"id": "1", "text": ["é"]}
    ]
