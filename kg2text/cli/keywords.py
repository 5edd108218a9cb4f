"""`kg2text keywords`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from kg2text.cli import options
from kg2text.cli.terminal import say
from kg2text.errors import UserError
from kg2text.io.output import check_output, write_records


def keywords(
    data: Annotated[Path | None, Argument(metavar="[DATA]", help="A file or folder of texts.")] = None,
    model: Annotated[
        str | None,
        Option(
            metavar="NAME_OR_FOLDER",
            help="Find keywords with this token classifier instead of part-of-speech tags. "
            "With --fine-tune, the encoder to start from; DistilBERT by default.",
        ),
    ] = None,
    max_keywords: Annotated[
        int | None,
        Option(metavar="N", min=1, help="Keep only the N keywords that a text mentions most often."),
    ] = None,
    text_column: options.TextColumn = None,
    encoding: options.Encoding = None,
    skip_invalid: options.SkipInvalid = False,
    fine_tune: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="Train a token classifier on this PubTator file, in place of reading DATA."
        ),
    ] = None,
    valid: Annotated[
        Path | None, Option(metavar="FILE", help="Score the fine-tuned classifier on this PubTator file.")
    ] = None,
    epochs: options.Epochs = None,
    learning_rate: Annotated[
        float | None, Option(metavar="X", help="The peak learning rate of fine-tuning; 1e-4 by default.")
    ] = None,
    seed: Annotated[
        int | None, Option(metavar="N", help="The random seed of fine-tuning; 0 by default.")
    ] = None,
    device: options.Device = None,
    out: Annotated[
        Path | None,
        Option(
            metavar="PATH",
            help="Write to this file instead of standard output. "
            "With --fine-tune, the new folder for the classifier.",
        ),
    ] = None,
) -> None:
    """Clean texts, and find keywords for those that have none.

    With --fine-tune, train a classifier that finds keywords instead.
    """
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
    examples = read_examples(
        data, encoding, skip_invalid=skip_invalid, text_column=text_column, texts_alone=True
    )
    tagger = None
    if model is not None:
        from kg2text.keywords.classifier import BertTagger

        tagger = BertTagger.load(model, device)
    examples = add_keywords(examples, tagger, max_keywords=max_keywords)
    write_records((example.to_dict() for example in examples), out)


def _train_tagger(
    train: Path, valid: Path | None, encoding: str | None, settings: dict[str, Any], out: Path
) -> None:
    from kg2text.keywords.classifier import check_new_folder
    from kg2text.keywords.fine_tuning import fine_tune
    from kg2text.keywords.mentions import read_mentions
    from kg2text.keywords.spans import entity_scores

    corpus = read_mentions(train, encoding)
    held_out = read_mentions(valid, encoding) if valid else None
    check_new_folder(out)
    tagger = fine_tune(corpus, **settings).tagger
    tagger.save(out)
    say(f"saved the tagger in {out}")
    if held_out:
        write_records([entity_scores(tagger.find(held_out.texts), held_out.mentions)], None)


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _refuse(reason: str, **values: Any) -> None:
    """Raises an error that names the first of these options that was given, if any was."""
    for name in _given(**values):
        raise UserError(f"--{name.replace('_', '-')} {reason}")
