"""Decoders compared in the GPT-2 paper's system, in bits per character, since their vocabularies differ."""

import json
import math
from pathlib import Path
from typing import Annotated, Any

import typer

import kg2text
from benchmarks.cohen import cohen_split, own_tokens_nll
from benchmarks.record import record
from kg2text.runs.allocator import reuse_freed_memory

BACKBONES = ["distilbert/distilgpt2", "openai-community/gpt2", "google-bert/bert-base-cased"]
# Short abstracts fit every backbone's positions, so all train on the same ones.
LONGEST = 800  # Characters.
SCORED = 32  # Test abstracts.
SETTINGS = {
    "backbone.choices": 2,
    "training.batch_size": 2,
    "training.micro_batches": 2,
    "training.warmup_steps": 5,
    "training.validations": 1,
    "training.valid_texts": 4,
}


def main(
    data: Path,
    backbone: Annotated[list[str], typer.Option(help="A model to compare. May be repeated.")] = BACKBONES,
    steps: int = 20,
    out: Path = Path("runs"),
) -> None:
    """DATA is the folder with cohen2006/."""
    reuse_freed_memory()
    parts, rows = cohen_split(data, LONGEST), {}
    scored = parts.test[:SCORED]
    characters = sum(len(example.text[0]) for example in scored)
    for name in backbone:
        model: Any = kg2text.train(
            parts.train,
            out / "backbones" / Path(name).name,
            valid=parts.valid,
            recipe="gpt2-double-heads",
            settings=SETTINGS | {"backbone.name": name},
            steps=steps,
            resume=True,
        ).model
        nll, tokens = own_tokens_nll(model, scored)
        rows[name] = {
            "parameters": sum(parameter.numel() for parameter in model.parameters()),
            "nats_per_token": round(nll / tokens, 3),
            "bits_per_character": round(nll / math.log(2) / characters, 3),
        }
    print(json.dumps(rows, indent=1))
    record("backbones", {"steps": steps, "settings": SETTINGS, "rows": rows})


if __name__ == "__main__":
    typer.run(main)
