"""Both matchers on Chinese: the keywords of CSL's medical papers and CMeIE's entities, linked to CMeKG.

No public gold exists for these links, so they are model-labelled: a language model marked a link right if
both names denote the same thing, and wrong if one is broader, narrower or only related. The corpora may not
be passed on, so the labels are keyed by a hash of the two names; `--show` prints the names.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

import kg2text
from benchmarks.record import record
from kg2text.linking.linker import Link, Linker
from kg2text.text.names import normalize
from kg2text.text.scripts import has_unspaced

LABELS = Path(__file__).with_name("linking_chinese_labels.json")
TUNING_PASSAGES = 1200  # The Chinese guards were developed on these, so their names are left out.
MAX_JUDGED = 100
# Each matcher, and whether its guards are on.
MATCHERS = [("variants", True), ("rapidfuzz", True), ("wmd", True), ("rapidfuzz", False), ("wmd", False)]


def chinese(data: Path, show: bool = False) -> None:
    """Chinese keywords to CMeKG. DATA is the folder with csl/, cmeie/ and cmekg-vrbot/."""
    index = kg2text.load_graph(data / "cmekg-vrbot", "cmekg")
    papers = [paper for paper in kg2text.read_examples(data / "csl/kg") if paper.group == "医学"]
    passages = kg2text.read_examples(data / "cmeie/CMeIE_dev.json")
    seen = {normalize(name) for passage in passages[:TUNING_PASSAGES] for name in passage.names}
    names = [name for example in (*papers, *passages) for name in (*example.keywords, *example.names)]
    keywords = sorted(name for name in set(map(normalize, names)) - seen if has_unspaced(name))
    inexact = [keyword for keyword in keywords if not index.named(keyword)]
    texts = [text for example in (*papers, *passages) for text in example.text]

    marked = json.loads(LABELS.read_bytes())
    labels = dict.fromkeys(marked["right"].split(), True) | dict.fromkeys(marked["wrong"].split(), False)
    result: dict[str, Any] = {"labels": "model-labelled", "keywords": len(keywords)}
    result["exact links"] = len(keywords) - len(inexact)
    judged: dict[str, Link] = {}
    for matcher, guards in MATCHERS:
        linker = Linker(index, matcher, guards=guards, texts=texts)
        links = {_digest(link): link for link in map(linker.link, inexact) if link}
        sample = sorted(links)[:MAX_JUDGED]  # The order of the hashes is as good as random.
        judged |= {digest: links[digest] for digest in sample}
        result[matcher if guards else f"{matcher} without guards"] = {
            "inexact links": len(links),
            "judged": len(sample),
            "right": sum(labels.get(digest, False) for digest in sample),
        }
    for digest, link in judged.items():
        if show or digest not in labels:
            print(digest, labels.get(digest, "unlabelled"), link.keyword, link.entity, sep="\t")
    if judged.keys() - labels.keys():
        raise SystemExit(f"add the unlabelled links to {LABELS.name}")
    record("linking-chinese", result)


def _digest(link: Link) -> str:
    return hashlib.sha256(f"{link.keyword}\t{link.entity}".encode()).hexdigest()[:8]
