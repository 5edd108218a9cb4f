"""A comparison as Markdown, LaTeX and CSV. Names of systems and groups stay text in each."""

import csv
import io
import re
from typing import Any

from kg2text.text.printing import one_line

_Table = list[list[str]]

_LATEX = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "±": r"$\pm$",
}


def caption(summary: dict[str, Any]) -> str:
    steps, seeds = summary["steps"], len(summary["seeds"])
    if "benchmark" in summary:
        scores = (
            f"Percentages of facts and of whole texts that are right after {steps} steps: "
            f"mean and 95% interval over {seeds} seeds."
        )
    else:
        scores = (
            f"BLEU after {steps} steps: mean ± standard deviation over {seeds} seeds. "
            "p is a paired test on all examples against the first row."
        )
    return f"{scores} Decoded {one_line(summary['decoding'])}."


def markdown(summary: dict[str, Any]) -> str:
    blocks = []
    for table in _tables(summary):
        header, *body = ([_markdown_text(cell) for cell in row] for row in table)
        rule = ["---", *["---:"] * (len(header) - 1)]
        blocks.append("".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *body)))
    return "\n".join([*blocks, _markdown_text(caption(summary))]) + "\n"


def latex(summary: dict[str, Any]) -> str:
    lines, escapes = [f"% {caption(summary)}"], str.maketrans(_LATEX)
    for table in _tables(summary):
        header, *body = (" & ".join(cell.translate(escapes) for cell in row) + r" \\" for row in table)
        begin = r"\begin{tabular}{l" + "r" * (len(table[0]) - 1) + "}"
        lines += [begin, r"\hline", header, r"\hline", *body, r"\hline", r"\end{tabular}"]
    return "\n".join(lines) + "\n"


def comma_separated(summary: dict[str, Any]) -> str:
    """A line per system and group, with the mean of every score."""
    records = [
        {"system": _inert(row["system"]), "group": _inert(group)}
        | {key: row[key] for key in ("parameters", "steps_per_second")}
        | {key: value for key, value in scores.items() if not key.endswith("_by_seed")}
        for row in summary["rows"]
        for group, scores in row["groups"].items()
    ]
    text = io.StringIO()
    writer = csv.DictWriter(text, records[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def _tables(summary: dict[str, Any]) -> list[_Table]:
    if "benchmark" in summary:
        tables = [_task_table(summary, task) for task in summary["chance"]]
    else:
        tables = [_bleu_table(summary)]
    return [[[one_line(cell) for cell in row] for row in table] for table in tables]


def _task_table(summary: dict[str, Any], task: str) -> _Table:
    names = ("facts", "texts")
    table = [[task, *names]]
    for row in summary["rows"]:
        scores = row["groups"][task]
        table.append([row["system"], *(_with_error(scores[n], scores[f"{n}_interval"]) for n in names)])
    return [*table, ["chance", *(f"{summary['chance'][task][name]:.1f}" for name in names)]]


def _with_error(mean: float, error: float | None) -> str:
    return f"{mean:.1f}" if error is None else f"{mean:.1f} ± {error:.1f}"


def _bleu_table(summary: dict[str, Any]) -> _Table:
    table = [["system", *summary["rows"][0]["groups"], "p", "parameters", "steps/s"]]
    for row in summary["rows"]:
        scores = [_with_error(group["bleu"], group["bleu_spread"]) for group in row["groups"].values()]
        p_value = row["groups"]["all"]["p_value"]
        test = "" if p_value is None else "<0.001" if p_value < 0.001 else f"{p_value:.3f}"
        table.append(
            [row["system"], *scores, test, f"{row['parameters']:,}", f"{row['steps_per_second']:.1f}"]
        )
    return table


def _inert(name: str) -> str:
    # A spreadsheet would run these as formulas. Where it expects semicolons, it starts a cell after each.
    return re.sub(r'(^|;)(?=[ "]*[-=+@＝＋－＠])', r"\1'", one_line(name))


def _markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", text)
