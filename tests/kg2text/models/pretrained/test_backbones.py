import json
import shutil

import pytest
import torch
import transformers

import kg2text
from kg2text import Example, Generator, UserError
from kg2text.models.plugins import Plugins
from kg2text.search import SearchState, beam_search

INPUTS = [
    Example(
        triples=[("ab", "treats", "cd"), ("cd", "causes", "efg hi")], keywords=["xy"], text="ab cures cd."
    ),
    Example(keywords=["z"], text="z."),
    Example(triples=[("k", "causes", "m")], entities=["n"], text="m comes from k and n."),
]
PLAIN = {"backbone.copy_head": False}
SMALL = {"search.max_length": 24}
TINY = [
    ("t5-graph", "t5"),
    ("t5-graph", "bart"),
    ("t5-linear", "untied_t5"),
    ("gpt2-double-heads", "gpt2"),
    ("gpt2-double-heads", "bert"),
]


def inputs_of(model):
    return [model.encode(example.model_copy(update={"text": ()})) for example in INPUTS]


@torch.no_grad()
def search(model, items, beam_size=1):
    search_state = SearchState(model, model.collate(items), [()] * len(items), [12] * len(items), 1.0)
    return [found[0] for found in beam_search(search_state, beam_size)]


def reference_greedy(model, item):
    """transformers' own search, which must only be told what no text holds."""
    network, prompt = model.network, torch.tensor([item.prompt])
    banned = [*model.unwritable.tolist(), *range(len(model.backbone.tokenizer), network.config.vocab_size)]
    if network.config.is_encoder_decoder:
        extra, skipped = {"decoder_input_ids": torch.tensor([model.opening])}, len(model.opening)
    else:
        segments = [model.segment_ids[0]] * (len(item.prompt) - 1) + [model.segment_ids[1]]
        extra, skipped = {"token_type_ids": torch.tensor([segments])}, len(item.prompt)
    options = {"max_new_tokens": 12, "min_new_tokens": 1, "eos_token_id": model.end_id, "pad_token_id": 0}
    written = network.generate(
        prompt, attention_mask=torch.ones_like(prompt), suppress_tokens=banned, **options, **extra
    )
    return tuple(token for token in written[0, skipped:].tolist() if token != model.end_id)


@pytest.mark.parametrize(
    ("recipe", "name"),
    [*TINY, ("t5-graph", "google-t5/t5-small"), ("gpt2-double-heads", "distilbert/distilgpt2")],
)
def test_without_copying_greedy_search_is_the_plain_backbones_alone_and_in_a_batch(build, recipe, name):
    model, _ = build(recipe, name, **PLAIN)
    items = inputs_of(model)
    expected = [reference_greedy(model, item) for item in items]
    assert [hypothesis.tokens for hypothesis in search(model, items)] == expected
    assert [search(model, [item])[0].tokens for item in items] == expected


@pytest.mark.parametrize(("recipe", "name"), TINY)
def test_beam_search_scores_a_text_as_training_does(build, recipe, name):
    model, _ = build(recipe, name, **{"backbone.choices": 1})
    for parameter_name, parameter in model.named_parameters():
        if not parameter_name.startswith("network"):
            parameter.data.normal_(std=0.3)
    items = inputs_of(model)
    for item, found in zip(items, search(model, items, beam_size=3), strict=True):
        item.target.extend([*found.tokens, *[model.end_id] * (not found.truncated)])
        assert -model(model.collate([item]))["nll"].item() == pytest.approx(found.log_prob, rel=1e-4)


@pytest.mark.parametrize(("recipe", "name"), TINY)
def test_padding_adds_no_loss(build, recipe, name):
    model, _ = build(recipe, name)
    items = [model.encode(example) for example in INPUTS]
    alone = sum(model(model.collate([item]))["nll"].item() for item in items)
    assert model(model.collate(items))["nll"].item() == pytest.approx(alone, rel=1e-4)


@pytest.mark.parametrize(("recipe", "name"), TINY)
def test_a_run_loads_and_resumes_without_its_backbone(backbones, tmp_path, task, recipe, name):
    folder, run, data = shutil.copytree(backbones[name], tmp_path / "backbone"), tmp_path / "run", task(8, 0)
    data[0]["text"] += " ± ≈ ‰ ¤"
    settings = SMALL | {"backbone.name": str(folder), "backbone.frozen": None}
    trained = kg2text.train(data, run, recipe=recipe, settings=settings, steps=2).generate(INPUTS)
    shutil.rmtree(folder)
    assert kg2text.load(run).generate(INPUTS) == trained
    assert not any(str(tmp_path).encode() in file.read_bytes() for file in run.iterdir())
    kg2text.train(data, run, recipe=recipe, settings=settings, steps=3, resume=True)


def test_an_untied_output_layer_stays_untied_when_the_vocabulary_grows(build, backbones):
    model, _ = build("t5-linear", "untied_t5", [Example(keywords=["a"], text="± ≈ ‰ ¤ §")])
    saved = transformers.T5ForConditionalGeneration.from_pretrained(backbones["untied_t5"])
    assert len(model.network.lm_head.weight) > len(saved.lm_head.weight)
    assert torch.equal(model.network.lm_head.weight[:50], saved.lm_head.weight[:50])
    assert torch.equal(model.network.shared.weight[:50], saved.shared.weight[:50])
    assert model.output_scale == 1


def test_a_frozen_backbone_stays_as_it_was_while_the_graph_parts_learn_to_copy(backbones, tmp_path, task):
    settings = SMALL | {"backbone.name": backbones["t5"], "backbone.frozen": "all"}
    settings |= {"model.channels": 16, "model.hidden_channels": 16}
    settings |= {"training.learning_rate": 0.02, "training.validations": 4}
    model = kg2text.train(task(64, 0), tmp_path, recipe="t5-graph", settings=settings, steps=40).model
    saved = transformers.T5ForConditionalGeneration.from_pretrained(backbones["t5"]).state_dict()
    assert all(torch.equal(weight, saved[name]) for name, weight in model.network.state_dict().items())
    log = map(json.loads, (tmp_path / "log.jsonl").read_text().splitlines())
    losses = [line["nll"] for line in log if line["event"] == "valid"]
    assert losses[-1] < 0.8 * losses[0]
    assert all(adapter.up.weight.any() for adapter in model.adapters)


@pytest.mark.parametrize("layer", ["edge-attention", "gcn", "none"])
def test_adapters_read_the_edges_through_the_chosen_layer(build, layer):
    def loss(**settings):
        model, _ = build("t5-graph", "t5", **{"model.layer": layer, "model.track_facts": False}, **settings)
        for adapter in model.adapters:
            adapter.up.weight.data.normal_()
        chain = [(f"e{n}", "treats", f"e{n + 1}") for n in range(5)]
        return model(model.collate([model.encode(Example(triples=chain, text="e1"))]))["nll"].item()

    assert (loss() == pytest.approx(loss(**{"graph.shuffle_edges": True}), abs=1e-6)) == (layer == "none")


def test_shuffled_edges_keep_a_node_for_every_triple(build):
    model, _ = build("t5-graph", "t5", **{"graph.shuffle_edges": True})
    dense = [(s, "treats", o) for s in "abc" for o in "abc" if s != o]
    assert model.encode(Example(triples=dense)).graph.num_nodes == 3 + 2 * len(dense) + 1


def test_each_node_owns_the_tokens_of_its_label(build):
    item = build("t5-graph", "t5")[0].encode(INPUTS[0])
    owned = [item.graph.places[item.graph.owner_index == node] for node in range(item.graph.num_nodes)]
    labels = [item.decode([item.prompt[place] for place in places]) for places in owned]
    assert labels == ["ab", "cd cd", "efg hi", "treats", "causes", "treats", "causes", ""]
    assert item.decode(item.prompt[:-1]) == "xy; ab | treats | cd; cd | causes | efg hi"


@pytest.mark.parametrize("name", ["阿司匹林", "Agustín", "CD4<200"])
def test_real_t5_can_copy_names_that_it_cannot_spell(build, name):
    model, config = build("t5-graph", "google-t5/t5-small")
    example = Example(triples=[("Tamoru", "treats", name)])
    item = model.encode(example)
    wanted = iter([*item.names[1], model.end_id])

    def point_at_the_next_token(_layer, _inputs, logits):
        return logits.index_fill(1, torch.tensor(next(wanted)), 1e4)

    model.network.lm_head.register_forward_hook(point_at_the_next_token)
    assert set(item.names[1]) <= set(item.source[:, 0].tolist()) - set(model.unwritable.tolist())
    assert Generator(model, config).generate([example], beam_size=1, max_length=24)[0].text == name


def test_long_training_texts_are_skipped_and_counted_and_a_long_input_is_refused(backbones, cli, tmp_path):
    data = tmp_path / "data.jsonl"
    data.write_text(json.dumps({"keywords": ["a"], "text": ["short", "long " * 30]}))
    options = ["--recipe=gpt2-double-heads", f"--set=backbone.name={backbones['gpt2']}", "--steps=1"]
    outcome = cli("train", data, "--out", tmp_path / "run", *options)
    assert "skipped 1 training texts that are over the backbone's limit of 96 tokens" in outcome.stderr
    outcome = cli("generate", tmp_path / "run", "--keyword", "x" * 100)
    assert outcome.code == 2
    assert "example 1 has 103 tokens in its input" in outcome.stderr


def test_a_text_stops_at_the_last_position_whatever_shares_its_batch(build):
    generator = Generator(*build("gpt2-double-heads", "gpt2"))
    inputs = [{"keywords": ["x" * 90]}, {"keywords": ["y"]}]
    together = generator.generate(inputs, beam_size=2)
    assert together[0].truncated
    assert [p.text for p in together] == [generator.generate([one], beam_size=2)[0].text for one in inputs]


@pytest.mark.parametrize(
    ("recipe", "name", "settings", "message"),
    [
        ("t5-graph", "gpt2", {}, "no encoder for graph adapters"),
        ("gpt2-double-heads", "t5", {}, "no choice head"),
        ("gpt2-double-heads", "uncased", {}, "choose a cased backbone"),
        ("t5-linear", "t5", {"backbone.frozen": "all"}, "only graph adapters or a copy head"),
        ("t5-linear", "./no/such/folder", {}, "cannot load the model"),
    ],
)
def test_a_backbone_that_does_not_fit_is_refused(build, recipe, name, settings, message):
    with pytest.raises(UserError, match=message):
        build(recipe, name, **settings)


def test_every_model_created_from_one_backbone_has_its_pretrained_weights(build, backbones):
    saved = transformers.T5ForConditionalGeneration.from_pretrained(backbones["t5"]).state_dict()
    first, config = build("t5-linear", "t5")
    for model in (first, first.create(config, Plugins(config.model.layer), [], [])):
        assert all(torch.equal(weight, saved[name]) for name, weight in model.network.state_dict().items())
