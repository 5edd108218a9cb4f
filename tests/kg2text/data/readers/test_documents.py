import re

import pytest

from kg2text import UserError, read_examples

CLEAN = 'pmid,keywords,abstract\n11,"Pain; Drugs, Generic",It hurt.\n12,NA;007,1.10\n'
EXPECTED = [
    {"id": "11", "keywords": ["Pain", "Drugs, Generic"], "text": ["It hurt."]},
    {"id": "12", "keywords": ["NA", "007"], "text": ["1.10"]},
]


def as_dicts(path, **options):
    return [example.to_dict() for example in read_examples(path, **options)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", CLEAN),
        ("a.CSV.gz", "\ufeff" + CLEAN.replace("\n", "\r\n,,\r\n")),
        ("a.csv", "Keywords\n\n" + CLEAN),
        ("a.csv", CLEAN.replace(", Generic", ",\nGeneric").replace("NA;007", '"NA\n007"')),
        ("a.csv", 'PubMed ID;Text;MeSH\n11.0;It hurt.;"Pain;Drugs, Generic;"\n12.0;1.10;NA|007\n'),
        ("a.txt", "摘要\t关键词\tPMID\nIt hurt.\tPain；Drugs, Generic\t11\n1.10\tNA；007\t12\n"),
        ("a.tsv", "id\tkeywords\ttext\n11\t['Pain', 'Drugs, Generic']\tIt hurt.\n12\t['NA', '007']\t1.10\n"),
        ("a.csv", 'pmid,MeSH Terms,Keywords,text\n11,Pain,"pain;Drugs, Generic",It hurt.\n12,NA,007,1.10'),
    ],
)
def test_tables_as_people_save_them(save, name, text):
    assert as_dicts(save(name, text)) == EXPECTED


def test_the_pmid_is_the_key_and_what_is_dropped_is_counted(save, tmp_path, notes):
    header = "id,title,pmid,keywords,abstract\n"
    first = save("a.csv", header + "1,t,11,a,x\n2,t,12,a,\n3,t,13,,x\n4,t,14,a,[No abstract available]\n")
    save("b.csv", header + "1,t,11,a,x\n2,t,12,a,y\n3,t,NA,a,z\n")
    assert [example.id for example in read_examples(tmp_path)] == ["11", "12", "3"]
    assert notes.messages == [
        f"{first}: ignored columns: title",
        f"{tmp_path}: kept 3 of 7 records; dropped 2 without text, 1 without keywords, 1 repeated",
    ]


def test_a_mark_for_a_missing_text_is_no_text(save, notes):
    path = save("a.csv", "keywords,abstract\na,NA\nb,#N/A\nc,NULL\nd,NA inhibitors work.\n")
    assert [example.keywords for example in read_examples(path)] == [("d",)]
    assert "dropped 3 without text" in notes.text


def test_only_a_mesh_column_loses_qualifiers_and_stars(save):
    path = save("a.csv", "MeSH Terms,keywords,text\n*Gout/therapy; Pain/*etiology; Gout/urine,HIV/AIDS,x\n")
    assert read_examples(path)[0].keywords == ("Gout", "Pain", "HIV/AIDS")


def test_keywords_alone_are_inputs(save, notes):
    path = save("a.csv", "Keywords,group,PMID\na; b,new,9\na; b,new,9\n")
    assert as_dicts(path) == [{"id": "9", "keywords": ["a", "b"], "group": "new"}]
    assert "no text column" in notes.text


@pytest.mark.parametrize("more", ["", 'stray;,z\n"cough, dry",z\n'])
def test_mostly_commas_are_ambiguous(save, more):
    path = save("a.csv", 'keywords,text\nfever,x\n"pain, acute",y\n' + more)
    with pytest.raises(UserError, match=r"line 3, field 'keywords'.*--keyword-separator ','"):
        read_examples(path)
    assert read_examples(path, keyword_separator=",")[1].keywords == ("pain", "acute")
    assert read_examples(path, keyword_separator=";")[1].keywords == ("pain, acute",)


def test_columns_can_be_named(save, cli):
    path = save("a.csv", "drug,tags,body,abstract\nzorvane,a/b,Long.,Short.\n")
    columns = ["--keyword-column=Drug", "--keyword-column=tags", "--text-column=body"]
    assert cli("convert", path, *columns, "--keyword-separator=/") == (
        0,
        '{"id": "1", "keywords": ["zorvane", "a", "b"], "text": ["Long."]}\n',
        f"{path}: ignored columns: abstract\n",
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tags,text\na,b\n", "(line 1 has 'tags', 'text'); `kg2text convert --keyword-column`"),
        ("drug,source\nzorvane,MeSH\nzorvine,FDA\n", "--keyword-column"),
        ("keywords,text,abstract\na,b,c\n", "--text-column"),
        ("pmid,keywords,text\n1.1E+07,a,b\n", "line 2, field 'pmid': expected a PMID"),
        ("id,keywords,text\n1,a,b\n1,c,d\n", "the id '1' is used twice"),
        ("triples,text\na | b,c\n", "line 2, field 'triples': expected subject | relation | object"),
        ("keywords,text\na,b,c\n", "line 2: 3 cells"),
        ("keywords,text\na,\n", "holds no examples; records dropped: 1 without text"),
    ],
)
def test_bad_tables(save, text, message):
    with pytest.raises(UserError, match=re.escape(message)):
        read_examples(save("a.csv", text))


TRIPLES = [["a; b", "dose", "1.10"], ["it's", "r", "007"]]


@pytest.mark.parametrize(
    "cell",
    [
        "a; b | dose | 1.10\nit's|r|007",
        '[["a; b", "dose", 1.10], ["it\'s", "r", "007"]]',
        "[('a; b', 'dose', 1.10), (\"it's\", 'r', '007')]",
        "[array(['a; b', 'dose', '1.10'], dtype=object)\n array([\"it's\", 'r', '007'], dtype=object)]",
        '[{"head": "a; b", "relation": "dose", "tail": 1.10}, "it\\u0027s | r | 007"]',
    ],
)
def test_triples_in_one_cell(save, cell):
    quoted = cell.replace('"', '""')
    assert as_dicts(save("a.csv", f'Triples\n"{quoted}"\n')) == [{"id": "1", "triples": TRIPLES}]


def test_several_references_and_lone_entities(save, notes):
    table = "triples,entities,Text 1,Text 2\na|r|b; b|r|c,['d' 'e'],Same.,Same.\na|r|b,,['x' 'y'],\n"
    first, second = read_examples(save("a.csv", table))
    assert (len(first.triples), first.entities, first.text) == (2, ("d", "e"), ("Same.", "Same."))
    assert second.text == ("x", "y")
    assert "empty references dropped: 1" in notes.text


@pytest.mark.parametrize(
    "text", ["[1]", "[Effects of 'rest'] [sic]", "{a}", "[[['a']]]", "('rest')", "(1, 2)"]
)
def test_brackets_in_a_text_are_no_list(save, text):
    assert read_examples(save("a.csv", f"keywords;text\na;{text}\n"))[0].text == (text,)


def test_a_less_usual_text_column_is_named(save, notes):
    assert read_examples(save("a.csv", "keywords,Summary\na,b\n"))[0].text == ("b",)
    assert "read from the column 'Summary'" in notes.text


def test_another_encoding_must_be_named(save):
    path = save("a.csv", "关键词,摘要\n疼痛,止痛。\n", "gb18030")
    with pytest.raises(UserError, match="--encoding"):
        read_examples(path)
    assert read_examples(path, "gb18030")[0].keywords == ("疼痛",)


def test_counts_of_the_cohen_abstracts(corpora, notes):
    examples = read_examples(corpora / "cohen2006")
    assert len(examples) == 10_176
    assert "kept 10,176 of 12,053 records" in notes.text
    assert any("Analgesics, Opioid" in example.keywords for example in examples)


@pytest.mark.parametrize(
    ("cell", "keywords"),
    [("('a', 'b, c')", ("a", "b, c")), ("{'a', 'b'}", ("a", "b")), ("('a',)", ("a",)), ("set()", ())],
)
def test_a_tuple_or_a_set_in_a_cell_is_a_list(save, cell, keywords):
    assert read_examples(save("a.csv", f'keywords,entities\n"{cell}",e\n'))[0].keywords == keywords
