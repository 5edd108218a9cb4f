"""Telling whether two lists of examples are the same, without keeping both."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

from kg2text.data.example import UNREAD_FIELDS, Example


def fingerprint(examples: Sequence[Example], ignoring: Iterable[str] = UNREAD_FIELDS) -> dict[str, Any]:
    digest = hashlib.sha256()
    for example in examples:
        digest.update(example.model_dump_json(exclude=set(ignoring)).encode())
    return {"examples": len(examples), "sha256": digest.hexdigest()}
