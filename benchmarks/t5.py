"""t5-graph on WebNLG 2017, beside t5-linear at the same steps and itself with shuffled edges."""

import json
from pathlib import Path
from typing import Any

import typer

import kg2text
from benchmarks.record import record
from benchmarks.webnlg import TEST
from kg2text.cli.memory import reuse_freed_memory
from kg2text.cli.output import write_records
from kg2text.config import updated
from kg2text.generator import Generator
from kg2text.models.graph_builder import GraphBuilder


def main(webnlg: Path, minutes: int = 90, out: Path = Path("runs")) -> None:
    """WEBNLG is the folder with train/, dev/ and test/. Runs and texts that are in OUT are used again."""
    reuse_freed_memory()

    def train(recipe: str, **budget: Any) -> Generator:
        data, valid = webnlg / "train", webnlg / "dev"
        return kg2text.train(data, out / recipe, valid=valid, recipe=recipe, resume=True, **budget)

    def bleu(name: str, generator: Generator, grounding: bool = False) -> dict[str, float]:
        if not (texts := out / f"{name}.jsonl").exists():
            write_records(
                (p.to_dict() for p in generator.generate(webnlg / TEST, grounding=grounding)), texts
            )
        scores = kg2text.evaluate(texts, webnlg / TEST, "webnlg2017-unicode")["scores"]
        return {group: scores[group]["bleu"] for group in scores}

    generator = train("t5-graph", minutes=minutes)
    last = json.loads((out / "t5-graph/log.jsonl").read_text(encoding="utf-8").splitlines()[-1])
    rows = {"t5-graph": bleu("t5-graph", generator), "grounded": bleu("t5-graph-grounded", generator, True)}
    model: Any = generator.model
    model.build_graph = GraphBuilder(updated(generator.config.graph, {"shuffle_edges": True}))
    rows["shuffled edges"] = bleu("t5-graph-shuffled", generator)
    rows["t5-linear"] = bleu("t5-linear", train("t5-linear", steps=last["step"]))
    record("t5", {"minutes": minutes, "steps": last["step"], "epochs": last["epoch"], "bleu": rows})


if __name__ == "__main__":
    typer.run(main)
