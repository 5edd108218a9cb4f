"""Measures each piece of work, and prints it beside its peer."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

import torch
import typer

import kg2text
from benchmarks.record import record
from benchmarks.speed import gpu
from benchmarks.speed.layer import layer_rows
from benchmarks.speed.levi import levi_rows
from benchmarks.speed.measure import Row
from benchmarks.speed.medwriter import encoder_rows, step_rows
from benchmarks.speed.search import beam_rows, command_rows
from kg2text.runs.allocator import reuse_freed_memory
from kg2text.runs.devices import choose_device

AGENDA = "agenda/unprocessed.val.json"
# After this many training steps, the model ends its texts before the length limit.
STEPS = 600


def main(
    data: Annotated[
        Path | None, typer.Option(envvar="KG2TEXT_DATA", help="The folder with agenda/ and webnlg2017/.")
    ] = None,
    run: Annotated[
        Path,
        typer.Option(help="A run of the default recipe on WebNLG; a short one is trained if it is absent."),
    ] = Path("runs/speed"),
    device: str = "cpu",
    only: Annotated[
        list[str] | None, typer.Option(help="Measure only this group of rows. May be repeated.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json")] = False,
) -> None:
    reuse_freed_memory()
    groups = _groups(data, run, choose_device(device))
    if unknown := set(only or ()) - set(groups):
        raise typer.BadParameter(f"no group {min(unknown)!r} among {', '.join(groups)}")
    if data is None:
        typer.echo("without --data or KG2TEXT_DATA, the rows on real corpora are left out", err=True)
    rows = []
    for name in only or groups:
        for row in groups[name]():
            rows.append(row._asdict())
            typer.echo(_line(row), err=as_json)
    if as_json:
        typer.echo(json.dumps({"rows": rows}))
    record(f"speed-{torch.device(device).type}", {"rows": rows})


def _groups(data: Path | None, run: Path, device: torch.device) -> dict[str, Callable[[], Iterable[Row]]]:
    abstracts = [] if data is None else kg2text.read_examples(data / AGENDA)
    webnlg = (data or Path()) / "webnlg2017"

    def trained() -> Path:
        if not (run / "model.safetensors").exists():
            settings = {"training.validations": 1}
            kg2text.train(webnlg / "train", run, settings=settings, steps=STEPS, device=device, resume=True)
        return run

    synthetic: dict[str, Callable[[], Iterable[Row]]]
    real: dict[str, Callable[[], Iterable[Row]]] = {
        "step": lambda: step_rows(abstracts, device),
        "beam": lambda: beam_rows(trained(), webnlg, device),
    }
    if device.type == "cuda":
        synthetic = {
            "stock": lambda: gpu.kernel_rows(abstracts, device, triton=False),
            "triton": lambda: gpu.kernel_rows(abstracts, device, triton=True),
            "scatter": lambda: gpu.scatter_rows(device),
        }
        real["epoch"] = lambda: gpu.epoch_rows(abstracts, device)
    else:
        synthetic = {"layer": lambda: layer_rows(device), "levi": levi_rows}
        real["encoder"] = lambda: encoder_rows(abstracts, device)
        real["command"] = lambda: command_rows(trained(), webnlg, device)
    return synthetic if data is None else synthetic | real


def _line(row: Row) -> str:
    ours = f"{row.work:<48} {row.ours:>7g} {row.unit:<2}"
    if row.peer is None:
        return ours
    return f"{ours}   {row.peer:<24} {row.theirs:>7g} {row.unit:<2}   {row.ratio:6.2f}x"


if __name__ == "__main__":
    typer.run(main)
