"""MedWriter's experiment in English: from the raw Cohen abstracts, DrugCentral and MeSH to its tables."""

from pathlib import Path

import typer

import kg2text
from benchmarks.table2 import run_tables
from kg2text.data.split import Split

STEPS = 500
# Keywords of more than this share of the abstracts, such as Humans, name no topic.
COMMON = 0.2
SETTINGS = {
    "training.batch_size": 8,
    "training.validations": 1,
    # Beam search over long texts falls into loops, whatever the model.
    "search.no_repeat_ngram": 5,
    "search.max_length": 512,
}


def main(
    data: Path,
    out: Path = Path("runs"),
    steps: int = STEPS,
    paper_size: bool = False,
    shard: tuple[int, int] = (1, 1),
) -> None:
    """DATA is the folder with cohen2006/, drugcentral/ and mesh/."""
    run_tables("medical-english", linked_split(data), out, SETTINGS, steps, paper_size, shard)


def linked_split(data: Path) -> Split:
    graph = [data / "drugcentral", data / "mesh/tree-numbers.tsv"]
    return kg2text.split_examples(kg2text.link(data / "cohen2006", graph, drop_common=COMMON, min_triples=1))


if __name__ == "__main__":
    typer.run(main)
