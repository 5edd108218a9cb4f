"""`kg2text keywords`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from kg2text.cli import options
from kg2text.cli.terminal import say
from kg2text.errors import UserError
from kg2text.io.output import check_output, write_records


@options.reads_corpora("data")
def keywords(
    data: Annotated[Path | None, Argument(metavar="[DATA]", help="A file or folder of texts.")] = None,
    model: Annotated[
        str | None,
        Option(
            metavar="NAME_OR_FOLDER",
            help="A token classifier, in place of part-of-speech tags. "
            "With --fine-tune, the encoder to start from; DistilBERT by default.",
        ),
    ] = None,
    max_keywords: Annotated[
        int | None, Option(metavar="N", min=1, help="Keep a text's most frequent ones; all by default.")
    ] = None,
    text_column: Annotated[
        str | None, Option(metavar="NAME", help="Of a table; abstract or text by default.")
    ] = None,
    encoding: options.Encoding = None,
    fine_tune: Annotated[
        Path | None, Option(metavar="FILE", help="Train a classifier on this PubTator file. Takes no DATA.")
    ] = None,
    valid: Annotated[Path | None, Option(metavar="FILE", help="Then score it on this PubTator file.")] = None,
    epochs: options.Epochs = None,
    learning_rate: Annotated[float | None, Option(metavar="X", help="At its peak; 1e-4 by default.")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Of the fine-tuning; 0 by default.")] = None,
    device: options.Device = None,
    out: Annotated[
        Path | None,
        Option(metavar="PATH", help="A file; standard output by default. With --fine-tune, a new folder."),
    ] = None,
) -> None:
    """Clean texts and give keywords to those that have none, or fine-tune a tagger for that."""
    settings = _given(backbone=model, epochs=epochs, learning_rate=learning_rate, seed=seed, device=device)
    if fine_tune and out and not data:
        _refuse("does not go with --fine-tune", max_keywords=max_keywords, text_column=text_column)
        _train_tagger(fine_tune, valid, encoding, settings, out)
        return
    if fine_tune or not data:
        raise UserError("give either DATA, or --fine-tune FILE and --out FOLDER")
    _refuse("needs --fine-tune", valid=valid, epochs=epochs, learning_rate=learning_rate, seed=seed)
    if model is None:
        _refuse("needs --model", device=device)

    from kg2text.data.readers import read_examples
    from kg2text.keywords.corpus import add_keywords

    check_output(out, [data, *([Path(model)] if model else [])])
    examples = read_examples(data, encoding, text_column=text_column, texts_alone=True)
    tagger = None
    if model is not None:
        from kg2text.keywords.classifier import BertTagger

        tagger = BertTagger.load(model, device)
    write_records(
        (example.to_dict() for example in add_keywords(examples, tagger, max_keywords=max_keywords)), out
    )


def _train_tagger(
    train: Path, valid: Path | None, encoding: str | None, settings: dict[str, Any], out: Path
) -> None:
    from kg2text.keywords.classifier import check_new_folder
    from kg2text.keywords.fine_tuning import fine_tune
    from kg2text.keywords.mentions import read_mentions
    from kg2text.keywords.spans import entity_scores

    corpus, held_out = read_mentions(train, encoding), read_mentions(valid, encoding) if valid else None
    check_new_folder(out)
    tagger = fine_tune(corpus, **settings).tagger
    tagger.save(out)
    say(f"saved the tagger in {out}")
    if held_out:
        write_records([entity_scores(tagger.find(held_out.texts), held_out.mentions)], None)


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _refuse(reason: str, **values: Any) -> None:
    for name in _given(**values):
        raise UserError(f"--{name.replace('_', '-')} {reason}")
