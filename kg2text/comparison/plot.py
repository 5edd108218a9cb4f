"""A comparison as a picture: a panel per group, a line per system, a dot per seed."""

from pathlib import Path
from typing import Any

from kg2text.errors import import_extra
from kg2text.io.atomic import replacing
from kg2text.text.printing import one_line

PANELS_PER_LINE = 4


def save_plot(summary: dict[str, Any], path: Path) -> None:
    import_extra("matplotlib", "plot")
    from matplotlib.figure import Figure

    rows = summary["rows"]
    metric, error, label = (
        "bleu",
        "bleu_spread",
        "BLEU after {} steps: each seed, mean and standard deviation",
    )
    if "benchmark" in summary:
        metric, error, label = (
            "facts",
            "facts_interval",
            "Facts right after {} steps: each seed, mean and interval",
        )
    groups, places = list(rows[0]["groups"]), range(len(rows))
    columns, lines = min(len(groups), PANELS_PER_LINE), -(-len(groups) // PANELS_PER_LINE)
    figure = Figure(figsize=(3 + 2.6 * columns, (1.2 + 0.35 * len(rows)) * lines), layout="constrained")
    panels = figure.subplots(lines, columns, sharey=True, squeeze=False).flatten()
    for panel, group in zip(panels, groups, strict=False):
        scores = [row["groups"][group] for row in rows]
        means, spreads = [s[metric] for s in scores], [s[error] or 0 for s in scores]
        panel.axvline(means[0], color="0.8", linewidth=1)
        panel.errorbar(means, places, xerr=spreads, fmt="|", markersize=12, color="tab:blue")
        for place, score in enumerate(scores):
            panel.plot(score[f"{metric}_by_seed"], [place] * len(summary["seeds"]), ".", color="0.3")
        panel.set_title(one_line(group), parse_math=False)
        panel.set_yticks(places, [one_line(row["system"]) for row in rows], parse_math=False)
        panel.set_ylim(len(rows) - 0.5, -0.5)
    for panel in panels[len(groups) :]:
        panel.set_visible(False)
    figure.supxlabel(label.format(summary["steps"]), size="medium")
    with replacing(path) as scratch:
        figure.savefig(scratch, format="png", dpi=130)
