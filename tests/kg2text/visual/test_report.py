import json
import re

import pytest

from kg2text import UserError
from kg2text.visual.report import html_report
from kg2text.visual.report.curves import MOST_POINTS, loss_curves


def data_of(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page, re.DOTALL)[1])


def write_log(folder, lines, tail=""):
    (folder / "log.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines) + tail)
    return folder


def test_every_term_of_the_loss_gets_a_chart(tmp_path):
    line = {"epoch": 0.5, "seconds": 1.0, "learning_rate": 0.1, "loss": 3.0, "nll": 2.0, "choice": 1.0}
    log = [
        {"event": "train", "step": 1, **line},
        {"event": "train", "step": 2, **line, "choice": float("nan")},
        {"event": "valid", "step": 2, "loss": 4.0, "best": True},
    ]
    total, language, choice, rate = loss_curves(write_log(tmp_path, log, tail='{"event": "tra'))
    titles = [chart["title"] for chart in (total, language, choice, rate)]
    assert titles == ["total loss", "language model", "choice", "learning rate"]
    assert total["lines"] == [
        {"name": "train", "points": [(1, 3.0), (2, 3.0)]},
        {"name": "valid", "points": [(2, 4.0)]},
    ]
    assert (choice["lines"], choice["not_finite"]) == ([{"name": "train", "points": [(1, 1.0)]}], 1)


def test_a_long_log_is_averaged(tmp_path):
    log = [{"event": "train", "step": step + 1, "loss": step % 2} for step in range(2 * MOST_POINTS)]
    (chart,) = loss_curves(write_log(tmp_path, log))
    assert chart["lines"][0]["points"] == [(2 * place + 2, 0.5) for place in range(MOST_POINTS)]


@pytest.mark.parametrize(("lines", "message"), [([], "no loss yet"), ([[1]], "line 1 is damaged")])
def test_a_bad_log(tmp_path, lines, message):
    with pytest.raises(UserError, match=message):
        html_report(run=write_log(tmp_path, lines))


def test_worst_first_and_no_references_needed():
    texts = [
        "Aspirin, 5 mg.",
        "Nothing.",
        "Aspirin, [?] mg.",
        "Aspirin and heparin, 5 mg.",
        "Aspirin, 5 mg, 6 mg.",
    ]
    data = data_of(html_report(texts, [{"triples": [["aspirin", "dose", "5 mg"]]}] * 5, known=["heparin"]))
    assert [example["id"] for example in data["examples"]] == ["5", "4", "3", "2", "1"]
    assert data["examples"][0]["segments"] == [
        ["Aspirin", 0, None],
        [", ", None, None],
        ["5 mg", 1, None],
        [", ", None, None],
        ["6 mg", None, "unsupported_numbers"],
        [".", None, None],
    ]
    ((group, scores),) = data["scores"]
    assert (group, scores["blanks_per_text"], "bleu" in scores) == ("all", 0.2, False)


def test_the_command_takes_a_run_or_predictions_or_both(cli, run, tmp_path):
    predictions, inputs, out = tmp_path / "p.txt", tmp_path / "inputs.jsonl", tmp_path / "new" / "report.html"
    predictions.write_text("Aspirin treats mild gout.\n")
    inputs.write_text('{"triples": [["aspirin", "treats", "gout"]], "text": "Aspirin treats mild gout."}')

    alone = data_of(cli("report", run).stdout)
    assert "examples" not in alone
    last = json.loads((run / "log.jsonl").read_text().splitlines()[-1])
    assert alone["curves"][0]["lines"][-1]["points"][-1] == pytest.approx([40, last["loss"]], rel=1e-4)
    assert "curves" not in data_of(cli("report", predictions, "--inputs", inputs).stdout)
    assert cli("report", run, predictions, "--inputs", inputs, "--out", out)[:2] == (0, "")
    page = out.read_text(encoding="utf-8")
    both = data_of(page)
    assert (both["curves"], both["scores"][0][1]["bleu"]) == (alone["curves"], 100)
    assert str(tmp_path) not in page

    for arguments, message in [
        ([predictions], "give --inputs DATA"),
        ([run, "--inputs", inputs], "there are none"),
        ([tmp_path], "is not a run"),
        ([run, run], "at most one run"),
        ([tmp_path / "absent"], "no such file"),
        ([run, "--out", run / "log.jsonl"], "would overwrite"),
        ([predictions, "--inputs", inputs, "--out", inputs], "would overwrite"),
    ]:
        code, _, stderr = cli("report", *arguments)
        assert (code, message in stderr) == (2, True)
