from functools import partial
from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import kg2text
from kg2text import Example
from kg2text.data.structure.grammar import read, share_right
from kg2text.data.structure.tasks import TASKS, examples_of, random_graph
from kg2text.models.fact_tracking import TOUCHED, ends_sentence, urgency_of
from kg2text.models.mention_features import MentionState, track_mentions

BORN = [("Anna Novak", "birth place", "Madrid"), ("Anna Aldrin", "birth place", "Boston")]
BOTH = [("Anna", "birth place", "Madrid"), ("Anna", "death place", "Madrid")]
WORDS = (
    "Anna Novak Aldrin Buzz Madrid Boston A.C. Milan birth death place was born died in. She plays for 3.5"
)
GRAPH_SETTINGS = [
    {},
    {"graph.levi": False},
    {"graph.symmetric": True},
    {"graph": {"levi": False, "symmetric": True, "reverse": False}},
    {"graph.nodes": "entity"},
]


def from_scratch(settings):
    return kg2text.create([{"triples": BORN, "text": [WORDS] * 2}], settings=settings, device="cpu").model


@pytest.fixture(scope="module")
def model():
    return from_scratch({})


def follow(model, triples, text, **fields):
    """The facts' status after each token of the text."""
    item = model.encode(Example(triples=triples, text=text, **fields))
    source = model.collate([item]).source
    ids = torch.as_tensor(item.target)[None, :-1]
    case = {} if model.kind == "scratch" else {"case_id": None}
    return track_mentions(ids, source, MentionState.start(source), model.full_stops, **case)[0].facts


def last_states(status):
    """For each triple: stated, touched by the sentence, or open; a question mark if perhaps stated."""
    states = []
    for urgency in urgency_of(status.ends[0, -1]).amax(dim=1).tolist():
        state = "touched" if urgency >= TOUCHED else "open"
        states.append("stated" if not urgency else state + "?" * (urgency % 2))
    return states


@pytest.mark.parametrize(
    ("triples", "text", "expected"),
    [
        (BORN, "Anna", ["open", "open"]),
        (BORN, "Anna Aldrin was born in", ["open", "touched"]),
        (BORN, "Anna Aldrin was born in Boston", ["open", "stated"]),
        (BORN, "Anna Aldrin was born in Boston. Madrid", ["touched", "stated"]),
        (BORN, "Anna Aldrin was born in Boston and Anna Novak in", ["touched", "stated"]),
        (BOTH, "Anna was born in Madrid.", ["open?", "open?"]),
        (BOTH, "Anna was born in Madrid. Anna died in Madrid", ["stated", "stated"]),
        (
            [*BOTH[:1], ("Anna", "plays for", "Milan")],
            "Anna plays for Milan. She was born in Madrid.",
            ["stated"] * 2,
        ),
        (
            [("Anna", "a", "Buzz"), ("Buzz", "a", "Milan"), ("Milan", "a", "Anna")],
            "Anna. Buzz.",
            ["open"] * 3,
        ),
        (
            [("Anna", "plays for", "A.C. Milan"), ("Anna", "a", "Buzz")],
            "Anna plays for A.C. Milan",
            ["stated", "touched"],
        ),
        (
            [("阿司匹林", "治疗", "头痛"), ("布洛芬", "治疗", "发热")],
            "布洛芬治疗发热。阿司匹林",
            ["touched", "stated"],
        ),
    ],
)
def test_exact_cases(model, triples, text, expected):
    assert last_states(follow(model, triples, text)) == expected


def test_two_entities_with_one_name_each_keep_their_triple(model):
    triples, labels = [("1", "a", "Madrid"), ("2", "a", "Boston")], {"1": "Anna", "2": "Anna"}
    assert last_states(follow(model, triples, "Anna was born in Madrid.", labels=labels)) == [
        "stated",
        "open",
    ]


@pytest.mark.parametrize("settings", GRAPH_SETTINGS)
def test_every_form_of_the_graph_gives_the_same_facts(settings):
    status = follow(
        from_scratch(settings), BORN, "Anna Aldrin was born in", keywords=["Boston"], entities=["Buzz"]
    )
    assert last_states(status) == ["open", "touched"]


@pytest.mark.parametrize("settings", GRAPH_SETTINGS[:4])
def test_a_backbone_follows_the_same_facts(build, settings):
    model, _ = build("t5-graph", "t5", **settings)
    triples = [("ab", "treats", "cd"), ("ef", "treats", "gh"), ("cd", "causes", "ef")]
    assert last_states(follow(model, triples, "gh cures ef. ab cures")) == ["touched", "stated", "open"]


@given(st.integers(0, 10_000), st.integers(1, 80))
def test_after_each_sentence_the_stated_triples_are_those_that_the_grammar_reads(model, seed, size):
    (example,) = examples_of(partial(random_graph, size), 1, str(seed))
    sentences = Random(seed).randint(1, size)
    text = ".".join(example.text[0].split(".")[:sentences]) + "."
    states = last_states(follow(model, example.triples, text))
    stated = {triple for triple, state in zip(example.triples, states, strict=True) if state == "stated"}
    assert stated == set(read(text))


@pytest.mark.parametrize(
    ("piece", "ends"),
    [
        (".", True),
        (").", True),
        ('."', True),
        ("。", True),
        ("。\0", True),
        (".\0", False),
        (" 3.", False),
        (",", False),
    ],
)
def test_which_tokens_end_a_sentence(piece, ends):
    assert ends_sentence(piece) == ends


def test_a_model_learns_who_goes_with_what_where_no_layer_and_no_help_cannot(tmp_path, tiny):
    train, test = (
        examples_of(TASKS["pairs"], count, part) for part, count in (("train", 1500), ("test", 40))
    )

    def facts_right(name, **settings):
        settings = tiny | settings | {"training.learning_rate": 0.01, "training.validations": 1}
        generator = kg2text.train(train, tmp_path / name, settings=settings, steps=200)
        predictions = generator.generate(test, grounding=False)
        return sum(share_right(p.text, e.text[0]) for p, e in zip(predictions, test, strict=True)) / len(test)

    assert facts_right("default") > 0.85
    assert facts_right("blind", **{"model.layer": "none", "model.track_facts": False}) < 0.35
