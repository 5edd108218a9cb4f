"""Trains a recipe on WebNLG 2017 for a number of minutes, and scores it on the dev and test sets."""

import json
from pathlib import Path

import typer

import kg2text
from benchmarks.footprint import footprint
from benchmarks.record import record
from kg2text.runs.log import read_log

TEST = "test/testdata_with_lex.xml"


def main(webnlg: Path, recipe: str = "default", minutes: int = 20, out: Path = Path("runs")) -> None:
    """WEBNLG is the folder with train/, dev/ and test/."""
    name = f"webnlg-{recipe}-{minutes}min"
    run = out / name
    options = ["--valid", webnlg / "dev", "--recipe", recipe, "--minutes", minutes, "--out", run]
    seconds = {"train": round(footprint("train", webnlg / "train", *options).seconds, 1)}
    scores = {}
    for part, data in (("dev", webnlg / "dev"), ("test", webnlg / TEST)):
        texts = out / f"{name}-{part}.jsonl"
        generating = footprint("generate", run, data, "--no-grounding", "--out", texts)
        seconds[f"generate {part}"] = round(generating.seconds, 1)
        for protocol in ("webnlg2017", "webnlg2017-unicode"):
            groups = kg2text.evaluate(texts, data, protocol)["scores"]
            scores[f"{part} {protocol}"] = {group: groups[group]["bleu"] for group in groups}

    last = read_log(run)[-1]
    parameters = json.loads((run / "run.json").read_bytes())["parameters"]
    facts = {"parameters": parameters, "steps": last["step"], "epochs": last["epoch"]}
    record(name, {**facts, "seconds": seconds, "bleu": scores})


if __name__ == "__main__":
    typer.run(main)
