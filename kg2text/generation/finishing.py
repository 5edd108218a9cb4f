"""From the hypotheses that search found to a prediction."""

from collections.abc import Sequence

from kg2text.config import SearchConfig
from kg2text.data.example import Example
from kg2text.data.prediction import Candidate, Prediction
from kg2text.faithfulness import Support
from kg2text.models.base import Encoded
from kg2text.search import Hypothesis


def finish(
    example: Example, item: Encoded, support: Support, found: Sequence[Hypothesis], config: SearchConfig
) -> Prediction:
    """With grounding, the texts with fewest faults come first, and unsupported numbers become blanks."""
    ranked, flawless = [], set()
    for hypothesis in found:  # Best first.
        text, faults = item.decode(hypothesis.tokens), 0
        if config.grounding:
            faults = _faults(example, support, text)
            text = support.blank(text)
        ranked.append((hypothesis.truncated, faults, Candidate(text, hypothesis.score, hypothesis.truncated)))
        flawless |= {text} if not faults else set()
        if len(flawless) == config.n_best:
            break
    candidates: list[Candidate] = []
    for _, _, candidate in sorted(ranked, key=lambda entry: entry[:2]):
        # A beam can reach one text by two sequences of tokens.
        if config.samples or all(candidate.text != other.text for other in candidates):
            candidates.append(candidate)
    best, listed = candidates[0], candidates[: config.n_best] if config.n_best > 1 else ()
    findings, spans = support.check(best.text).to_dict(), support.spans(best.text)
    return Prediction(example.id, best.text, best.score, best.truncated, findings, spans, tuple(listed))


def _faults(example: Example, support: Support, text: str) -> int:
    missing = support.missing(text)
    names = support.unsupported_names(text) if example.triples else ()
    return sum(map(len, (*missing, names, support.unsupported_numbers(text))))
