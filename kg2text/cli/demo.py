"""`kg2text demo`."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Option, echo

from kg2text.cli.tables import print_scores
from kg2text.cli.terminal import say
from kg2text.runs.allocator import reuse_freed_memory
from kg2text.runs.processes import require_one_process

# A small vocabulary cuts the training drugs into pieces, as it will the unseen ones.
SETTINGS = {
    "tokenizer.vocab_size": 600,
    "model.channels": 96,
    "model.hidden_channels": 256,
    "training.batch_size": 32,
    "training.validations": 3,
    "training.steps": 400,
}
SHOWN = 10


def demo(
    out: Annotated[
        Path | None,
        Option(metavar="RUN", help="Keep the trained model in this folder, or reuse the one in it."),
    ] = None,
) -> None:
    """Train a small model on drug facts and show what it writes.

    The corpus is synthetic, and the texts are about drugs that the model never saw.
    """
    from kg2text.data.demo import FACTS, demo_corpus
    from kg2text.evaluation import evaluate
    from kg2text.training import train

    require_one_process("the demo", "start it without a launcher")
    reuse_freed_memory()
    corpus = demo_corpus()
    with TemporaryDirectory() as scratch:
        generator = train(corpus.train, out or scratch, valid=corpus.valid, settings=SETTINGS, resume=True)
    predictions = generator.generate(corpus.test)

    echo("Graphs about drugs that are not in the training data (synthetic; not medical advice):\n")
    pairs = list(zip(corpus.test, predictions, strict=True))
    for place in range(SHOWN):
        example, prediction = pairs[place * (len(pairs) - 1) // (SHOWN - 1)]
        for triple in example["triples"]:
            echo("  " + " | ".join(triple))
        echo(f"  -> {prediction.text}\n")
    copied = sum(example["triples"][0][0] in prediction.text for example, prediction in pairs)
    echo(f"The unseen drug's name is copied exactly in {copied} of {len(pairs)} texts.\n")
    print_scores(evaluate(predictions, corpus.test))
    if out:
        say(f'try: kg2text generate {out} --triple "etoricoxib | treats | gout"')
        say(f"or:  kg2text describe {out} omeprazole --graph {os.path.relpath(FACTS)}")
