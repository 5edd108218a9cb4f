"""The faithfulness of published outputs, and of any others, on the WebNLG 2017 test set."""

from pathlib import Path
from typing import Annotated

import typer

from benchmarks.record import record
from benchmarks.webnlg import TEST
from kg2text.data.readers import read_examples
from kg2text.evaluation import evaluate
from kg2text.faithfulness import KnownNames
from kg2text.faithfulness.checking import Checked

PUBLISHED = {
    "Melbourne": "melbourne.txt",
    "ADAPT Centre": "adaptcentre.txt",
    "UPF-FORGe": "upf-forge.txt",
    "Tilburg template": "tilburg-template.txt",
    "T5-small": "webnlg-all-t5-small.txt",
    "T5-large": "webnlg-all-t5-large.txt",
}
COLUMNS = {
    "bleu": "BLEU",
    "parent": "PARENT",
    "unsupported_numbers": "numbers",
    "unsupported_names": "names",
    "missing_entities": "missing entities",
    "repetition": "repetition",
    "blanked": "blanked",
}


def main(
    webnlg: Path, outputs: Path, more: Annotated[list[str] | None, typer.Argument(metavar="NAME=FILE")] = None
) -> None:
    """WEBNLG has train/ and test/, and OUTPUTS the published files. Prints the table of the docs."""
    systems = {name: outputs / file for name, file in PUBLISHED.items()}
    systems |= {name: Path(file) for name, _, file in (pair.rpartition("=") for pair in more or ())}
    test = read_examples(webnlg / TEST)
    # Names of the training set are known too, since a model may bring them into texts of the test set.
    known = KnownNames.of([*read_examples(webnlg / "train"), *test])

    rows = {}
    for name, file in systems.items():
        result = evaluate(file, test, "webnlg2017-unicode", known=known)
        rows[name] = {
            group: {key: scores[key] for key in COLUMNS} for group, scores in result["scores"].items()
        }
    human = Checked([example.text[0] for example in test], test, known).scores(range(len(test)))
    rows["first reference"] = {"all": {key: round(human[key], 2) for key in COLUMNS if key in human}}
    record("faithfulness", {"signature": result["signature"], "systems": rows})

    print(f"| system | {' | '.join(COLUMNS.values())} |\n{'|---' * (len(COLUMNS) + 1)}|")
    for name, groups in rows.items():
        cells = (f"{groups['all'][key]:.1f}" if key in groups["all"] else "" for key in COLUMNS)
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    typer.run(main)
