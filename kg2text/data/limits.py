"""The largest example that a model takes. Attention grows with the square of each of these."""

from kg2text.data.example import Example

MOST_FACTS = 1000
LONGEST_LABEL = 1000
LONGEST_TEXT = 20_000  # Only of a text to train on.


def excess_of(example: Example, with_texts: bool) -> str | None:
    """Says which limit an example is past, if any."""
    facts = len(example.triples) + len(example.entities) + len(example.keywords)
    for what, size, limit in (
        ("triples, lone entities and keywords", facts, MOST_FACTS),
        ("characters in one name or relation", max(map(len, example.input_labels), default=0), LONGEST_LABEL),
        ("characters in one text", max(map(len, example.text), default=0) * with_texts, LONGEST_TEXT),
    ):
        if size > limit:
            return f"example {example.id} has {size:,} {what}, and the limit is {limit:,}"
    return None
