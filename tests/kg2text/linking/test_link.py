import json
import re
import sys
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

import kg2text
from graphs import KnowledgeGraph

GRAPH = """subject,relation,object
omeprazole,treats,"Ulcer, Peptic"
omeprazole,treats,reflux
omeprazole,class,antacid
esomeprazole,treats,reflux
"""
DOCUMENTS = [
    {"id": "a", "keywords": ["Humans", "Omeprazol", "peptic ulcers"], "text": "One."},
    {"id": "b", "keywords": ["humans", "Reflux", "Losec", "cost\x1b[2J"], "triples": [["x", "r", "y"]]},
    {"id": "c", "keywords": ["Humans"]},
]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("g.csv").write_text(GRAPH)
    Path("aliases.csv").write_text("alias,entity\nLosec,omeprazole\n")
    Path("d.jsonl").write_text("".join(json.dumps(document) + "\n" for document in DOCUMENTS))


def test_documents_get_triples_links_and_a_report(cli):
    code, stdout, stderr = cli("link", "d.jsonl", "--graph", "g.csv")
    first, second, third = map(json.loads, stdout.splitlines())
    assert first["triples"] == [
        ["omeprazole", "treats", "Ulcer, Peptic"],
        ["Omeprazol", "fuzzy matching", "omeprazole"],
        ["peptic ulcers", "fuzzy matching", "Ulcer, Peptic"],
    ]
    assert [(link["score"], link["method"]) for link in first["links"]] == [
        (round(18 / 19, 4), "rapidfuzz"),
        (1, "variant"),
    ]
    assert (code, second["triples"], third) == (0, [["x", "r", "y"]], DOCUMENTS[2])
    assert "distinct keywords linked: 3 of 7" in stderr
    assert "documents with a triple of the graph: 1 of 3" in stderr
    assert "unlinked keywords: Humans (2); humans (1); Losec (1); cost\\x1b[2J (1)\n" in stderr


def test_python_a_saved_index_and_a_second_pass_give_the_same(cli):
    assert cli("link", "--graph", "g.csv", "--aliases", "aliases.csv", "--save-index", "g.npz").code == 0
    assert cli("link", "d.jsonl", "--graph", "g.npz", "--out", "linked.jsonl").code == 0
    linked = kg2text.link(DOCUMENTS, "g.csv", aliases="aliases.csv")
    assert ("omeprazole", "treats", "reflux") in linked[1].triples
    assert kg2text.read_examples("linked.jsonl") == linked == kg2text.link(linked, "g.npz")


def test_a_graph_may_be_several_files_in_their_own_encoding(cli):
    Path("more.csv").write_text("head,relation,tail\nOMEPRAZOLE,研究,humans\n", encoding="gb18030")
    options = ["link", "d.jsonl", "--graph-encoding", "gb18030", "--graph", "g.csv"]
    assert '["omeprazole", "研究", "humans"]' in cli(*options, "more.csv").stdout
    assert cli(*options, "more.csv") == cli(*options, "--graph", "more.csv")


def test_what_is_dropped_is_counted(cli):
    _, stdout, stderr = cli("link", "d.jsonl", "--graph", "g.csv", "--drop-common", 0.9, "--min-triples", 1)
    assert json.loads(stdout)["keywords"] == ["Omeprazol", "peptic ulcers"]
    for note in ("too common: Humans (3)", "no other keyword: 1", "--min-triples 1: 1"):
        assert note in stderr


def test_a_knowledge_graph_keeps_its_labels():
    graph = KnowledgeGraph([("q1", "treats", "q2")], labels={"q1": "aspirin", "q2": "pain"})
    [example] = kg2text.link([{"keywords": ["Aspirin", "pain"]}], graph)
    assert (example.triples, example.names) == (graph.triples, ("aspirin", "pain"))


def test_the_examples_in_the_docs_run():
    page = (Path(__file__).parents[3] / "docs/linking.md").read_text(encoding="utf-8")
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL))
    Path("triples.csv").write_text(GRAPH)
    Path("abstracts.csv").write_text("keywords,abstract\nomeprazole; reflux,One.\n")
    exec(blocks["python"], names := {})
    assert names["examples"][0].triples == (("omeprazole", "treats", "reflux"),)

    Path("m.yaml").write_text(blocks["yaml"])
    Path("t.csv").write_text("Drug,Disease,Status,Action,Target\na,b,approved,INH,c\nc,d,,INHIBITED_BY,a\n")
    graph = kg2text.load_graph("t.csv", "m.yaml")
    assert graph.neighbourhood("a") == [("a", "inhibits", "c"), ("a", "treats", "b")]


TURTLE = """@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:q1 rdfs:label "Paris" ; :locatedIn :q3 .
:q2 rdfs:label "Paris" ; :locatedIn :q4 .
:q3 rdfs:label "France"@en, "Frankreich"@de ; :borders :Spain .
:q4 rdfs:label "Texas" .
"""


def test_two_iris_with_one_label_stay_two_and_a_table_joins_the_others(cli):
    Path("g.ttl").write_text(TURTLE)
    Path("t.csv").write_text("head,relation,tail\nfrance,trades with,Texas\nParis,has,a river\n")
    graph = kg2text.load_graph(["g.ttl", "t.csv"])
    assert len(graph.named("Paris")) == 3
    [example] = kg2text.link([{"keywords": ["Paris", "France", "Texas", "Spain"]}], graph, matcher="exact")
    named = {(example.label(s), relation, example.label(o)) for s, relation, o in example.triples}
    assert named == {("France", "borders", "Spain"), ("France", "trades with", "Texas")}
    Path("k.jsonl").write_text('{"keywords": ["Frankreich", "Spain"]}')
    assert '"borders"' in cli("link", "k.jsonl", "--graph", "g.ttl", "--language", "de").stdout


def test_graphs_in_memory():
    frame = pd.DataFrame({"Tail": ["b"], "Head": ["a"], "Relation": ["r"]})
    for graph in (frame, nx.DiGraph([("a", "b", {"relation": "r"})])):
        assert kg2text.load_graph(graph).neighbourhood("a") == [("a", "r", "b")]
    with pytest.raises(kg2text.UserError, match="undirected"):
        kg2text.load_graph(nx.Graph([("a", "b")]))


def test_bad_records_of_every_input_can_be_skipped(cli):
    for name, line in (("g.csv", "a,,b\n"), ("aliases.csv", "a,b,c\n"), ("d.jsonl", "{\n")):
        Path(name).write_text(Path(name).read_text() + line)
    command = ("link", "d.jsonl", "--graph", "g.csv", "--aliases", "aliases.csv")
    assert cli(*command).code == 2
    code, stdout, stderr = cli(*command, "--skip-invalid")
    assert (code, stdout.count("\n")) == (0, 3)
    assert "dropped 1 invalid" in stderr
    assert "graph: invalid records skipped: 2" in stderr


def test_a_missing_extra_gives_the_install_command(cli, monkeypatch):
    for module in ("rapidfuzz", "rapidfuzz.distance"):
        monkeypatch.setitem(sys.modules, module, None)
    code, _, stderr = cli("link", "d.jsonl", "--graph", "g.csv")
    assert code == 2
    assert 'pip install ".[linking]"' in stderr.splitlines()[-1]
    assert cli("link", "d.jsonl", "--graph", "g.csv", "--matcher", "variants").code == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("link d.jsonl", "--graph FILE"),
        ("link d.jsonl --graph none.csv", "none.csv: No such file"),
        ("link d.jsonl --graph g.csv --out g.csv", "overwrite"),
        ("link d.jsonl --graph g.csv --aliases aliases.csv --out aliases.csv", "overwrite"),
        ("link d.jsonl --graph g.csv --save-index g.csv", "must end in .npz"),
        ("link d.jsonl --graph g.csv --save-index a.npz --out a.npz", "the same file"),
        ("link --graph g.csv g.csv --save-index g.npz", "give it its own --graph"),
        ("link d.jsonl --graph g.csv --graph g.npz", "takes no other file"),
        ("link d.jsonl --graph g.csv --aliases g.csv", "'alias' and 'entity'"),
        ("link d.jsonl --graph g.csv --matcher fuzzy", "rapidfuzz, wmd"),
        ("link d.jsonl --graph g.csv --drop-common 30", "between 0 and 1"),
        ("link d.jsonl --graph g.csv --drop-common 0.1", "raise --drop-common"),
        ("link d.jsonl --graph g.csv --min-triples 5", "no document gets"),
        ("generate run d.jsonl --graph g.csv", "run `kg2text link` first"),
        ("generate run --keyword a --max-triples 3", "need --graph"),
        ("generate run --keyword reflux --graph g.csv --out g.csv", "overwrite"),
        ("generate run --keyword reflux --graph g.csv --max-triples 0", "at least one triple"),
        ("generate run --keyword omeprazol --graph g.csv", "similar names: 'omeprazole', 'esomeprazole'"),
        ("generate run --keyword reflux --keyword zinc --graph g.csv", "no entity 'zinc'"),
    ],
)
def test_a_mistake_ends_in_one_message(cli, arguments, message):
    code, stdout, stderr = cli(*arguments.split())
    assert (code, stdout, stderr.count("error: ")) == (2, "", 1)
    assert message in stderr.splitlines()[-1]
    assert Path("g.csv").read_text() == GRAPH


def test_one_keyword_gets_its_neighbourhood():
    assert kg2text.link_keywords(["omeprazole"], "g.csv", 2).triples == (
        ("omeprazole", "class", "antacid"),
        ("omeprazole", "treats", "reflux"),
    )


def test_keywords_that_no_triple_joins_give_a_warning(caplog):
    assert kg2text.link_keywords(["reflux", "antacid"], "g.csv").triples == ()
    assert "no triple of 'antacid'" in caplog.text


def test_generate_links_prints_and_writes(cli, run):
    keywords = ["--keyword", "Omeprazole", "--keyword", "reflux"]
    code, stdout, stderr = cli("generate", run, *keywords, "--graph", "g.csv")
    assert (code, stdout) == cli("generate", run, *keywords, "--triple", "omeprazole|treats|reflux")[:2]
    assert "linked 'Omeprazole' to 'omeprazole' (exact)" in stderr
    assert "omeprazole | treats | reflux" in stderr
