from xml.etree import ElementTree

import pytest

from kg2text import UserError, read_examples


def article(pmid, abstract="<AbstractText>Plain.</AbstractText>", keyword="rest"):
    return f"""
<PubmedArticle><MedlineCitation><PMID Version="1">{pmid}</PMID>
  <Article><Abstract>{abstract}<CopyrightInformation>Ours.</CopyrightInformation></Abstract></Article>
  <CommentsCorrectionsList><CommentsCorrections><PMID>999</PMID></CommentsCorrections></CommentsCorrectionsList>
  <KeywordList><Keyword>{keyword}</Keyword></KeywordList>
</MedlineCitation></PubmedArticle>"""


def articles(*parts, head=""):
    return f"{head}<PubmedArticleSet>{''.join(parts)}</PubmedArticleSet>"


@pytest.mark.parametrize("name", ["a.xml", "a.xml.gz"])
def test_sections_headings_and_keywords(save, name):
    sections = (
        '<AbstractText Label="UNLABELLED">First.</AbstractText><AbstractText Label="AIM"/>'
        '<AbstractText Label="RESULTS">It\n   <b>rose</b>.</AbstractText>'
    )
    headings = (
        "<MeshHeadingList><MeshHeading><DescriptorName>Sleep</DescriptorName>"
        "<QualifierName>physiology</QualifierName></MeshHeading></MeshHeadingList><KeywordList>"
        "<Keyword>sleep</Keyword><Keyword/>"
    )
    xml = article(31, sections, "<i>per2</i> gene").replace("<KeywordList>", headings)
    [example] = read_examples(save(name, articles(xml)))
    assert example.to_dict() == {
        "id": "31",
        "keywords": ["Sleep", "per2 gene"],
        "text": ["First. RESULTS: It rose."],
    }


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<i>P</i> &lt; 0.05 for CO<sub>2</sub> <u>in <i>all</i></u>", "P < 0.05 for CO2 in all"),
        ("10<sup>5</sup> per m<sup>2</sup>, 10<sup>-3</sup>, 2<sup>nd</sup>", "10^5 per m2, 10^-3, 2nd"),
        (
            'At <m:math xmlns:m="urn:m">\n <m:msup> <m:mn>10</m:mn> <m:mn>4</m:mn> </m:msup> '
            "<m:mtext> or </m:mtext> <m:mfrac><m:mn>1</m:mn><m:mn>2</m:mn></m:mfrac>"
            "<m:annotation>tex</m:annotation></m:math> only",
            "At 10^4 or 1/2 only",
        ),
    ],
)
def test_text_inside_markup_is_kept_and_numbers_do_not_merge(save, markup, text):
    path = save("a.xml", articles(article(1, f"<AbstractText>{markup}</AbstractText>")))
    assert read_examples(path)[0].text == (text,)


def test_update_files_revise_and_delete(save, tmp_path, notes):
    save("1.xml", articles(article(1), article(2), article(3), article(4, ""), article(5, keyword="")))
    save("2.xml", articles())
    deletion = "<DeleteCitation><PMID>3</PMID><PMID>8</PMID></DeleteCitation>"
    save("3.xml", articles(article(2), article(1, keyword="new"), deletion))
    assert [(e.id, *e.keywords) for e in read_examples(tmp_path)] == [("1", "new"), ("2", "rest")]
    assert notes.messages == [
        f"{tmp_path}: kept 2 of 7 records; dropped 1 without text, 1 without keywords, 1 repeated, "
        "1 replaced by a later version, 1 deleted from PubMed"
    ]


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        (articles(article("")), "line 2, field 'PMID'"),
        (articles(article(1))[:-9], "not valid XML"),
        ("<eFetchResult><ERROR>Out of order</ERROR></eFetchResult>", "an error from PubMed: Out of order"),
        (articles(article(1, keyword="<i>" * 2000 + "</i>" * 2000)), "nested too deeply"),
    ],
    ids=["pmid", "cut", "error", "deep"],
)
def test_bad_files(save, xml, message):
    with pytest.raises(UserError, match=message):
        read_examples(save("a.xml", xml))


def test_neither_a_dtd_nor_an_external_entity_is_read(save):
    dtd, other = save("a.dtd", '<!ENTITY word "outside">'), save("other.text", "outside")
    for doctype, message in (
        (f'<!DOCTYPE PubmedArticleSet SYSTEM "{dtd.as_uri()}">', "undefined entity"),
        (f'<!DOCTYPE PubmedArticleSet [<!ENTITY word SYSTEM "{other.as_uri()}">]>', "declares entities"),
    ):
        with pytest.raises(UserError, match=message):
            read_examples(save("a.xml", articles(article(1, keyword="&word;"), head=doctype)))


def test_saved_replies_lose_no_character_of_an_abstract(corpora):
    folder = corpora / "pubmed-samples"
    kept = 0
    for path in [*folder.glob("*/pubmed*.xml"), *folder.glob("metapub/*.xml")]:
        tree = ElementTree.parse(path)
        if tree.find(".//AbstractText") is None:
            with pytest.raises(UserError, match="holds no examples"):
                read_examples(path)
            continue
        for example in read_examples(path):
            kept += 1
            citation = tree.find(f"*/*[PMID='{example.id}']")
            expected = "".join(
                (f"{section.get('Label')}:" if section.get("Label") else "") + "".join(section.itertext())
                for section in citation.iter("AbstractText")
            )
            assert "".join(example.text[0].replace("^", "").split()) == "".join(expected.split())
    assert kept == 10


@pytest.mark.parametrize("owner", ["NASA", "PIP", "KIE"])
def test_the_keywords_of_other_indexers_are_not_the_authors(save, owner):
    lists = (
        f'<KeywordList Owner="{owner}"><Keyword>theirs</Keyword></KeywordList><KeywordList Owner="NOTNLM">'
    )
    xml = save("a.xml", articles(article(1).replace("<KeywordList>", lists)))
    text = save(
        "a.nbib", f"PMID- 1\nAB  - Plain.\nOTO - {owner}\nOT  - their\n      own\nOTO - NOTNLM\nOT  - rest\n"
    )
    assert read_examples(xml)[0].keywords == read_examples(text)[0].keywords == ("rest",)
