"""The largest example that a model takes. Attention grows with the square of each of these."""

from kg2text.data.example import Example

MOST_INPUT_PARTS = 1000  # Triples, lone entities and keywords together.
LONGEST_LABEL = 1000  # In characters.
LONGEST_TEXT = 20_000  # In characters. It applies only to texts to train on.


def excess_of(example: Example, with_texts: bool) -> str | None:
    """Says which limit an example is past, if any."""
    parts = len(example.triples) + len(example.entities) + len(example.keywords)
    texts = example.text if with_texts else ()
    for what, size, limit in (
        ("triples, lone entities and keywords", parts, MOST_INPUT_PARTS),
        ("characters in one name or relation", max(map(len, example.input_labels), default=0), LONGEST_LABEL),
        ("characters in one text", max(map(len, texts), default=0), LONGEST_TEXT),
    ):
        if size > limit:
            return f"example {example.id} has {size:,} {what}, and the limit is {limit:,}"
    return None
