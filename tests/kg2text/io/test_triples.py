import subprocess
import sys

import pytest
from openpyxl import Workbook

from kg2text.errors import UserError
from kg2text.io.aliases import read_aliases
from kg2text.io.graph_files import read_statements

TRIPLES = [("NA", "treats", "Pain, Acute"), ("007", "dose", "1.10")]


@pytest.fixture
def read(tmp_path, log):
    """Gives the facts and the notes of one table, through a mapping's name or its text."""

    def run(table, mapping=None):
        (tmp_path / "g.csv").write_text(table, encoding="utf-8")
        if mapping and ":" in mapping:
            (tmp_path / "m.yaml").write_text(mapping, encoding="utf-8")
            mapping = tmp_path / "m.yaml"
        log.clear()
        facts = list(read_statements([tmp_path / "g.csv"], [mapping] if mapping else []))
        return facts, "\n".join(log.messages)

    return run


@pytest.mark.parametrize(
    "table",
    [
        'subject,predicate,object\nNA,treats,"Pain, Acute"\n007,dose,1.10\n',
        "My graph\nTail;HEAD;Relation;source\nPain, Acute;NA;treats;x\n1.10;007;dose;y\n",
        "drug\trelation\tdisease\nNA\ttreats\tPain, Acute\n007\tdose\t1.10\n",
        "头实体\t尾实体\t关系\nNA\tPain, Acute\ttreats\n007\t1.10\tdose\n",
        "NA\ttreats\tPain, Acute\n007\tdose\t1.10\n",
        "NA | treats | Pain, Acute\n007 | dose | 1.10\n",
    ],
)
def test_triple_tables(read, table):
    facts, notes = read(table)
    assert facts == TRIPLES
    assert ("no header" in notes) == table.startswith("NA")


@pytest.mark.parametrize("table", ["a;dose;1,5\n", "sep=;\na;dose;1,5\n", ";;a;dose;1,5\n"])
def test_a_graph_with_no_header_from_a_european_spreadsheet(read, table):
    assert read(table)[0] == [("a", "dose", "1,5")]


@pytest.mark.parametrize(
    ("table", "mapping", "message"),
    [
        ("head,relation,tail\na,r,b\nc,,d\n", None, "line 3: the relation is empty"),
        ("drug,disease\na,b\n", None, "--mapping .* line 1 has 'drug', 'disease'"),
        ("drug,disease,relation\na,b,r\n", None, "expected the columns"),
        ("x_name,y_name,display_relation\na,b,r\n", None, "expected the columns"),
        ("药物,疾病,关系\na,b,r\n", None, "expected the columns"),
        ("id,keywords,abstract\n1,a,b\n", None, "expected the columns"),
        ("a,b,c\n", "cmkg", "neither a file nor one of cmekg, drugcentral, mesh"),
        ("a,b,c\n", "{subject: a, relation: r, object: x}", "fits no file: none has the columns a, x"),
        ("a,b,c\n", "{subject: a, relation: r, objekt: b}", "rule 1: unknown key 'objekt'"),
        ("a,b,c\n", "{subject: a, object: b}", "either 'relation'"),
        ("a,b,c\n", "{subject: [a], relation: r, object: b}", "key 'subject'"),
        ("a,b,c\n", "subject: [", "not valid YAML"),
        ("n,c\na,1\nb,1\n", "{subject: n, relation: r, tree: c}", "line 3: the code '1' has two names"),
    ],
)
def test_a_bad_graph_names_the_cause(read, table, mapping, message):
    with pytest.raises(UserError, match=message):
        read(table, mapping)


def test_rules_filter_rows_as_text_and_count_them(read):
    table = "Drug Name,use,risk,banned,phase\na,b,c,no,03\nd,e,,no,04\nf,g,h,yes,03\ni,j,k,no,3\n"
    facts, notes = read(
        table,
        """
        - {subject: drug_name, relation: treats, object: use, keep: {banned: no, phase: [03, 04]}}
        - {subject: drug_name, relation: causes, object: risk, skip: {banned: Y*}}
        - {subject: drug_name, relation: other, object: use, file: other*}
        """,
    )
    assert facts == [("a", "treats", "b"), ("a", "causes", "c"), ("d", "treats", "e"), ("i", "causes", "k")]
    assert "filters out: 3" in notes
    assert "empty cell: 1" in notes
    assert "a rule that read no file" in notes


def test_relations_can_be_dropped(read):
    mapping = "{subject: a, relation_column: r, object: b, drop: part_of}"
    assert read("a,r,b\nx,has_part,y\ny,PART_OF,x\n", mapping)[0] == [("x", "has_part", "y")]


def test_drugcentral_keeps_agonists_and_antagonists_apart(read):
    facts, _ = read("DRUG_NAME,TARGET_NAME,ACTION_TYPE\nonol,R1,AGONIST\noffol,R1,ANTAGONIST\n")
    assert facts == [("onol", "agonist of", "R1"), ("offol", "antagonist of", "R1")]


def test_mesh_gives_parents_in_its_medical_branches(read):
    rows = "Leaf,C99.1.2\nTwig,C99.1\nRoot,C99\nLeaf,F03.5\nMind,F03\nYoung,M01.1\nPeople,M01\n"
    facts, _ = read("mesh_name,mesh_tree_number\n" + rows)
    assert {fact[::2] for fact in facts} == {
        ("Leaf", "Twig"),
        ("Twig", "Root"),
        ("Leaf", "Mind"),
        ("Root",),
        ("Mind",),
    }


def test_cmekg_gives_each_fact_from_one_end(read):
    rows = "甲,to_treat,乙\n乙...,treated_by,甲\n丙,treated_by,甲\n乙,related_to,丙\n丙,related_to,乙\n"
    rows += "乙,complication_to,丁\n丁,complication_to,乙\n"  # Given both ways, so worded with no direction.
    facts, _ = read("HEAD,RELATION,TAIL\n" + rows, "cmekg")
    assert set(facts) == {
        ("甲", "治疗", "乙"),
        ("甲", "治疗", "丙"),
        ("丙", "相关", "乙"),
        ("丁", "合并", "乙"),
    }


def test_a_folder_is_read_for_its_tables(tmp_path):
    for name in ("b/2.tsv", "a.csv", ".hidden/3.csv", "~$open.xlsx", "README"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"{name},r,x\n")
    assert [fact[0] for fact in read_statements([tmp_path])] == ["a.csv", "b/2.tsv"]


@pytest.mark.parametrize("table", ["ASA,aspirin\n", "Entity;Synonym;note\naspirin;ASA;\n"])
def test_aliases(tmp_path, table):
    (tmp_path / "a.csv").write_text(table)
    assert read_aliases(tmp_path / "a.csv") == [("ASA", "aspirin")]


def test_reading_and_linking_import_no_torch():
    code = "import sys, kg2text.io, kg2text.linking; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_real_graphs_have_their_published_sizes(corpora):
    assert len(set(read_statements([corpora / "drugcentral"]))) == 31_622
    assert sum(len(fact) == 3 for fact in set(read_statements([corpora / "mesh/tree-numbers.tsv"]))) == 20_214
    assert len(set(read_statements([corpora / "mesh/terms.tsv"]))) == 27_455
    cmekg = list(read_statements([corpora / "cmekg-vrbot"]))
    entities = {name for fact in cmekg for name in fact[::2]}
    assert (len(cmekg), len(set(cmekg)), len(entities)) == (53_158 + 79_868, 106_318, 4_799)


@pytest.mark.parametrize(
    "top", ["from,type,to", "Subject,Verb,Object", "0,1,2", '"V1","V2","V3"', "Column1,Column2,Column3"]
)
def test_column_names_are_no_triple(read, top):
    assert read(f"{top}\na,r,b\n")[0] == [("a", "r", "b")]


@pytest.mark.parametrize(
    "table",
    [
        'My graph,,\n,,\nNA,treats,"Pain, Acute"\n007,dose,1.10\n',
        "My graph\n2024\n\nNA\ttreats\tPain, Acute\n007\tdose\t1.10\n",
        "My graph\ndrug;relation;disease\nNA;treats;Pain, Acute\n007;dose;1.10\n",
    ],
)
def test_a_title_above_a_graph_with_no_known_header(read, table):
    facts, notes = read(table)
    assert facts == TRIPLES
    assert "skipped" in notes


def test_a_title_in_a_workbook_with_no_header(tmp_path):
    book = Workbook()
    for row in [["My graph"], [], *([None, *triple] for triple in TRIPLES)]:
        book.active.append(row)
    book.save(tmp_path / "g.xlsx")
    assert list(read_statements([tmp_path / "g.xlsx"])) == TRIPLES


def test_a_first_triple_is_no_title(read):
    assert read("a\tr\tb\nx, y, z\tr\tc\n")[0] == [("a", "r", "b"), ("x, y, z", "r", "c")]


def test_json_is_not_read_as_a_table(tmp_path):
    (tmp_path / "g.jsonl").write_text('["a", "r", "b"]\n')
    with pytest.raises(UserError, match=r"a table or RDF .* not JSON"):
        list(read_statements([tmp_path / "g.jsonl"]))
