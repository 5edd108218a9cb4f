"""t5-graph on WebNLG 2017, compared with t5-linear at equal steps, and with its own edges shuffled."""

from pathlib import Path
from typing import Any, NamedTuple

import typer

import kg2text
from benchmarks.record import record
from benchmarks.webnlg import TEST
from kg2text.config import updated
from kg2text.io.output import write_records
from kg2text.models.graph_builder import GraphBuilder
from kg2text.runs.allocator import reuse_freed_memory
from kg2text.runs.log import read_log


class Row(NamedTuple):
    recipe: str
    grounding: bool = False
    shuffled: bool = False


ROWS = {
    "t5-graph": Row("t5-graph"),
    "t5-graph-grounded": Row("t5-graph", grounding=True),
    "t5-graph-shuffled": Row("t5-graph", shuffled=True),
    "t5-linear": Row("t5-linear"),
}


def main(webnlg: Path, steps: int = 2300, out: Path = Path("runs")) -> None:
    """WEBNLG is the folder with train/, dev/ and test/. Runs and texts that are in OUT are used again."""
    reuse_freed_memory()
    runs, bleu = {}, {}
    for recipe in ("t5-graph", "t5-linear"):
        run = out / recipe
        kg2text.train(webnlg / "train", run, valid=webnlg / "dev", recipe=recipe, steps=steps, resume=True)
        last = read_log(run)[-1]
        runs[recipe] = {
            "epochs": last["epoch"],
            "minutes": round(last["seconds"] / 60, 1),
            "validation loss": round(last["loss"], 4),
        }
    for name in ROWS:
        scores = kg2text.evaluate(texts(name, webnlg, out), webnlg / TEST, "webnlg2017-unicode")["scores"]
        bleu[name] = {group: scores[group]["bleu"] for group in scores}
    record("t5", {"steps": steps, "runs": runs, "bleu": bleu})


def texts(name: str, webnlg: Path, out: Path) -> Path:
    """The file with a row's texts for the test set, written if it is not there."""
    path = out / f"{name}.jsonl"
    if not path.exists():
        row = ROWS[name]
        generator = kg2text.load(out / row.recipe)
        if row.shuffled:
            model: Any = generator.model
            model.featurizer.build_graph = GraphBuilder(
                updated(generator.config.graph, {"shuffle_edges": True})
            )
        predictions = generator.generate(webnlg / TEST, grounding=row.grounding)
        write_records((prediction.to_dict() for prediction in predictions), path)
    return path


if __name__ == "__main__":
    typer.run(main)
