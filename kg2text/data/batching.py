"""Grouping examples of like size, so that little of a batch is padding."""

from collections.abc import Sequence


def bucket(sizes: Sequence[int], max_count: int | None, max_tokens: int | None = None) -> list[list[int]]:
    """Groups the positions in `sizes` into batches, from the smallest size to the largest.

    A batch holds at most `max_count` examples, and at most `max_tokens` once padded to its largest.
    An example past `max_tokens` gets a batch of its own.
    """
    batches: list[list[int]] = []
    for position in sorted(range(len(sizes)), key=sizes.__getitem__):
        count = len(batches[-1]) + 1 if batches else 0
        full = (max_count and count > max_count) or (max_tokens and count * sizes[position] > max_tokens)
        if full or not batches:
            batches.append([])
        batches[-1].append(position)
    return batches
