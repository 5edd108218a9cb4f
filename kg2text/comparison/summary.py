"""From finished cells to one row per system."""

from collections.abc import Sequence
from statistics import fmean, stdev
from typing import Any

from kg2text.comparison import structure
from kg2text.comparison.cell import Cell
from kg2text.config import SearchConfig
from kg2text.evaluation.significance import bootstrap_bleu, paired_p_value


def summarise(grid: Sequence[Sequence[Cell]]) -> dict[str, Any]:
    """The comparison as plain data; `grid` holds each system's cells, the baseline's first."""
    task, first = grid[0][0].task, grid[0][0].result()
    summary = {"steps": first["steps"], "seeds": [cell.seed for cell in grid[0]], "decoding": _decoding(grid)}
    if task.benchmark is None:
        summary["signature"] = first["signature"]
        groups_by_row = _bleu_groups(grid)
    else:
        summary |= {"benchmark": task.benchmark, "chance": structure.chance(task.test)}
        groups_by_row = [
            {name: structure.over_seeds(_scores(cells, name)) for name in first["scores"]} for cells in grid
        ]
    summary["rows"] = []
    for cells, groups in zip(grid, groups_by_row, strict=True):
        results = [cell.result() for cell in cells]
        summary["rows"].append(
            {
                "system": cells[0].system.name,
                "parameters": results[0]["parameters"],
                "steps_per_second": round(
                    fmean(result["steps"] / result["seconds"] for result in results), 2
                ),
                "groups": groups,
            }
        )
    return summary


def _bleu_groups(grid: Sequence[Sequence[Cell]]) -> list[dict[str, Any]]:
    """For each system and group of examples: the mean scores, and the test against the first system."""
    task = grid[0][0].task
    replicates = [
        [bootstrap_bleu(cell.predictions, task.test, task.protocol) for cell in row] for row in grid
    ]
    rows = []
    for cells, own in zip(grid, replicates, strict=True):
        groups = {}
        for group in cells[0].result()["scores"]:
            by_seed = _scores(cells, group)
            bleu = [scores["bleu"] for scores in by_seed]
            p_value = paired_p_value([seed[group] for seed in replicates[0]], [seed[group] for seed in own])
            groups[group] = {
                "bleu_by_seed": bleu,
                "bleu_spread": round(stdev(bleu), 2) if len(bleu) > 1 else None,
                "p_value": None if own is replicates[0] else p_value,
                **{name: round(fmean(scores[name] for scores in by_seed), 2) for name in by_seed[0]},
            }
        rows.append(groups)
    return rows


def _scores(cells: Sequence[Cell], group: str) -> list[dict[str, float]]:
    return [cell.result()["scores"][group] for cell in cells]


def _decoding(grid: Sequence[Sequence[Cell]]) -> str:
    """How the texts were decoded, for the caption."""

    def describe(search: SearchConfig) -> str:
        method = "by sampling" if search.samples else f"with a beam of {search.beam_size}"
        return f"{method} and {'with' if search.grounding else 'without'} grounding"

    usual, *others = (describe(cells[0].system.config.search) for cells in grid)
    exceptions = (
        f"{cells[0].system.name} {how}" for cells, how in zip(grid[1:], others, strict=True) if how != usual
    )
    return "; ".join([usual, *exceptions])
