import json
from typing import NamedTuple

import pytest
import torch

import kg2text
from kg2text import Generator
from kg2text.config import Config, updated
from kg2text.faithfulness import KnownNames
from kg2text.generation.lexicon import TrainingLexicon
from kg2text.search import Step


class Item(NamedTuple):
    pieces: list
    labels: list
    names: list
    size: int = 1
    max_new_tokens: int = 99

    def decode(self, ids):
        return "".join(self.pieces[token] for token in ids).strip()

    def piece(self, token):
        return self.pieces[token]


class Scripted(torch.nn.Module):
    """Writes the given texts with their probabilities. A slash parts the tokens of a word."""

    end_id, max_positions = 0, None

    def __init__(self, texts, spellings=(), copies=False):
        super().__init__()
        self.pieces, self.copies = [""], copies
        self.texts = {(*self.ids(text), 0): weight for text, weight in texts.items()}
        self.names = [self.ids(spelling) for spelling in spellings]

    def ids(self, text):
        pieces = [piece for word in text.split() for piece in f" {word}".split("/")]
        self.pieces += [piece for piece in dict.fromkeys(pieces) if piece not in self.pieces]
        return [self.pieces.index(piece) for piece in pieces]

    def encode(self, example):
        return Item(self.pieces, self.names, self.names)

    def collate(self, items):
        return items

    def start(self, batch):
        return [() for _ in batch]

    def step(self, state, tokens):
        if tokens is not None:
            state = [(*row, token) for row, token in zip(state, tokens.tolist(), strict=True)]
        probs = torch.zeros(len(state), len(self.pieces))
        for row, prefix in enumerate(state):
            for text, weight in self.texts.items():
                if text[: len(prefix)] == prefix:
                    probs[row, text[len(prefix)]] += weight
        probs /= probs.sum(dim=1, keepdim=True)
        ids = torch.arange(len(self.pieces)).expand_as(probs)
        return Step(probs.log(), *((probs, ids) if self.copies else ())), state

    def reorder(self, state, rows):
        return [state[row] for row in rows]


def write(example, texts, spellings=(), copies=False, known=(), **search):
    """The raw model's prediction, and the grounded one."""
    config = updated(Config(), {"search.max_length": 30, "search.length_penalty": 0})
    generator = Generator(Scripted(texts, spellings, copies), config, TrainingLexicon(KnownNames(known)))
    return [generator.generate([example], grounding=on, **search)[0] for on in (False, True)]


DOSE = {"triples": [["aspirin", "dose", "50 mg"]]}


@pytest.mark.parametrize("search", [{"beam_size": 1}, {"beam_size": 4}, {"top_k": 3, "n_best": 2}])
def test_an_unsupported_number_becomes_a_blank_and_the_model_goes_on(search):
    raw, grounded = write(DOSE, {"aspirin 50 mg helped 30 patients for two days/.": 1}, **search)
    assert raw.findings["unsupported_numbers"] == ["30 patients", "two days"]
    assert grounded.text == "aspirin 50 mg helped [?] patients for [?] days."
    assert not any(grounded.findings.values())
    assert all(candidate.text == grounded.text for candidate in grounded.candidates)


def test_a_supported_number_wins_if_the_model_finds_it_about_as_likely():
    raw, grounded = write(DOSE, {"aspirin at 500 mg/.": 0.6, "aspirin at 50 mg/.": 0.4})
    assert (raw.text, grounded.text) == ("aspirin at 500 mg.", "aspirin at 50 mg.")


def test_an_unrelated_number_of_the_input_is_not_forced_into_a_gap():
    example = {"triples": [["aspirin", "trial size", "50"]]}
    _, grounded = write(
        example,
        {"aspirin took 30 weeks/.": 0.1, "aspirin had 30 makers/.": 0.9, "aspirin had 50 makers/.": 0.1},
    )
    assert "50" not in grounded.text
    assert "[?]" in grounded.text


@pytest.mark.parametrize(
    ("name", "slip", "copies", "finished"),
    [
        ("pred/niso/ne", "pred/niso/lone", False, True),
        ("hyper/tension", "hyper/glycemia", True, True),
        ("hyper/tension", "hyper/glycemia", False, False),
        ("hydro/chlor/othiazide", "hydro/chlor/ide", False, False),
        ("阿/司/匹/林", "阿/司/咪/唑", True, True),
    ],
)
@pytest.mark.parametrize("search", [{"beam_size": 1}, {"top_k": 1}])
def test_a_name_being_copied_is_finished_as_the_input_spells_it(name, slip, copies, finished, search):
    spelt, slipped = name.replace("/", ""), slip.replace("/", "")
    texts = {f"{slip} matters": 0.99, f"{name} matters": 0.01}
    raw, grounded = write({"keywords": [spelt]}, texts, [name], copies, **search)
    assert raw.text == f"{slipped} matters"
    assert grounded.text == f"{spelt if finished else slipped} matters"


@pytest.mark.parametrize(
    ("given", "written", "copies", "expected"),
    [
        ("13/./34", "13", True, "13.34"),
        ("13/./34", "13", False, "[?]"),
        ("35/00/./0", "35/00", True, "3500"),
        ("12/500", "12/,/500", True, "12,500"),
    ],
)
def test_a_copied_number_is_finished_unless_its_value_allows_a_rewording(given, written, copies, expected):
    texts = {f"{written} here": 0.99, f"{given} here": 0.01}
    _, grounded = write({"keywords": [given.replace("/", "")]}, texts, [given], copies, beam_size=1)
    assert grounded.text == f"{expected} here"


def test_a_name_that_begins_a_longer_one_may_end():
    names = ["pred/niso", "pred/niso/ne"]
    _, grounded = write({"keywords": ["predniso", "prednisone"]}, {"pred/niso is prednisone": 1}, names, True)
    assert grounded.text == "predniso is prednisone"


def test_given_triples_other_known_names_are_avoided_and_given_keywords_they_are_flagged():
    texts = {"aspirin beats warfarin for gout": 0.8, "aspirin beats others for gout": 0.2}
    raw, grounded = write({"triples": [["aspirin", "treats", "gout"]]}, texts, known=["warfarin"])
    assert ("warfarin" in raw.text, "warfarin" in grounded.text) == (True, False)
    _, grounded = write({"keywords": ["aspirin", "gout"]}, texts, known=["warfarin"])
    assert grounded.findings["unsupported_names"] == ["warfarin"]


def test_a_foreign_name_loses_its_place_in_the_beam_before_the_text_ends():
    texts = {f"aspirin and warfarin ease gout {when}": 0.3 for when in ("now", "soon", "fast")}
    texts["aspirin and rest ease gout too"] = 0.1
    _, grounded = write({"triples": [["aspirin", "treats", "gout"]]}, texts, known=["warfarin"], beam_size=2)
    assert grounded.text == "aspirin and rest ease gout too"


@pytest.mark.parametrize("beam_size", [1, 4])
def test_the_text_that_covers_more_wins(beam_size):
    example = {"triples": [["aspirin", "treats", "gout"], ["aspirin", "treats", "fever"]]}
    texts = {"aspirin treats gout": 0.8, "aspirin treats gout and fever": 0.2}
    raw, grounded = write(example, texts, beam_size=beam_size)
    assert raw.findings["missing_entities"] == ["fever"]
    assert [(grounded.text[s["start"] : s["end"]], s["kind"]) for s in grounded.spans] == [
        ("aspirin", "entity"),
        ("treats", "triple"),
        ("gout", "entity"),
        ("fever", "entity"),
    ]


def test_the_command_grounds_by_default_with_the_runs_names(cli, run, task):
    subject = task(100, seed=0)[0]["triples"][0][0]
    lexicon = kg2text.load(run).lexicon
    assert subject in lexicon.names.to_list()
    assert lexicon.wordings == {"treats": ["cure"], "causes": ["come", "from"]}

    wild = ["generate", run, "--keyword=12 34 56 78", "--top-p=1", "--temperature=50", "--n-best=100"]
    for options, clean in (([], True), (["--no-grounding"], False)):
        texts = [candidate["text"] for candidate in json.loads(cli(*wild, *options).stdout)["candidates"]]
        found = kg2text.check(texts, [{"keywords": ["12 34 56 78"]}] * len(texts))
        assert any(record["unsupported_numbers"] for record in found) != clean
