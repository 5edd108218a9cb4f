"""Checking a text's names and numbers against its input, in English and Chinese. It needs no model.

    known = KnownNames.of(examples)     # or KnownNames(names); store `known.to_list()`
    support = Support(example, known)   # once per input; without `known`, no name is known

Places are `(start, end)` characters of the text as given, in order. Calls on the same text in a row share
their work.

    support.unsupported_numbers(text)   # places, each with its unit
    support.unsupported_names(text)     # places
    support.repetition(text)            # places
    support.missing(text)               # Missing(entities, keywords): labels
    support.check(text)                 # Findings: all of these as strings; false if none; `to_dict()`
    support.spans(text)                 # [{"start", "end", "kind", "source"}], not overlapping
    support.blank(text)                 # BLANK for each unsupported number; its unit stays

A span's `kind` is "entity", "keyword" or "triple", and its `source` the entity's key, the keyword, or
`[subject, relation, object]`. For a half-written text, pass `finished=False` to the first two: they then
pass over what the next tokens could still put right, as "5" may become "50 mg". Which numbers are supported
does not depend on `known`.
"""

from kg2text.faithfulness.findings import Findings
from kg2text.faithfulness.known import KnownNames
from kg2text.faithfulness.support import Missing, Support
from kg2text.text.folding import BLANK

__all__ = ["BLANK", "Findings", "KnownNames", "Missing", "Support"]
