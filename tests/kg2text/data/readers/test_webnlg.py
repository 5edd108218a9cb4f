import pytest

from kg2text import UserError, read_examples
from kg2text.data.readers.webnlg import readable_entity
from kg2text.text.wording import readable_relation


def benchmark(*triples, head=""):
    entries = "".join(
        f"""<entry category="Town" eid="Id1">
<originaltripleset><otriple>x | y | z</otriple></originaltripleset>
<modifiedtripleset><mtriple>{triple}</mtriple></modifiedtripleset>
<lex>Salt &amp;
   pepper.</lex><lex><text>Second.</text><template>AGENT-1</template></lex>
</entry>"""
        for triple in triples
    )
    return f"{head}<benchmark><entries>{entries}</entries></benchmark>"


@pytest.mark.parametrize(
    ("name", "readable"),
    [
        ("Little_Wick_(town)", "Little Wick (town)"),
        ('"12L/30R"', "12L/30R"),
        ('"75.0"(minutes)', "75.0 (minutes)"),
        ('Tom_"Red"_Hale', 'Tom "Red" Hale'),
    ],
)
def test_entities(name, readable):
    assert readable_entity(name) == readable


@pytest.mark.parametrize(
    ("name", "readable"),
    [
        ("cityServed", "city served"),
        ("ICAO_Location_Identifier", "ICAO location identifier"),
        ("2nd_bridge_LengthFeet", "2nd bridge length feet"),
        ("UTCOffset", "UTC offset"),
        ("numberOfURLs", "number of URLs"),
        ("isAPartOf", "is a part of"),
        ("hasVitaminC", "has vitamin C"),
        ("датаРождения", "дата рождения"),
    ],
)
def test_relations(name, readable):
    assert readable_relation(name) == readable


def test_an_entry_in_its_declared_encoding(tmp_path):
    path = tmp_path / "a.xml"
    path.write_text(
        benchmark("Zürich_West | isPartOf | Zürich", head='<?xml version="1.0" encoding="ISO-8859-1"?>'),
        "latin-1",
    )
    assert read_examples(path)[0].to_dict() == {
        "id": "1",
        "triples": [["Zürich West", "is part of", "Zürich"]],
        "text": ["Salt & pepper.", "Second."],
        "group": "Town",
    }


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        (benchmark("a | b"), r"a\.xml, line 3, field 'mtriple': expected subject"),
        (benchmark("a | b | c")[:-5], "not valid XML.*line 6"),
        (benchmark("a | b | &c;", head='<!DOCTYPE b [<!ENTITY c "d">]>'), "declares entities"),
        (benchmark("a | b | c", head='<?xml version="1.0" encoding="GBK"?>'), "save it as UTF-8"),
        ("<benchmark>\n<entry/></benchmark>", "line 2: the entry has no <modifiedtripleset>"),
        ("<html/>", "not WebNLG XML"),
    ],
)
def test_bad_files(tmp_path, xml, message):
    (tmp_path / "a.xml").write_text(xml)
    with pytest.raises(UserError, match=message):
        read_examples(tmp_path)


def multilingual(*languages):
    references = "".join(f'<lex lang="{code}">In {code}.</lex>' for code in languages)
    triples = "<modifiedtripleset><mtriple>a | r | b</mtriple></modifiedtripleset>"
    links = '<links><link direction="en2ru">a | sameAs | б</link></links>'
    untranslated = f'<entry>{triples}<lex lang="en">Only.</lex></entry>'
    return f"<b>{untranslated}<entry>{triples}{references}{links}</entry></b>"


def test_the_russian_release_gives_its_russian_references(save, notes):
    path = save("a.xml", multilingual("en", "ru", "en", "ru"))
    assert [example.text for example in read_examples(path)] == [(), ("In ru.", "In ru.")]
    assert "references not in ru left out (`kg2text convert --language` chooses): 3" in notes.text
    assert [e.text for e in read_examples(path, language="EN")] == [("Only.",), ("In en.", "In en.")]
    assert read_examples(save("b.xml", multilingual("", "en")))[1].text == ("In .", "In en.")


@pytest.mark.parametrize(("languages", "asked"), [(("ru", "de"), None), (("de", "ru"), "fr")])
def test_an_unclear_language_must_be_chosen(save, languages, asked):
    with pytest.raises(UserError, match=r"references in de, en, ru; .* --language"):
        read_examples(save("a.xml", multilingual(*languages)), language=asked)


def test_rows_of_the_hugging_face_datasets():
    triples, texts = ["Old_Town | isPartOf | Wick"], ["One.", "Два."]
    hub = {"modified_triple_sets": {"mtriple_set": [triples]}, "lex": {"text": texts, "lang": ["en", "ru"]}}
    gem = {"webnlg_id": "x", "input": triples, "target": "Два.", "references": []}
    expected = {"id": "1", "triples": [["Old Town", "is part of", "Wick"]], "text": ["Два."], "group": "Town"}
    for row in (hub, gem):
        assert read_examples([row | {"category": "Town"}])[0].to_dict() == expected


def test_files_may_share_a_few_entries_but_not_most(tmp_path):
    (tmp_path / "a.xml").write_text(benchmark("a | r | 1", "a | r | 2", "a | r | 3"))
    (tmp_path / "b.xml").write_text(benchmark("a | r | 3", "a | r | 4", "a | r | 5"))
    assert [example.id for example in read_examples(tmp_path)] == list("123456")
    (tmp_path / "0.xml").write_text(benchmark("a | r | 1"))
    with pytest.raises(UserError, match=r"0\.xml repeats 1 entries of .*a\.xml"):
        read_examples(tmp_path)


@pytest.mark.parametrize(
    ("part", "entries", "references"),
    [
        ("train", 6940, 18102),
        ("dev", 872, 2268),
        ("test/testdata_with_lex.xml", 1862, 4928),
        ("test/testdata_unseen_with_lex.xml", 891, 2433),
        ("test/testdata_no_lex.xml", 1862, 0),
    ],
)
def test_sizes_of_the_2017_release(corpora, part, entries, references):
    examples = read_examples(corpora / "webnlg2017" / part)
    assert (len(examples), sum(len(example.text) for example in examples)) == (entries, references)


def test_the_2017_test_folder_is_refused(corpora):
    with pytest.raises(UserError, match="would count twice"):
        read_examples(corpora / "webnlg2017/test")
