"""One self-contained HTML page about a run, a set of predictions, or both.

Python gathers plain data, and the page's script builds every element from it, so that users' text is only
ever set as text.
"""

import base64
import hashlib
import json
import os
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from kg2text.data.readers import CorpusSource
from kg2text.data.readers.predictions import Predictions
from kg2text.errors import UserError
from kg2text.faithfulness.checking import Known
from kg2text.visual.report.curves import loss_curves
from kg2text.visual.report.texts import checked_texts

__all__ = ["html_report"]

_SCRIPTS = ("dom.js", "charts.js", "examples.js", "page.js")


def html_report(
    predictions: Predictions | None = None,
    inputs: CorpusSource | None = None,
    run: str | os.PathLike[str] | None = None,
    protocol: str | None = None,
    known: Known = None,
    *,
    encoding: str | None = None,
) -> str:
    """Returns an HTML page with scores and loss curves, then each graph beside its text, worst first.

    Args:
        predictions: The generated texts, in any form that `evaluate` takes.
        inputs: The corpus that the texts were written from. If it has references, the texts are scored too.
        run: The folder of a run, whose loss curves are shown.
        protocol: The name of a benchmark's own way of scoring.
        known: The names that a text may not add; by default the entities and keywords of `inputs`.
        encoding: The encoding of the corpus, and of a file with one prediction per line; UTF-8 by default.
    """
    if (predictions is None) != (inputs is None):
        raise UserError("predictions and their inputs go together: give both, or a run alone")
    if predictions is None and run is None:
        raise UserError("there is nothing to report: give a run, or predictions and their inputs")
    paths = [path for path in (run, predictions) if isinstance(path, str | os.PathLike)]
    data: dict[str, Any] = {"about": [Path(path).resolve().name for path in paths]}
    if run is not None:
        data["curves"] = loss_curves(Path(run))
    if predictions is not None and inputs is not None:
        data |= checked_texts(predictions, inputs, protocol, known, encoding)
    return _page(data)


def _page(data: dict[str, Any]) -> str:
    def asset(name: str) -> str:
        return (files(__name__) / name).read_text(encoding="utf-8")

    script = "\n".join(map(asset, _SCRIPTS))
    # With no "<", the data cannot end its element. A file's name may hold a lone surrogate.
    packed = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return Template(asset("page.html")).substitute(
        style=asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=packed.encode(errors="backslashreplace").decode(),
    )
