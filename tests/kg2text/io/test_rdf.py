import gzip

import pytest

from kg2text.errors import UserError
from kg2text.io.bad_records import BadRecords
from kg2text.io.graph_files import read_statements
from kg2text.io.statements import Label

E, RDFS = "http://example.org/", "http://www.w3.org/2000/01/rdf-schema#"
PREFIXES = f"@prefix : <{E}> . @prefix rdfs: <{RDFS}> .\n"
ROOT = f'<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="{E}" xmlns:s="{RDFS}">'
FORMS = {
    "a.nt": f'<{E}q1> <{E}isPartOf> <{E}Caf%C3%A9_Row> .\n<{E}q1> <{E}dose> "1.10" .\n'
    f'<{E}q1> <{RDFS}label> "Salz"@de .\n<{E}q1> <{RDFS}label> "salt & <b>"@en .\n',
    "a.ttl.gz": f"\ufeff{PREFIXES}:q1 :isPartOf :Caf%C3%A9_Row ; :dose 1.10 ;\n"
    'rdfs:label "salt & <b>"@en, "Salz"@de .',
    "a.owl": f"<!DOCTYPE r:RDF [<!ENTITY e '{E}'>]>{ROOT}<r:Description r:about='&e;q1'>"
    '<isPartOf r:resource="&e;Caf%C3%A9_Row"/><dose>1.10</dose><s:label xml:lang="de">Salz</s:label>'
    '<s:label xml:lang="en">salt &amp; <![CDATA[<b>]]></s:label></r:Description></r:RDF>',
}


@pytest.fixture
def read(tmp_path, log):
    def run(files, **options):
        for name, text in files.items():
            (tmp_path / name).write_bytes(gzip.compress(text.encode()) if ".gz" in name else text.encode())
        log.clear()
        return list(read_statements([tmp_path], **options)), "\n".join(log.messages)

    return run


@pytest.mark.parametrize("name", FORMS)
def test_every_syntax_gives_the_same_facts(read, name):
    facts, notes = read({name: FORMS[name]})
    assert facts == [
        (f"{E}q1", "is part of", f"{E}Caf%C3%A9_Row"),
        (f"{E}q1", "dose", "1.10"),
        Label(f"{E}q1", "salt & <b>"),
        Label(f"{E}Caf%C3%A9_Row", "Café Row"),
    ]
    assert notes.endswith("further labels of one entity (--language chooses) left out: 1")
    assert Label(f"{E}q1", "Salz") in read({}, language="de-AT")[0]


def test_labels_in_another_file_name_entities_and_relations(read):
    labels = (
        ':a rdfs:label "Paris" . :b rdfs:label "Paris" . :p1 rdfs:label "twin of" . :c rdfs:label "Lone" .'
    )
    facts, _ = read({"facts.ttl": PREFIXES + ":a :p1 :b .", "labels.ttl": PREFIXES + labels})
    assert facts == [(f"{E}a", "twin of", f"{E}b"), (f"{E}a", "Paris"), (f"{E}b", "Paris"), (f"{E}c", "Lone")]


def test_blank_nodes_get_steady_keys_that_no_other_file_shares(read):
    facts, _ = read(dict.fromkeys(("a.ttl", "b.ttl"), PREFIXES + "_:x :r [] ."))
    assert facts[:3] == [("_:1", "r", "_:2"), ("_:3", "r", "_:4"), Label("_:1", "unnamed")]


def test_what_is_no_fact_is_counted(read):
    facts, notes = read({"a.ttl": PREFIXES + ':a :r " ", <<( :a :r :b )>>, "x" .'})
    assert facts[:-1] == [(f"{E}a", "r", "x")]
    assert "empty literal left out: 1" in notes
    assert "about a triple left out: 1" in notes


def test_only_n_triples_can_go_on_after_a_fault(read):
    bad = BadRecords(skip=True)
    facts, _ = read({"a.nt": '<a:a> <a:r> no no .\n<a:a> <a:r> "b" .\n'}, bad=bad)
    assert (facts[0], bad.count) == (("a:a", "r", "b"), 1)
    with pytest.raises(UserError, match=r"b\.ttl, line 2: not valid Turtle"):
        read({"b.ttl": PREFIXES + ":a :r ; ."}, bad=bad)


def described(doctype, value):
    return f"{doctype}{ROOT}<r:Description r:about='a:a'><p>{value}</p></r:Description></r:RDF>"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.nt", '<a:a> <a:r> "b" .\n<a a> <a:r> "b" .', "line 2: not valid N-Triples"),
        ("a.rdf", described("", "x")[:-8], "not valid XML"),
        ("a.rdf", "<benchmark/>", "not RDF/XML"),
        (
            "a.rdf",
            described('<!DOCTYPE r [<!ENTITY e SYSTEM "outside.text">]>', "&e;"),
            "entity 'e' is not read",
        ),
        ("a.rdf", described('<!DOCTYPE r SYSTEM "outside.dtd">', "&e;"), "undefined entity"),
        ("a.rdf", described('<!DOCTYPE r [<!ENTITY a "x"><!ENTITY b "&a;&a;">]>', "&b;"), "'b' is not read"),
        ("a.rdf", described('<!DOCTYPE r [<!-- <!ENTITY e "x"> -->]>', "&e;"), "undefined entity"),
        ("a.ttl", "<a> <b> " + "<<( <a> <b> " * 100_000 + "1" + " )>>" * 100_000 + " .", "nested too deeply"),
    ],
    ids=range(8),
)
def test_bad_files(read, name, text, message):
    with pytest.raises(UserError, match=message):
        read({name: text, "outside.text": "outside", "outside.dtd": '<!ENTITY e "outside">'})
