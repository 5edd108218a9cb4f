"""MedWriter's Tables 1 and 2, for any corpus with keywords, triples and texts."""

import json
import math
from pathlib import Path
from typing import Any

import kg2text
from benchmarks.record import record
from kg2text.data.example import Example
from kg2text.data.split import Split
from kg2text.data.statistics import corpus_statistics
from kg2text.runs.allocator import reuse_freed_memory

SCORES = ("bleu1", "bleu2", "bleu3", "rougeL")
# The baselines are MedWriter with another encoder, or none, in place of the graph's.
BASELINES = ({"model.encoder": "sequence"}, {"model.encoder": "none"})
ROWS = ("MedWriter", "kg2text", "GraphSeq", "Seq2Seq")
SEEDS, PAPER_EPOCHS, PAPER_BATCH = 2, 30, 32


def run_tables(
    name: str,
    parts: Split,
    out: Path,
    settings: dict[str, Any],
    steps: int,
    paper_size: bool,
    shard: tuple[int, int],
) -> None:
    """Trains every row on the same keywords for the same number of steps, on batches of the same size."""
    reuse_freed_memory()
    recipes = ["medwriter-small", "default"]
    settings = settings | {"training.batch_tokens": None, "search.grounding": False}
    if paper_size:
        name, recipes = f"{name}-paper-size", ["medwriter", "large"]
        steps = PAPER_EPOCHS * math.ceil(len(parts.train) / PAPER_BATCH)
        settings |= {"training.batch_size": PAPER_BATCH, "training.validations": PAPER_EPOCHS}
    summary = kg2text.compare(
        parts.train,
        parts.test,
        out / name,
        valid=parts.valid,
        recipes=recipes,
        also=BASELINES,
        settings=settings,
        seeds=SEEDS,
        steps=steps,
        shard=shard,
    )
    if summary is None:
        return
    copied = kg2text.evaluate([copy_input(example) for example in parts.test], parts.test)
    rows = {"copy the input": {score: copied["scores"]["all"][score] for score in SCORES}}
    for label, row in zip(ROWS, summary["rows"], strict=True):
        scores = row["groups"]["all"]
        rows[label] = {key: scores[key] for key in (*SCORES, "bleu_by_seed", "p_value")}
        rows[label] |= {key: row[key] for key in ("parameters", "steps_per_second")}
    statistics = {part: _statistics(examples) for part, examples in parts._asdict().items()}
    tables = {"table1": statistics, "table2": rows}
    print(json.dumps(tables, indent=1))
    record(name, {"steps": steps, "settings": settings, "signature": summary["signature"], **tables})


def copy_input(example: Example) -> str:
    """The text of a baseline that only copies its input: the keywords, then the triples."""
    facts = (f"{example.label(s)} {relation} {example.label(o)}" for s, relation, o in example.triples)
    return " ".join([*example.keywords, *facts])


def _statistics(examples: list[Example]) -> dict[str, Any]:
    statistics = corpus_statistics(examples)
    return {
        "items": len(examples),
        **statistics["distinct"],
        "names_in_text": round(statistics["names_in_text"], 3),
    }
