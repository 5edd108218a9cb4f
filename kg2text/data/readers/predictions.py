"""Reading predictions and pairing them with examples."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from kg2text.data.example import Example, as_text
from kg2text.data.prediction import Prediction
from kg2text.data.readers import READERS
from kg2text.data.readers.base import Record
from kg2text.data.readers.jsonl import parse_lines, read_jsonl
from kg2text.errors import UserError
from kg2text.io.streams import PIECE, codec_of, decoded, format_suffix, join_lines, open_bytes

Predictions: TypeAlias = str | os.PathLike[str] | Iterable[str | Mapping[str, Any] | Prediction]


class _Output(NamedTuple):
    place: str
    id: str  # Empty if none was given.
    text: str


def aligned_texts(
    predictions: Predictions, examples: Sequence[Example], encoding: str | None = None
) -> list[str]:
    """Returns the predicted text for each example: by id if the predictions have ids, and else by order.

    Args:
        encoding: The encoding of a file with one text per line. JSON Lines are read as `generate` writes
            them, in UTF-8, whatever the encoding of the corpus that they were written from.
    """
    outputs = [_output(record) for record in _records(predictions, encoding)]
    if len(outputs) != len(examples):
        raise UserError(
            f"predictions: {len(outputs)}, examples: {len(examples)}; each example needs exactly one "
            "prediction (in a plain text file, an empty line is one)"
        )
    if not any(output.id for output in outputs):
        return [output.text for output in outputs]

    known = {example.id for example in examples}
    by_id: dict[str, _Output] = {}
    for output in outputs:
        if not output.id:
            raise UserError(f"{output.place}: no 'id', though other predictions have one")
        if output.id in by_id:
            raise UserError(
                f"the id {output.id!r} is used twice: {by_id[output.id].place} and {output.place}"
            )
        if output.id not in known:
            raise UserError(
                f"{output.place}: no example has the id {output.id!r}; the first has {examples[0].id!r}"
            )
        by_id[output.id] = output
    return [by_id[example.id].text for example in examples]


def _records(predictions: Predictions, encoding: str | None) -> Iterable[Record]:
    if isinstance(predictions, str | os.PathLike):
        return _file_records(Path(predictions), encoding)
    if isinstance(predictions, Mapping) or not isinstance(predictions, Iterable):
        raise UserError(f"expected a path or a list of predictions, got one {type(predictions).__name__}")
    return [Record(f"prediction {number}", item) for number, item in enumerate(predictions, 1)]


def _file_records(path: Path, encoding: str | None) -> Iterable[Record]:
    if not path.exists():
        raise UserError(f"{path}: no such file")
    with open_bytes(path) as file:
        unicode_codec = codec_of(file, None)
        start = file.peek(PIECE).decode(unicode_codec, errors="ignore")
        # `generate` writes JSON Lines whatever the file is called.
        if READERS.get(format_suffix(path)) is read_jsonl or re.match(r'\s*\{\s*"', start):
            pieces = decoded(file, unicode_codec, path, advice="save predictions in JSON Lines as UTF-8")
            return list(parse_lines(join_lines(pieces, path), path))
        lines = list(join_lines(decoded(file, codec_of(file, encoding), path), path))
    filled = [line for line in lines if line.strip()]
    if filled and all("\t" in line.strip() for line in filled):
        raise UserError(f"{path}: every line has columns parted by tabs; give the texts alone, one per line")
    return [Record(f"{path}, line {number}", line) for number, line in enumerate(lines, 1)]


def _output(record: Record) -> _Output:
    place, fields = record
    if isinstance(fields, Prediction):
        fields = fields.to_dict()
    elif isinstance(fields, str):
        fields = {"text": fields}
    if not isinstance(fields, Mapping) or "text" not in fields:
        raise UserError(f'{place}: expected a text, or an object such as {{"id": "1", "text": "..."}}')

    def value(field: str) -> str:
        try:
            return as_text(fields[field])
        except ValueError as error:
            raise UserError(f"{place}, field {field!r}: {error}") from None

    return _Output(place, "" if fields.get("id") is None else value("id"), value("text"))
