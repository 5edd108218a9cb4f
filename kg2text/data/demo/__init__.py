"""The demo corpus: drug facts from ``facts.tsv``, worded with the templates in ``sentences.yaml``.

The corpus is synthetic, model-written for this project, and not medical advice.
"""

import random
import re
from itertools import combinations, cycle, groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

import yaml

Triple = tuple[str, str, str]
Wordings = dict[str, dict[str, list[str]]]

FACTS = Path(__file__).with_name("facts.tsv")

# No fact about another drug names these, so a model can only get them right by copying.
_VALID_DRUGS = (
    "aripiprazole", "carvedilol", "doxycycline", "empagliflozin", "enalapril",
    "lansoprazole", "letrozole", "lorazepam", "naproxen", "sumatriptan",
)  # fmt: skip
_TEST_DRUGS = (
    "apixaban", "atenolol", "azithromycin", "loratadine", "meloxicam",
    "olanzapine", "pantoprazole", "ramipril", "rosuvastatin", "valsartan",
)  # fmt: skip

# A vowel, or an initialism whose first letter is spoken with one: "an H2 ...", "an SGLT2 ...".
_TAKES_AN = re.compile(r"[aeiouAEIO]|[FHLMNRSX][A-Z0-9]")


class DemoCorpus(NamedTuple):
    """Three lists of examples, each about its own drugs. A test example's ``text`` is a list."""

    train: list[dict[str, Any]]
    valid: list[dict[str, Any]]
    test: list[dict[str, Any]]


def demo_corpus() -> DemoCorpus:
    """Builds the demo corpus, the same on every call."""
    facts = _read_facts()
    wordings = yaml.safe_load(FACTS.with_name("sentences.yaml").read_text(encoding="utf-8"))
    rng = random.Random(0)

    def split(name: str, drugs: tuple[str, ...], per_drug: int, references: int = 1) -> list[dict[str, Any]]:
        graphs = [graph for drug in drugs for graph in _subgraphs(facts[drug], per_drug, rng)]
        rng.shuffle(graphs)
        return [
            _example(f"{name}-{number}", graph, references, wordings, rng)
            for number, graph in enumerate(graphs, start=1)
        ]

    train_drugs = tuple(drug for drug in facts if drug not in _VALID_DRUGS + _TEST_DRUGS)
    return DemoCorpus(
        train=split("train", train_drugs, per_drug=27),
        valid=split("valid", _VALID_DRUGS, per_drug=10),
        test=split("test", _TEST_DRUGS, per_drug=4, references=8),
    )


def _read_facts() -> dict[str, list[Triple]]:
    """Returns each drug's triples in the file's order, which is the order a text states them in."""
    lines = FACTS.read_text(encoding="utf-8").splitlines()
    _header, *rows = (line.split("\t") for line in lines if not line.startswith("#"))
    facts: dict[str, list[Triple]] = {}
    for drug, relation, value in rows:
        facts.setdefault(drug, []).append((drug, relation, value))
    return facts


def _subgraphs(triples: list[Triple], count: int, rng: random.Random) -> list[tuple[Triple, ...]]:
    """Draws ``count`` sets of one to three triples, repeating a set only when all are used."""
    graphs = [graph for size in (1, 2, 3) for graph in combinations(triples, size)]
    rng.shuffle(graphs)
    return list(islice(cycle(graphs), count))


def _example(
    name: str, graph: tuple[Triple, ...], references: int, wordings: Wordings, rng: random.Random
) -> dict[str, Any]:
    example: dict[str, Any] = {"id": name, "triples": [list(triple) for triple in graph]}
    if rng.random() < 0.5:
        drug, _, value = rng.choice(graph)
        example["keywords"] = [drug, value]
    texts = list(dict.fromkeys(_text(graph, wordings, rng) for _ in range(references)))
    example["text"] = texts if references > 1 else texts[0]
    return example


def _text(graph: tuple[Triple, ...], wordings: Wordings, rng: random.Random) -> str:
    """States the triples, with one clause for each relation."""
    drug = graph[0][0]
    sentences: list[str] = []
    subject = drug  # Becomes "It" only after a sentence that begins or ends with the drug.
    joinable = False  # Whether the last sentence can take a second phrase.
    for relation, triples in groupby(graph, key=lambda triple: triple[1]):
        values = [value for _, _, value in triples]
        single = len(values) == 1
        slots = {"s": drug, "o": " and ".join(values), "a": "an" if _TAKES_AN.match(values[0]) else "a"}
        if single and rng.random() < 0.2:
            template = rng.choice(wordings[relation]["sentences"])
            sentences.append(template.format(**slots))
            subject = "It" if template.startswith("{s}") or template.endswith("{s}.") else drug
            joinable = False
            continue
        phrase = rng.choice(wordings[relation]["phrases"]).format(**slots)
        if joinable and single and rng.random() < 0.6:
            sentences[-1] = f"{sentences[-1].removesuffix('.')} and {phrase}."
            joinable = False
        else:
            sentences.append(f"{subject} {phrase}.")
            subject, joinable = "It", single
    return " ".join(sentences)
