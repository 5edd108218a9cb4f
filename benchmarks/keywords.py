"""Entity F1 on BC5CDR's test part, of a tagger fine-tuned with the default settings on its training part."""

import time
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.record import record
from kg2text.keywords.classifier import BertTagger, check_new_folder
from kg2text.keywords.fine_tuning import BACKBONE, fine_tune
from kg2text.keywords.mentions import read_mentions
from kg2text.keywords.spans import TaggedSpan, entity_scores


def main(
    data: Annotated[Path, typer.Argument(help="The folder with bc5cdr/.")],
    out: Annotated[Path, typer.Option(help="A new folder for the tagger.")],
) -> None:
    check_new_folder(out)
    train, test = (
        read_mentions(data / f"bc5cdr/CDR_{part}Set.PubTator.txt") for part in ("Training", "Test")
    )
    start = time.process_time()
    tagger, steps = fine_tune(train, device="cpu")
    tagger.save(out)
    trained = time.process_time()
    found = BertTagger.load(out, "cpu").find(test.texts)
    tagged = time.process_time()

    # Recall on names that the training part lacks shows what a list of its names could not do.
    known = {_name(text, span) for text, spans in zip(*train, strict=True) for span in spans}
    unseen = [
        [span for span in spans if _name(text, span) not in known] for text, spans in zip(*test, strict=True)
    ]
    on_unseen = entity_scores(found, unseen)["all"]
    record(
        "keywords",
        {
            "backbone": BACKBONE,
            "abstracts": {"training": len(train.texts), "test": len(test.texts)},
            "steps": steps,
            "cpu seconds": {"fine-tuning": round(trained - start), "tagging": round(tagged - trained)},
            "test": {
                kind: {name: round(value, 1) for name, value in scores.items()}
                for kind, scores in entity_scores(found, test.mentions).items()
            },
            "unseen names": {"recall": round(on_unseen["recall"], 1), "mentions": on_unseen["mentions"]},
        },
    )


def _name(text: str, span: TaggedSpan) -> str:
    return text[span.start : span.end].casefold()


if __name__ == "__main__":
    typer.run(main)
