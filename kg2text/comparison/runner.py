"""Working through a grid."""

import json
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock

from kg2text.comparison import structure, tables
from kg2text.comparison.cell import Cell, Task, holds_format_1
from kg2text.comparison.grid import Layers, System, build_systems
from kg2text.comparison.plot import save_plot
from kg2text.comparison.summary import summarise
from kg2text.config import flatten
from kg2text.data.fingerprint import fingerprint
from kg2text.data.readers import CorpusSource, read_examples
from kg2text.data.structure.tasks import structure_corpus
from kg2text.errors import UserError
from kg2text.evaluation.scores import prepare
from kg2text.io.atomic import write_text
from kg2text.models.plugins import ModuleFactory, Transform
from kg2text.runs.devices import choose_device
from kg2text.runs.migrations import FORMAT_1_SETTINGS
from kg2text.runs.processes import require_one_process
from kg2text.training.corpus import Corpus, with_texts
from kg2text.training.trial import explaining_failures, try_out

logger = logging.getLogger(__name__)

TRIED = 32


def compare(
    data: CorpusSource | None = None,
    test: CorpusSource | None = None,
    out: str | Path | None = None,
    *,
    benchmark: str | None = None,
    valid: CorpusSource | None = None,
    recipes: Sequence[str | Path] = ("default",),
    layers: Layers = (),
    vary: Mapping[str, Sequence[Any]] | None = None,
    also: Sequence[Mapping[str, Any]] = (),
    settings: Mapping[str, Any] | None = None,
    transform: Transform | str | None = None,
    encoder: ModuleFactory | str | None = None,
    decoder: ModuleFactory | str | None = None,
    seeds: int = 3,
    seed: int = 0,
    minutes: float | None = None,
    steps: int | None = None,
    epochs: int | None = None,
    protocol: str | None = None,
    shard: tuple[int, int] = (1, 1),
    device: str | torch.device | None = None,
) -> dict[str, Any] | None:
    """Trains and scores every system with every seed, and writes the tables and the plot into `out`.

    Work that is already in `out` is not repeated. Arguments that are not listed here are those of `train`.

    Args:
        benchmark: `structure` generates its own data, in place of `data`, `valid` and `test`.
        recipes, layers, vary: Every combination is a row. `vary` maps a setting to its values;
            `layers` may be a map from the names to show.
        also: Each is a further row: the first row with these settings changed.
        seeds, seed: How many seeds, and the first.
        minutes, epochs: The budget of a pilot run of the first row, whose number of steps all runs then get.
        shard: `(i, n)` does every n-th run, from the i-th.

    Returns:
        What `results.json` holds, or None while other shards have runs left.
    """
    require_one_process("compare", "start a command for each device, with --shard and --device")
    if out is None:
        raise UserError("give the folder for the runs and tables as out")
    out, device, (shard_number, num_shards) = Path(out), choose_device(device), shard
    if seeds < 1 or not 1 <= shard_number <= num_shards:
        raise UserError("seeds must be at least 1, and a shard I/N needs 1 <= I <= N")
    budget = {"training.minutes": minutes, "training.steps": steps, "training.epochs": epochs}
    given = {key: value for key, value in budget.items() if value is not None}
    settings = dict(flatten(settings or {})) | given
    varied = {key for changes in (vary or {}, *also) for key, _ in flatten(changes)}
    if varied & {*budget, "training.seed"}:
        raise UserError("the budget and the seeds are the same for every row, so they cannot be varied")
    if benchmark is None:
        if data is None or test is None:
            raise UserError(f"give DATA and --test, or --benchmark {structure.STRUCTURE}")
        task = _read_task(data, valid, test, protocol)
    else:
        if any(given is not None for given in (data, valid, test, protocol)):
            raise UserError(
                "a benchmark has its own data and scores: leave out DATA, --valid, --test and --protocol"
            )
        task = _benchmark_task(benchmark)
        own_budget = {} if settings.keys() & budget else {"training.steps": structure.STEPS}
        settings = own_budget | settings
    marker = out / ".comparison"
    # New rows beside those of format 1 must be the same model as they are.
    defaults = FORMAT_1_SETTINGS if holds_format_1(out) else {}
    if benchmark is not None:
        defaults = structure.SETTINGS
    parts = {"transform": transform, "encoder": encoder, "decoder": decoder}
    systems = build_systems(recipes, layers, vary or {}, also, settings, parts, task.train, defaults)
    entries = list(out.iterdir()) if out.exists() else []
    if entries and marker not in entries:
        raise UserError(f"{out} is not empty and holds no comparison: choose another --out")

    training = systems[0].config.training
    steps = None if training.minutes or training.epochs else training.steps
    if steps is None and num_shards > 1:
        raise UserError("shards need a budget of --steps alone")
    _try_out(systems, task)
    out.mkdir(parents=True, exist_ok=True)
    marker.touch()
    if steps is None:
        # Its learning rate follows another clock, so it cannot be one of the compared runs.
        logger.info("a pilot run finds the number of steps that the budget allows")
        pilot = Cell(out / "pilot", systems[0], seed, task, None)
        _run([pilot], device)
        steps = pilot.result()["steps"]
    grid = [
        [Cell(out / system.folder / f"seed-{s}", system, s, task, steps) for s in range(seed, seed + seeds)]
        for system in systems
    ]
    cells = [cell for row in grid for cell in row]
    _run(cells[shard_number - 1 :: num_shards], device)

    if waiting := sum(not cell.done for cell in cells):
        logger.info("%d runs are left to other shards; the last to finish writes the table", waiting)
        return None
    with FileLock(out / ".lock"):  # Shards can finish together.
        return _report(summarise(grid), out)


def _benchmark_task(name: str) -> Task:
    if name != structure.STRUCTURE:
        raise UserError(f"unknown benchmark {name!r}: the only one is {structure.STRUCTURE}")
    train, valid, test = structure_corpus()
    return _read_task(train, valid, test, protocol=None)._replace(benchmark=name)


def _read_task(
    data: CorpusSource, valid: CorpusSource | None, test: CorpusSource, protocol: str | None
) -> Task:
    train_set, test_set = read_examples(data), read_examples(test)
    valid_set = None if valid is None else read_examples(valid)
    prepare([""] * len(test_set), test_set, protocol)  # Fails now if scoring would later.
    identity = {
        "data": {
            "train": fingerprint(train_set),
            "valid": fingerprint(valid_set or []),
            "test": fingerprint(test_set, ignoring=()),
        },
        "protocol": protocol,
    }
    return Task(train_set, valid_set, test_set, protocol, identity)


def _try_out(systems: Sequence[System], task: Task) -> None:
    """A row that cannot be trained should not wait for its turn to fail."""
    examples = with_texts(task.train, "training")[:TRIED]
    for system in systems:
        with explaining_failures(system.config, system.plugins):
            model = system.kind.create(system.config, system.plugins, examples, examples)
            try_out(model, system.plugins, Corpus(examples, examples).within(model).train)


def _run(cells: Sequence[Cell], device: torch.device) -> None:
    for cell in cells:
        if not cell.done:
            logger.info("%s, seed %d", cell.system.name, cell.seed)
            cell.run(device)


def _report(summary: dict[str, Any], out: Path) -> dict[str, Any]:
    write_text(out / "results.json", json.dumps(summary, indent=1, ensure_ascii=False) + "\n")
    write_text(out / "results.csv", tables.comma_separated(summary))
    write_text(out / "table.md", tables.markdown(summary))
    write_text(out / "table.tex", tables.latex(summary))
    try:
        save_plot(summary, out / "plot.png")
    except UserError as error:
        logger.warning("no plot was drawn: %s, then repeat this command", error)
    return summary
