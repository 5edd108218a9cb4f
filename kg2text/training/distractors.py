"""Wrong texts for an example, from which a choice head learns to tell the right one."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from random import Random

from kg2text.data.example import Example

# Drawn among this many texts nearest in length, so that little of a batch is padding.
NEAREST = 100


class Distractors:
    def __init__(self, examples: Sequence[Example]) -> None:
        self.texts = sorted(
            {text for example in examples for text in example.text}, key=lambda t: (len(t), t)
        )

    def draw(self, example: Example, text: str, random: Random) -> Iterator[str]:
        """Texts about as long as `text`, in random order. None is one of the example's own."""
        middle = bisect(self.texts, len(text), key=len)
        start = max(0, min(middle - NEAREST // 2, len(self.texts) - NEAREST))
        nearest = self.texts[start : start + NEAREST]
        return (other for other in random.sample(nearest, len(nearest)) if other not in example.text)
