"""What grounding changes on WebNLG 2017, and `describe` on DrugCentral."""

import logging
import time
from pathlib import Path
from random import Random
from typing import Any

import typer

import kg2text
from benchmarks.medical_english import linked_split
from benchmarks.record import record
from benchmarks.webnlg import TEST
from kg2text.faithfulness import BLANK, KnownNames, Support
from kg2text.io.output import write_records
from kg2text.runs.allocator import reuse_freed_memory

STEPS, DRUGS, ABSTRACTS = 1500, 100, 64
SHOWN = (
    "bleu",
    "parent",
    "unsupported_numbers",
    "unsupported_names",
    "missing_entities",
    "repetition",
    "blanked",
)
app = typer.Typer()


@app.command()
def webnlg(data: Path, out: Path = Path("runs")) -> None:
    """Scores raw and grounded texts. DATA has webnlg2017/, and the run and the texts are left in OUT."""
    reuse_freed_memory()
    folder, settings = data / "webnlg2017", {"training.validations": 1}
    train, test = kg2text.read_examples(folder / "train"), kg2text.read_examples(folder / TEST)
    generator = kg2text.train(
        train, out / "grounding", valid=folder / "dev", settings=settings, steps=STEPS, resume=True
    )
    known, rows = KnownNames.of([*train, *test]), {}
    generator.generate(test[:64])  # To warm up.
    for name, grounding in (("raw", False), ("grounded", True)):
        began = time.monotonic()
        predictions = generator.generate(test, grounding=grounding)
        seconds = round(time.monotonic() - began, 1)
        write_records((prediction.to_dict() for prediction in predictions), out / f"{name}.jsonl")
        scores = kg2text.evaluate(predictions, test, "webnlg2017-unicode", known=known)["scores"]["all"]
        rows[name] = {"seconds": seconds} | {key: scores[key] for key in SHOWN}
    record("grounding", {"steps": STEPS, **rows})


@app.command()
def abstracts(data: Path, run: Path) -> None:
    """Counts the blanks in generated abstracts. RUN and DATA are those of `benchmarks.medical_english`."""
    generator, test = kg2text.load(run), linked_split(data).test[:ABSTRACTS]
    rows = {}
    for name, search in (("beam", {}), ("top-k 50", {"top_k": 50})):
        texts = [prediction.text for prediction in generator.generate(test, 64, grounding=True, **search)]
        rows[name] = {
            "blanks_per_text": round(sum(text.count(BLANK) for text in texts) / len(texts), 2),
            "words_per_text": round(sum(len(text.split()) for text in texts) / len(texts)),
        }
    record("grounding-abstracts", {"abstracts": ABSTRACTS, **rows})


@app.command()
def describe(data: Path, runs: list[Path]) -> None:
    """Describes random drugs that have an indication, with each of RUNS. DATA has drugcentral/."""
    logging.getLogger("kg2text").setLevel(logging.ERROR)
    index = kg2text.load_graph(data / "drugcentral")
    indicated = index.triples[index.triples[:, 1] == index.relations.index("indication"), 0]
    drugs = Random(0).sample(sorted({index.entities[number] for number in indicated}), DRUGS)
    known, rows = KnownNames(map(index.label, index.entities)), {}
    for run in runs:
        generator = kg2text.load(run)
        sentences = [s for drug in drugs for s in kg2text.describe(generator, drug, index).sentences]
        inputs: list[Any] = kg2text.read_examples([{"triples": sentence.triples} for sentence in sentences])
        flagged = [
            s.text for s, one in zip(sentences, inputs, strict=True) if Support(one, known).check(s.text)
        ]
        rows[run.name] = {
            "facts": sum(len(sentence.triples) for sentence in sentences),
            "sentences": len(sentences),
            "plain": sum(sentence.plain for sentence in sentences),
            "with findings": len(flagged),
        }
        print(*flagged, sep="\n")
    record("describe", {"drugs": DRUGS, "runs": rows})


if __name__ == "__main__":
    app()
