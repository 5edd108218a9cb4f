"""The graphs of the structure benchmark. In each, the names and relations alone do not tell the text."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations, pairwise, product
from random import Random
from typing import NamedTuple

from kg2text.data.example import Example
from kg2text.data.split import Split
from kg2text.data.structure.grammar import COUNT, NUMBERS, Fact, made_up_names, write

# Few enough for each to be one token, so that the layer is tested and not the spelling.
NAMES = made_up_names(40, Random(0))


class Problem(NamedTuple):
    """A graph, and the facts that its text must state."""

    triples: list[Fact]
    facts: list[Fact]


def random_graph(size: int, random: Random) -> Problem:
    """`size` triples over four relations. They may form cycles, but no two join the same pair of entities."""
    fewest = next(count for count in range(2, size + 2) if count * (count - 1) >= 2 * size)
    names = made_up_names(random.randint(max(fewest, size // 2 + 1), size + 2), random)
    triples = []
    for pair in random.sample(list(combinations(names, 2)), size):
        subject, object_ = random.sample(pair, 2)
        triples.append((subject, random.choice(["likes", "owns", "helps", "follows"]), object_))
    return Problem(triples, triples)


def _pairs(sizes: Sequence[int], random: Random) -> Problem:
    """Who goes with what: one relation, used for several separate pairs."""
    names = random.sample(NAMES, 2 * random.choice(sizes))
    triples = [(subject, "likes", object_) for subject, object_ in zip(names[::2], names[1::2], strict=True)]
    return Problem(triples, triples)


def _direction(random: Random) -> Problem:
    subject, object_ = random.sample(NAMES, 2)
    triples = [(subject, "helps", object_)]
    return Problem(triples, triples)


def _chain(hops: int, random: Random) -> Problem:
    """Two paths along `feeds`, which start with `owns` and `visits`. The owner controls its path's end.

    Edges of another relation join the two paths, so that nearness to the owner does not tell.
    """
    names = random.sample(NAMES, 2 * (hops + 1))
    paths = {"owns": names[: hops + 1], "visits": names[hops + 1 :]}
    triples = [
        (subject, "feeds" if hop else first, object_)
        for first, path in paths.items()
        for hop, (subject, object_) in enumerate(pairwise(path))
    ]
    for pair in random.sample(list(product(*paths.values())), 2 * hops):
        subject, object_ = random.sample(pair, 2)
        triples.append((subject, "sees", object_))
    return Problem(triples, [(names[0], "controls", names[hops])])


def _counting(random: Random) -> Problem:
    """Two hubs, each with the number of entities that it `knows`, among others that it `sees`."""
    first, second, *others = random.sample(NAMES, 2 + len(NUMBERS) + 1)
    count = random.randint(1, len(NUMBERS))
    # The total is always the same, so that the number of nodes tells nothing.
    counts = {first: count, second: len(NUMBERS) + 1 - count}
    triples = [(hub, "knows", name) for hub, count in counts.items() for name in random.sample(others, count)]
    triples += [(hub, "sees", name) for hub, name in random.sample(list(product(counts, others)), 4)]
    return Problem(triples, [(hub, COUNT, NUMBERS[count - 1]) for hub, count in counts.items()])


Task = Callable[[Random], Problem]
TASKS: dict[str, Task] = {
    "pairs": partial(_pairs, (2, 3)),
    "direction": _direction,
    "two hops": partial(_chain, 2),
    "three hops": partial(_chain, 3),
    "counting": _counting,
    "larger": partial(_pairs, (5,)),
}
# Pairs take longest to learn, and the larger graphs are never trained on.
TRAINING_EXAMPLES = {"pairs": 16000, "direction": 500, "two hops": 1000, "three hops": 1000, "counting": 1000}


def examples_of(task: Task, count: int, seed: str, group: str | None = None) -> list[Example]:
    random, examples = Random(seed), []
    for number in range(count):
        triples, facts = task(random)
        fields = {
            "triples": random.sample(triples, len(triples)),
            "text": write(facts, random),
            "group": group,
        }
        examples.append(Example.model_validate(fields | {"id": f"{seed} {number}"}))
    return examples


def structure_corpus() -> Split:
    """The benchmark's three parts, with each example's task as its group. They are the same on every call."""

    def part(name: str, counts: dict[str, int]) -> list[Example]:
        return [
            example
            for task, count in counts.items()
            for example in examples_of(TASKS[task], count, f"{name} {task}", task)
        ]

    valid, test = dict.fromkeys(TRAINING_EXAMPLES, 50), dict.fromkeys(TASKS, 200)
    return Split(part("train", TRAINING_EXAMPLES), part("valid", valid), part("test", test))
