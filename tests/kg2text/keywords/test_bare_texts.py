import json

import pytest

import kg2text

TEXT = "Losec healed gastric ulcers, pain; rash"
ARTICLE = f"<PMID>1</PMID><Article><Abstract><AbstractText>{TEXT}</AbstractText></Abstract></Article>"
FILES = {
    "text.jsonl": json.dumps({"text": TEXT}),
    "one-column.csv": f'abstract\n"{TEXT}"',
    "no-keyword-column.tsv": f"pmid\ttitle\tAbstract\n1\tT\t{TEXT}",
    "empty-keyword-cell.csv": f'keywords,text\n,"{TEXT}"',
    "medline.nbib": f"PMID- 1\nAB  - {TEXT}",
    "pubmed.xml": f"<PubmedArticleSet><PubmedArticle><MedlineCitation>{ARTICLE}</MedlineCitation>"
    "</PubmedArticle></PubmedArticleSet>",
    "pubtator.txt": f"1|t|Losec\n1|a|{TEXT.removeprefix('Losec ')}",
}


@pytest.mark.parametrize("name", FILES)
def test_only_this_command_takes_a_text_without_input(cli, tmp_path, word_list, name):
    (path := tmp_path / name).write_text(FILES[name])
    assert cli("convert", path).code == 2
    assert cli("keywords", path, "--out", tmp_path / "out.jsonl").code == 0
    [example] = kg2text.read_examples(tmp_path / "out.jsonl")
    assert example == kg2text.Example(id="1", keywords=["Losec", "gastric ulcers", "pain", "rash"], text=TEXT)


def test_a_text_in_which_nothing_is_found_is_dropped(cli, tmp_path, word_list):
    (path := tmp_path / "a.csv").write_text("id,body\na,12%\nb,pain\nc,\n")
    assert "--text-column names another" in cli("keywords", path).stderr
    _, stdout, stderr = cli("keywords", path, "--text-column", "body")
    assert json.loads(stdout) == {"id": "b", "keywords": ["pain"], "text": ["pain"]}
    assert "dropped 1 without text" in stderr
    assert "dropped 1 in which no keyword was found" in stderr


def test_records_in_memory(word_list):
    assert [example.keywords for example in kg2text.add_keywords([{"text": "pain"}, {"text": ""}])] == [
        ("pain",)
    ]
