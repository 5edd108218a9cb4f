"""PubMed's XML: what EFetch returns, and the baseline and update files."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from kg2text.data.readers.base import ReaderOutput, Withdrawal, document
from kg2text.errors import UserError
from kg2text.io.xml_parsing import place_of

ROOT = "PubmedArticleSet"
ARTICLES = ("PubmedArticle", "PubmedBookArticle")
# These bodies add keywords of their own to a record, which are not the authors'.
OUTSIDE_INDEXERS = ("NASA", "PIP", "KIE")
_EXPONENT = re.compile(r"\s*[-+−–]?\d")


def from_article(article: Element, origin: str) -> Iterator[ReaderOutput]:
    pmid, keywords, text = article_fields(article, origin)
    yield document(place_of(article, origin), keywords, text, pmid)


def from_deletion(deletion: Element, origin: str) -> Iterator[ReaderOutput]:
    for pmid in deletion.iterfind("PMID"):
        yield Withdrawal(_text(pmid))


def article_fields(article: Element, origin: str) -> tuple[str, list[str], str]:
    """Returns the PMID, the MeSH headings followed by the author keywords, and the abstract."""
    # The paths are exact, because comments and references hold the PMIDs of other articles.
    citation = article.find("MedlineCitation" if article.tag == "PubmedArticle" else "BookDocument")
    if citation is None or not (pmid := citation.findtext("PMID", "").strip()).isdecimal():
        raise UserError(
            f"{place_of(article, origin)}, field 'PMID': the article has none, or it is no number"
        )
    keywords = citation.findall("MeshHeadingList/MeshHeading/DescriptorName")
    for keyword_list in citation.iterfind("KeywordList"):
        if keyword_list.get("Owner") not in OUTSIDE_INDEXERS:
            keywords += keyword_list.findall("Keyword")
    sections = citation.findall("Article/Abstract/AbstractText") or citation.findall("Abstract/AbstractText")
    return pmid, [_text(keyword).lstrip("*") for keyword in keywords], _abstract(sections)


def _abstract(sections: list[Element]) -> str:
    """Each section follows its label, as in MEDLINE's text form: `METHODS: We ...`."""
    parts = []
    for section in sections:
        if text := _text(section):
            label = section.get("Label", "").strip().rstrip(":")
            parts.append(f"{label}: {text}" if label and label != "UNLABELLED" else text)
    return " ".join(parts)


def _text(element: Element) -> str:
    return " ".join(_flattened(element, in_formula=False).split())


def _flattened(element: Element, in_formula: bool) -> str:
    """The text inside markup. Within MathML, white space is only layout."""
    if element.tag in ("annotation", "annotation-xml"):  # The same formula again, in TeX.
        return ""
    in_formula = (in_formula or element.tag == "math") and element.tag != "mtext"

    def own(text: str | None) -> str:
        return (text or "").strip() if in_formula else text or ""

    text = own(element.text)
    for index, child in enumerate(element):
        inner = _flattened(child, in_formula)
        raised = child.tag == "sup" or (element.tag == "msup" and index == 1)
        # Joined as they stand, 10<sup>5</sup> and the fraction 1/2 would read as 105 and 12.
        if raised and text[-1:].isdigit() and _EXPONENT.match(inner):
            inner = f"^{inner.lstrip()}"
        elif element.tag == "mfrac" and index == 1:
            inner = f"/{inner}"
        text += inner + own(child.tail)
    return text
