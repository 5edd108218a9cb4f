"""Checking a text's names and numbers against its input, in English and Chinese. It needs no model.

`kg2text.check` checks a set of predictions. For one text at a time:

    known = KnownNames.of(examples)     # the names that a text may not add
    support = Support(example, known)   # once per input
    findings = support.check(text)

`Support` also locates each finding in the text, and blanks unsupported numbers with `BLANK`.
"""

from kg2text.faithfulness.findings import BLANK, Findings, Missing
from kg2text.faithfulness.known_names import KnownNames
from kg2text.faithfulness.support import Support

__all__ = ["BLANK", "Findings", "KnownNames", "Missing", "Support"]
