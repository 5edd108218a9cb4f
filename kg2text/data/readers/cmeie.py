"""CMeIE: Chinese medical passages with their triples (Guan et al., NLPCC 2020)."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from kg2text.data.readers.base import CountedMessage, Dropped, NotACorpus, ReaderOutput, Record, typed_field

# The disease opens a sentence, though not always the passage's first. Its name holds no comma or full stop.
_PREFIX = re.compile(r"(?:^|(?<=[。！？]))\s*([^@。！？，；]{1,30})@\s*")
_DISEASE = "疾病"
_SCHEMA_KEYS = {"subject_type", "predicate", "object_type"}


def is_cmeie(fields: Mapping[str, Any]) -> bool:
    return "spo_list" in fields or fields.keys() == _SCHEMA_KEYS


def from_cmeie(record: Record) -> Iterator[ReaderOutput]:
    """The disease that the passage is about becomes its one keyword."""
    if "spo_list" not in record.fields:
        raise NotACorpus(f"{record.place}: a schema of CMeIE, not a passage")
    text = _clean(typed_field(record, "text", str))
    facts = [
        Record(f"{record.place}, in 'spo_list'", spo) for spo in typed_field(record, "spo_list", list, dict)
    ]
    triples = [_triple(fact) for fact in facts]
    if prefix := _PREFIX.search(text):
        disease = prefix[1].strip()
        text = re.sub(rf"{re.escape(disease)}\s*@\s*", "", text)
    elif triples:
        subjects = [subject for subject, _, _ in triples]
        diseases = [
            s for s, fact in zip(subjects, facts, strict=True) if fact.fields.get("subject_type") == _DISEASE
        ]
        [(disease, _)] = Counter(diseases or subjects).most_common(1)
        yield CountedMessage("passages without a disease@ prefix, whose keyword is their commonest subject")
    else:
        yield Dropped("without keywords", Record(record.place, {"id": record.fields.get("id"), "text": text}))
        return
    # Where the name of the disease was lost, its mark is still there.
    text = re.sub(r"^@|@(?=。)", "", text)
    fields = {"keywords": [disease], "triples": triples, "text": text}
    yield Record(record.place, fields | {"id": record.fields.get("id")})


def _triple(fact: Record) -> tuple[str, str, str]:
    object_ = fact.fields.get("object")
    if isinstance(object_, dict):
        fact = Record(fact.place, fact.fields | {"object": object_.get("@value")})
    subject, relation, object_ = (
        _clean(typed_field(fact, key, str)) for key in ("subject", "predicate", "object")
    )
    return subject, relation, object_


def _clean(text: str) -> str:
    # Some passages began a file, and kept its byte order mark.
    return text.replace("\ufeff", "").strip()
