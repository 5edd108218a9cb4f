"""From finished cells to one row per system."""

from collections.abc import Sequence
from statistics import fmean, stdev
from typing import Any

from kg2text.comparison.cell import Cell
from kg2text.evaluation.significance import bootstrap_bleu, paired_p_value


def summarise(grid: Sequence[Sequence[Cell]]) -> dict[str, Any]:
    """The comparison as plain data; `grid` holds each system's cells, the baseline's first."""
    task, first = grid[0][0].task, grid[0][0].result()
    replicates = [
        [bootstrap_bleu(cell.predictions, task.test, task.protocol) for cell in row] for row in grid
    ]
    rows = []
    for cells, own in zip(grid, replicates, strict=True):
        results = [cell.result() for cell in cells]
        groups = {}
        for group, scores in first["scores"].items():
            bleu = [result["scores"][group]["bleu"] for result in results]
            p_value = paired_p_value([seed[group] for seed in replicates[0]], [seed[group] for seed in own])
            groups[group] = {
                "bleu_by_seed": bleu,
                "bleu_spread": round(stdev(bleu), 2) if len(bleu) > 1 else None,
                "p_value": None if own is replicates[0] else p_value,
                **{name: round(fmean(r["scores"][group][name] for r in results), 2) for name in scores},
            }
        rows.append(
            {
                "system": cells[0].system.name,
                "parameters": results[0]["parameters"],
                "steps_per_second": round(fmean(r["steps"] / r["seconds"] for r in results), 2),
                "groups": groups,
            }
        )
    seeds = [cell.seed for cell in grid[0]]
    return {"steps": first["steps"], "seeds": seeds, "signature": first["signature"], "rows": rows}
