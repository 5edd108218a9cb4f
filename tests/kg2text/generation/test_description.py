import json

import pytest

import kg2text
from graphs import KnowledgeGraph
from kg2text import Prediction, UserError
from kg2text.data.demo import FACTS
from kg2text.faithfulness import KnownNames, Support
from kg2text.generation.description import plan
from kg2text.generation.lexicon import TrainingLexicon


class Saying:
    """A generator that gives every input the same text."""

    lexicon = TrainingLexicon(KnownNames(["warfarin"]), {"treats": ["doctor", "use", "treat"]})

    def __init__(self, text):
        self.text = text

    def generate(self, examples, grounding):
        supports = [Support(example, self.lexicon.names) for example in examples]
        return [
            Prediction("1", self.text, 0.0, False, s.check(self.text).to_dict(), s.spans(self.text))
            for s in supports
        ]


@pytest.mark.parametrize(
    ("relation", "text", "kept"),
    [
        ("treats", "Doctors use morphine for colic.", True),
        ("treats", "Morphine treats it.", False),
        ("treats", "Morphine treats colic in [?] days.", False),
        ("treats", "Morphine treats colic, as warfarin does.", False),
        ("treats", "Morphine treats colic and zoster.", False),
        (
            "treats",
            "Morphine for colic was studied in a trial, whose methods and results we now report in full.",
            False,
        ),
        ("treats", "Morphine causes colic.", False),
        ("not for", "Morphine is for colic.", False),
        ("agonist of", "Morphine is an agonist of colic.", True),
        ("agonist of", "Morphine inhibits colic.", False),
        ("agonist of", "Morphine is not an agonist of colic.", False),
        ("agonist of", "Colic is an agonist of morphine.", False),
    ],
)
def test_a_sentence_that_fails_is_replaced_by_its_triples(relation, text, kept):
    graph = KnowledgeGraph([("morphine", relation, "colic"), ("morphine", "with", "zoster")])
    description = kg2text.describe(Saying(text), "Morphine", graph, max_triples=1)
    (sentence,) = description.sentences
    assert sentence.text == (text if kept else f"morphine — {relation}: colic.")
    assert (sentence.plain, sentence.triples) == (not kept, [("morphine", relation, "colic")])
    assert description.left_out == [("morphine", "with", "zoster")]


def test_a_group_has_one_relation_and_direction_and_a_few_facts():
    own = [("a", "treats", str(number)) for number in range(4)]
    others = [("a", "causes", "x"), ("b", "treats", "a")]
    assert plan("a", [own[0], *others, *own[1:]]) == [own[:3], own[3:], others[1:], others[:1]]


@pytest.mark.parametrize(("joint", "kept"), [("and", True), ("and the colic is the", False), ("is", False)])
def test_linking_words_may_not_make_a_claim_between_two_objects(joint, kept):
    graph = KnowledgeGraph([("morphine", "target", "colic"), ("morphine", "target", "zoster")])
    saying = Saying(f"Morphine has the target colic {joint} zoster.")
    assert kg2text.describe(saying, "morphine", graph).sentences[0].plain != kept


def test_chinese():
    graph = KnowledgeGraph([("阿司匹林", "治疗", "头痛"), ("阿司匹林", "治疗", "发热")])
    assert (
        kg2text.describe(Saying("阿司匹林治疗头痛和发热。"), "阿司匹林", graph).text
        == "阿司匹林治疗头痛和发热。"
    )
    assert (
        kg2text.describe(Saying("阿司匹林治疗头痛。"), "阿司匹林", graph).text
        == "阿司匹林 — 治疗: 发热; 头痛."
    )


@pytest.mark.parametrize(
    ("name", "message"), [("morphin", "similar names: 'morphine'"), ("alone", "no triple")]
)
def test_it_never_describes_another_entity(name, message):
    with pytest.raises(UserError, match=message):
        kg2text.describe(Saying(""), name, KnowledgeGraph([("morphine", "treats", "colic")], ["alone"]))


def test_the_command_states_or_lists_every_fact_of_the_demo_graph(cli, run):
    facts = {tuple(line.split("\t")) for line in FACTS.read_text().splitlines() if "\t" in line}
    facts = {fact for fact in facts if "omeprazole" in fact[::2]}
    command = ["describe", run, "omeprazole", "--graph", FACTS, "--max-triples=4"]
    described = json.loads(cli(*command, "--json").stdout)
    stated = [tuple(triple) for sentence in described["sentences"] for triple in sentence["triples"]]
    assert (len(stated), {*stated, *map(tuple, described["left_out"])}) == (4, facts)
    for sentence in described["sentences"]:
        assert not Support(kg2text.Example(triples=sentence["triples"])).check(sentence["text"])
    printed = cli(*command).stdout
    assert printed.startswith(f"{described['sentences'][0]['text']} [1]")
    assert f"\n[4] {' | '.join(stated[3])}\n\nLeft out" in printed
