"""The GPT-2 paper's system on the Cohen abstracts: perplexity, choice accuracy, scores and sample texts."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import torch
import typer

import kg2text
from benchmarks.cohen import cohen_split, own_tokens_nll
from benchmarks.record import record
from kg2text.data.example import Example
from kg2text.data.prediction import Prediction
from kg2text.generation.generator import Generator
from kg2text.models.pretrained.hub import from_pretrained, import_transformers
from kg2text.runs.allocator import reuse_freed_memory
from kg2text.runs.log import read_log
from kg2text.training.distractors import Distractors

LONGEST = 3000  # Characters. The few longer abstracts might not fit the backbone's positions.
SCORED = 64  # Test abstracts for perplexity and choice accuracy.
WRITTEN = 16  # Test abstracts for which a text is generated.
# Texts are printed for these. Bicalutamide is the paper's own example, and no abstract mentions it.
SHOWN = ("omeprazole", "morphine", "bicalutamide")
DRUGS = (
    *SHOWN, "nifedipine", "atenolol", "metformin", "risperidone", "methylphenidate", "baclofen", "oxybutynin",
    "loratadine", "celecoxib", "fentanyl", "verapamil", "olanzapine", "lansoprazole",
)  # fmt: skip


def main(data: Path, out: Path = Path("runs"), minutes: float = 30) -> None:
    """DATA is the folder with cohen2006/. A finished run in OUT is scored again, not retrained."""
    reuse_freed_memory()
    parts, run = cohen_split(data, LONGEST), out / "gpt2"
    generator = kg2text.train(
        parts.train,
        run,
        valid=parts.valid,
        recipe="gpt2-double-heads",
        settings={"training.validations": 1},  # A validation takes a minute of the budget.
        minutes=minutes,
        resume=True,
    )
    last = read_log(run)[-1]
    scored, written = parts.test[:SCORED], parts.test[:WRITTEN]
    result = {
        "minutes": minutes,
        "steps": last["step"],
        "perplexity": _perplexities(generator, scored),
        "choice_accuracy": _choice_accuracies(generator.model, scored, parts.test),
        "raw": _scores(generator, written, grounding=False),
        "grounded": _scores(generator, written, grounding=True),
        "drugs": _drugs_named(generator),
    }
    record("gpt2", result)
    _print_samples(generator)


@torch.inference_mode()
def _perplexities(generator: Generator, examples: Sequence[Example]) -> dict[str, float]:
    model: Any = generator.model
    tuned, tokens = own_tokens_nll(model, examples)
    plain = from_pretrained(import_transformers().AutoModelForCausalLM, str(generator.config.backbone.name))
    totals = {"fine-tuned": tuned, "unmodified": 0.0, "unmodified, given the keywords": 0.0}
    for example in examples:
        text = model.backbone.tokenizer.encode(example.text[0])
        told = model.backbone.tokenizer.encode(f"Keywords: {', '.join(example.keywords)}. Abstract:")
        for name, prompt in (("unmodified", []), ("unmodified, given the keywords", told)):
            ids, labels = [model.end_id, *prompt, *text], [-100] * (1 + len(prompt)) + text
            totals[name] += plain(torch.tensor([ids]), labels=torch.tensor([labels])).loss.item() * len(text)
    return {name: round(math.exp(total / tokens), 2) for name, total in totals.items()}


@torch.inference_mode()
def _choice_accuracies(model: Any, examples: Sequence[Example], split: Sequence[Example]) -> dict[str, float]:
    """How often the choice head picks the true text among four, and how often word overlap does."""
    others, random = Distractors(split), Random(0)
    right = {"model": 0.0, "word overlap": 0.0}
    for example in examples:
        drawn = others.draw(example, example.text[0], random)
        item = model.with_distractors(model.encode(example), drawn, random)
        right["model"] += model([item])["choice_accuracy"].item()
        asked = _words(" ".join(example.keywords))
        overlaps = [len(asked & _words(item.decode(ids[:-1]))) for ids in item.choices]
        right["word overlap"] += overlaps.index(max(overlaps)) == item.answer
    return {name: round(100 * count / len(examples), 1) for name, count in right.items()}


def _scores(generator: Generator, examples: Sequence[Example], grounding: bool) -> dict[str, float]:
    predictions = generator.generate(examples, max_length=600, grounding=grounding)
    words = sum(len(prediction.text.split()) for prediction in predictions) / len(predictions)
    facts = {"mean words": words, "truncated": sum(prediction.truncated for prediction in predictions)}
    return kg2text.evaluate(predictions, examples)["scores"]["all"] | facts


def _drugs_named(generator: Generator) -> dict[str, int]:
    """How many texts name the drug that was their keyword, and how many name another of the drugs."""
    raw = generator.generate([{"keywords": [drug]} for drug in DRUGS], max_length=64, grounding=False)
    named = [{drug for drug in DRUGS if drug in prediction.text.lower()} for prediction in raw]
    return {
        "asked": len(DRUGS),
        "named": sum(drug in found for drug, found in zip(DRUGS, named, strict=True)),
        "named another": sum(bool(found - {drug}) for drug, found in zip(DRUGS, named, strict=True)),
    }


def _print_samples(generator: Generator) -> None:
    inputs = [{"keywords": [drug]} for drug in SHOWN]
    beams = generator.generate(inputs, max_length=64)
    samples = generator.generate(inputs, max_length=64, top_k=50)
    for drug, beam, sample in zip(SHOWN, beams, samples, strict=True):
        print(f"{drug}\n  beam search: {_shown(beam)}\n  top-k sampling: {_shown(sample)}")


def _shown(prediction: Prediction) -> str:
    return f"{prediction.text} …" if prediction.truncated else prediction.text


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


if __name__ == "__main__":
    typer.run(main)
