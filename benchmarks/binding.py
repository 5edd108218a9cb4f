"""Whether a run puts each subject with its own object, where one relation is used two or three times."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import Annotated

import typer

import kg2text
from benchmarks.record import record
from kg2text.data.structure.grammar import Fact, made_up_names

INPUTS = 200
WEBNLG_RELATIONS = (
    "birth place",
    "leader name",
    "country",
    "location",
    "creator",
    "author",
    "capital",
    "owner",
)


def main(
    run: Path,
    doses: Annotated[bool, typer.Option(help="Ask about drugs and doses, for the demo's run.")] = False,
    part: Annotated[str, typer.Option(help="Seeds the inputs: use another while tuning.")] = "test",
    name: str = "binding",
) -> None:
    """RUN was trained on WebNLG, or by the demo."""
    generator, rows = kg2text.load(run), {}
    tasks: dict[str, Callable[[Random], list[Fact]]] = {"one relation": _repeated_relation}
    if doses:
        tasks = {
            "doses of several drugs": _doses_of_several_drugs,
            "two doses of one drug": _two_doses,
            "drugs for one illness": _drugs_for_one_illness,
        }
    for task, draw in tasks.items():
        random = Random(f"{part} {task}")
        graphs = [draw(random) for _ in range(INPUTS)]
        predictions = generator.generate([{"triples": graph} for graph in graphs], grounding=False)
        texts = [prediction.text for prediction in predictions]
        judge = _each_dose_has_its_word if draw is _two_doses else _each_subject_has_its_object
        wrong = [(graph, text) for graph, text in zip(graphs, texts, strict=True) if not judge(graph, text)]
        rows[task] = 100 * (INPUTS - len(wrong)) / INPUTS
        print(f"{task}: {rows[task]}% right. Some that are not:", *wrong[:6], sep="\n  ")
    record(name, {"inputs": INPUTS, "part": part, "right": rows})


def _repeated_relation(random: Random) -> list[Fact]:
    relation, count = random.choice(WEBNLG_RELATIONS), random.randint(2, 3)
    words = iter(made_up_names(4 * count, random))

    def name() -> str:
        return " ".join(next(words) for _ in range(random.randint(1, 2)))

    return [(name(), relation, name()) for _ in range(count)]


def _doses(count: int, random: Random) -> list[str]:
    return [
        f"{amount} mg" for amount in random.sample([5, 10, 25, 40, 75, 150, 200, 400, 750, 1200, 3200], count)
    ]


def _drugs(count: int, random: Random) -> list[str]:
    return [
        stem.lower() + random.choice(["mycin", "pril", "zole", "fen"])
        for stem in made_up_names(count, random)
    ]


def _doses_of_several_drugs(random: Random) -> list[Fact]:
    count = random.randint(2, 3)
    pairs = zip(_drugs(count, random), _doses(count, random), strict=True)
    return [(drug, "usual dose", dose) for drug, dose in pairs]


def _drugs_for_one_illness(random: Random) -> list[Fact]:
    illness = random.choice(["hypertension", "migraine", "asthma", "gout", "depression", "type 2 diabetes"])
    return [(drug, "treats", illness) for drug in _drugs(random.randint(2, 3), random)]


def _two_doses(random: Random) -> list[Fact]:
    """The demo has never seen the second relation, and either dose may be the larger."""
    (drug,), (usual, maximum) = _drugs(1, random), _doses(2, random)
    return random.sample([(drug, "usual dose", usual), (drug, "maximum daily dose", maximum)], 2)


def _each_subject_has_its_object(graph: Sequence[Fact], text: str) -> bool:
    """Within each sentence, the names must fall into the graph's pairs, with none missing or left over.

    The words between them are not judged, so neither is the direction.
    """
    names, pairs = [name for subject, _, object_ in graph for name in (subject, object_)], []
    for sentence in re.split(r"\.\s", text):
        named = _in_order(names, sentence)
        pairs += [sorted(named[place : place + 2]) for place in range(0, len(named), 2)]
    return sorted(pairs) == sorted(sorted((s.lower(), o.lower())) for s, _, o in graph)


def _each_dose_has_its_word(graph: Sequence[Fact], text: str) -> bool:
    """Each dose must follow the word "maximum" or a word for the usual dose, as its relation has it."""
    doses = {relation: dose for _, relation, dose in graph}
    text = re.sub("usually|typically|typical", "usual", text, flags=re.IGNORECASE)
    found = _in_order(["usual", "maximum", *doses.values()], text)
    expected = [("maximum", doses["maximum daily dose"]), ("usual", doses["usual dose"])]
    paired = len(found) == 4 and sorted(zip(found[::2], found[1::2], strict=True)) == expected
    return paired and graph[0][0] in text.lower()


def _in_order(names: Sequence[str], text: str) -> list[str]:
    pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.findall(rf"(?<!\d[.,])\b(?:{pattern.lower()})\b", text.lower())


if __name__ == "__main__":
    typer.run(main)
