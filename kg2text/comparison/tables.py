"""A comparison as Markdown, LaTeX and CSV. Names of systems and groups stay text in each."""

import csv
import io
import re
from typing import Any

from kg2text.text.printing import one_line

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
    return (
        f"BLEU after {summary['steps']} steps: mean ± standard deviation over {len(summary['seeds'])} seeds. "
        "p is a paired test on all examples against the first row."
    )


def markdown(summary: dict[str, Any]) -> str:
    header, *body = (
        [re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", cell) for cell in row] for row in _cells(summary)
    )
    rule = ["---", *["---:"] * (len(header) - 1)]
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *body)) + f"\n{caption(summary)}\n"


def latex(summary: dict[str, Any]) -> str:
    table, escapes = _cells(summary), str.maketrans(_LATEX)
    header, *body = (" & ".join(cell.translate(escapes) for cell in row) + r" \\" for row in table)
    begin = r"\begin{tabular}{l" + "r" * (len(table[0]) - 1) + "}"
    lines = [f"% {caption(summary)}", begin, r"\hline", header, r"\hline", *body, r"\hline", r"\end{tabular}"]
    return "\n".join(lines) + "\n"


def comma_separated(summary: dict[str, Any]) -> str:
    """A line per system and group, with the mean of every score."""
    records = [
        {"system": _inert(row["system"]), "group": _inert(group)}
        | {key: row[key] for key in ("parameters", "steps_per_second")}
        | {key: value for key, value in scores.items() if key != "bleu_by_seed"}
        for row in summary["rows"]
        for group, scores in row["groups"].items()
    ]
    text = io.StringIO()
    writer = csv.DictWriter(text, records[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def _cells(summary: dict[str, Any]) -> list[list[str]]:
    table = [["system", *summary["rows"][0]["groups"], "p", "parameters", "steps/s"]]
    for row in summary["rows"]:
        scores = [
            f"{group['bleu']:.1f}"
            + ("" if group["bleu_spread"] is None else f" ± {group['bleu_spread']:.1f}")
            for group in row["groups"].values()
        ]
        p_value = row["groups"]["all"]["p_value"]
        test = "" if p_value is None else "<0.001" if p_value < 0.001 else f"{p_value:.3f}"
        table.append(
            [row["system"], *scores, test, f"{row['parameters']:,}", f"{row['steps_per_second']:.1f}"]
        )
    return [[one_line(cell) for cell in row] for row in table]


def _inert(name: str) -> str:
    # A spreadsheet would run these as formulas. Where it expects semicolons, it starts a cell after each.
    return re.sub(r'(^|;)(?=[ "]*[-=+@＝＋－＠])', r"\1'", one_line(name))
