from hypothesis import given
from hypothesis import strategies as st

from kg2text.data.batching import bucket


def test_like_sizes_go_together():
    assert bucket([9, 1, 8, 2, 3], max_count=2) == [[1, 3], [4, 2], [0]]
    assert bucket([9, 1, 8, 2, 3], max_count=None, max_tokens=9) == [[1, 3, 4], [2], [0]]


@given(st.lists(st.integers(1, 50)), st.integers(1, 8), st.integers(1, 100))
def test_every_example_is_in_one_batch_within_the_budget(sizes, max_count, max_tokens):
    batches = bucket(sizes, max_count, max_tokens)
    assert sorted(row for rows in batches for row in rows) == list(range(len(sizes)))
    for rows in batches:
        assert len(rows) == 1 or (
            len(rows) <= max_count and len(rows) * max(sizes[r] for r in rows) <= max_tokens
        )
