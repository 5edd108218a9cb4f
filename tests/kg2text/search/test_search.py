import math
from collections import Counter
from functools import reduce
from itertools import accumulate, product
from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from kg2text.search import NoRepeatedNgrams, SearchState, Step, beam_search, sample

END = 0


class Toy:
    """A model over four tokens whose distribution is a seeded function of its input and the whole prefix."""

    end_id = END

    def log_probs(self, row):
        random = Random(repr(row))
        return torch.tensor([random.gauss(0, 1.5) for _ in range(4)]).log_softmax(dim=0)

    def start(self, batch):
        return [(example,) for example in batch]

    def step(self, state, tokens):
        if tokens is not None:
            state = [(*row, token) for row, token in zip(state, tokens.tolist(), strict=True)]
        return Step(torch.stack([self.log_probs(row) for row in state])), state

    def reorder(self, state, rows):
        return [state[row] for row in rows]


class Fixed(Toy):
    def __init__(self, *probs):
        self.probs = torch.tensor(probs)

    def log_probs(self, row):
        return self.probs.log()


def search_state(model, batch, max_length=4, length_penalty=1.0, rules=()):
    return SearchState(model, batch, [rules] * len(batch), [max_length] * len(batch), length_penalty)


def exhaustive(model, example, max_length, length_penalty):
    """Every text that ends by itself, best first. At the limit, only the likeliest token can follow."""
    found = []
    for tokens in (t for length in range(1, max_length + 1) for t in product((1, 2, 3), repeat=length)):
        steps = [model.log_probs((example, *tokens[:place])) for place in range(len(tokens) + 1)]
        if len(tokens) < max_length or steps[-1].argmax() == END:
            total = sum(step[token].item() for step, token in zip(steps, (*tokens, END), strict=True))
            found.append((total / len(steps) ** length_penalty, tokens))
    return sorted(found, reverse=True)


@pytest.mark.parametrize("length_penalty", [0.0, 1.0])
def test_a_wide_beam_equals_exhaustive_search(length_penalty):
    results = beam_search(search_state(Toy(), "abc", length_penalty=length_penalty), beam_size=200)
    for example, hypotheses in zip("abc", results, strict=True):
        scores, texts = zip(*exhaustive(Toy(), example, 4, length_penalty), strict=True)
        whole = [hypothesis for hypothesis in hypotheses if not hypothesis.truncated]
        assert whole == hypotheses[: len(whole)]
        assert tuple(hypothesis.tokens for hypothesis in whole) == texts
        assert [hypothesis.score for hypothesis in whole] == pytest.approx(scores)


@pytest.mark.parametrize("example", "abcdef")
def test_a_beam_of_one_and_top_one_sampling_are_greedy(example):
    tokens = (int(Toy().log_probs((example,))[1:].argmax()) + 1,)
    while (token := int(Toy().log_probs((example, *tokens)).argmax())) != END:
        tokens += (token,)
    assert beam_search(search_state(Toy(), example, 99), 1)[0][0].tokens == tokens
    assert sample(search_state(Toy(), example, 99), [Random(0)], top_k=1)[0][0].tokens == tokens


@pytest.mark.parametrize(
    "search",
    [
        lambda batch: beam_search(search_state(Toy(), batch, 8), 3),
        lambda batch: sample(
            search_state(Toy(), batch, 8), [Random(example) for example in batch], 3, top_p=0.9
        ),
    ],
)
def test_results_do_not_depend_on_the_batch(search):
    for example, together in zip("fedcba", search("fedcba"), strict=True):
        assert len(together) == 3
        assert [hypothesis._replace(example=0) for hypothesis in together] == search(example)[0]


def test_a_text_cut_by_the_limit_is_marked_and_none_is_empty():
    (cut,) = beam_search(search_state(Fixed(0.1, 0.7, 0.1, 0.1), "a", max_length=3), 1)[0]
    assert (cut.tokens, cut.truncated, cut.score) == ((1, 1, 1), True, pytest.approx(math.log(0.7)))
    (whole,) = beam_search(search_state(Fixed(0.7, 0.2, 0.05, 0.05), "a", max_length=1), 1)[0]
    assert (whole.tokens, whole.truncated) == ((1,), False)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"top_p": 1.0}, [0.5, 0.3, 0.2]),
        ({"top_k": 2}, [0.625, 0.375, 0]),
        ({"top_p": 0.6}, [0.625, 0.375, 0]),
        ({"top_p": 0.4}, [1, 0, 0]),
        ({"top_k": 9, "temperature": 0.5}, [25 / 38, 9 / 38, 4 / 38]),
    ],
)
def test_samples_follow_the_trimmed_distribution(options, expected):
    (drawn,) = sample(search_state(Fixed(0, 0.5, 0.3, 0.2), "a", max_length=1), [Random(0)], 2000, **options)
    counts = Counter(hypothesis.tokens for hypothesis in drawn)
    assert [counts[token,] / 2000 for token in (1, 2, 3)] == pytest.approx(expected, rel=0.15)


def test_a_constraint_is_told_which_tokens_were_copied():
    class Copier(Fixed):
        def step(self, state, tokens):
            step, state = super().step(state, tokens)
            mass, ids = torch.tensor([[0.1, 0.05, 0.3]]), torch.tensor([[1, 2, 1]])
            return step._replace(copy_mass=mass, source_ids=ids), state

    told = []

    class Listener(NoRepeatedNgrams):
        def advance(self, state, token, copied):
            told.append((token, copied))
            return super().advance(state, token)

    beam_search(search_state(Copier(0.15, 0.5, 0.3, 0.05), "a", rules=[Listener(1, [])]), 1)
    assert told == [(1, True), (2, False)]


def test_blocking_leaves_no_repeated_ngram():
    results = beam_search(
        search_state(Fixed(0.01, 0.6, 0.3, 0.09), "a", 20, rules=[NoRepeatedNgrams(2, [])]), 4
    )
    for hypothesis in results[0]:
        bigrams = list(zip(hypothesis.tokens, hypothesis.tokens[1:], strict=False))
        assert len(bigrams) == len(set(bigrams)) > 3


def test_blocking_lets_a_long_name_appear_twice():
    name, text = [5, 6, 7, 8, 9], (1, 2, 5, 6, 7, 8, 9, 3, 4, 2, 5, 6, 7, 8, 9)
    sparing, plain = NoRepeatedNgrams(3, [name]), NoRepeatedNgrams(3, [])
    states = list(accumulate(text, plain.advance, initial=plain.start()))
    assert not any(token in sparing.banned(state) for state, token in zip(states, text, strict=False))
    assert plain.banned(states[-2]) == {9}
    assert sparing.banned(states[-1]) == {3}


@given(st.lists(st.sampled_from([1, 2, 0xD800]), max_size=12), st.integers(1, 4))
def test_exactly_the_tokens_that_would_repeat_an_ngram_are_banned(text, size):
    rule = NoRepeatedNgrams(size, [])
    seen = [text[start : start + size] for start in range(len(text) - size + 1)]
    expected = {token for token in text if [*text, token][-size:] in seen}
    assert rule.banned(reduce(rule.advance, text, rule.start())) == expected
