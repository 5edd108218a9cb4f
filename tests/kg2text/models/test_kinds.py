"""The contract that every kind of model meets."""

import json
import pickle
from functools import partial

import pytest
import torch
from torch import nn
from torch.utils.data import DataLoader

import kg2text
from kg2text import Example, UserError
from kg2text.config import Config, updated
from kg2text.models.kinds import KINDS, settings_read

DATA = [
    Example(triples=[("ab", "treats", "cd"), ("cd", "causes", "ef")], keywords=["xy"], text="ab cures cd."),
    Example(keywords=["z"], text="z."),
    Example(triples=[("k", "causes", "m")], entities=["n"], text="m comes from k and n."),
]
SMALL = {"model.channels": 16, "model.hidden_channels": 16}
VARIANTS = {
    "default": ("default", None, SMALL),
    "no copying": ("default", None, SMALL | {"model.copy_head": False}),
    "medwriter": ("medwriter", None, SMALL | {"model.encoder_layers": 1}),
    "seq2seq": ("seq2seq", None, {"model.channels": 16}),
    "t5-graph": ("t5-graph", "t5", SMALL),
    "t5-linear": ("t5-linear", "untied_t5", {}),
    "bart": ("t5-graph", "bart", SMALL),
    "gpt2": ("gpt2-double-heads", "gpt2", {}),
    "bert": ("gpt2-double-heads", "bert", {}),
}
every_variant = pytest.mark.parametrize("variant", VARIANTS)


@pytest.fixture
def arguments(backbones):
    def arguments(variant, **changes):
        recipe, backbone, settings = VARIANTS[variant]
        settings = settings | {"search.max_length": 8} | changes
        return {
            "recipe": recipe,
            "settings": settings | ({"backbone.name": backbones[backbone]} if backbone else {}),
        }

    return arguments


@pytest.fixture
def create(arguments):
    return lambda variant: kg2text.create(DATA, device="cpu", **arguments(variant))


def nll(model, examples=DATA):
    return model(model.collate([model.encode(example) for example in examples]))["nll"].item()


@torch.no_grad()
def first_step(model):
    return model.step(model.start(model.collate([model.encode(example) for example in DATA])), None)[
        0
    ].log_probs


def test_every_kind_is_tested(create):
    assert {create(variant).model.kind for variant in VARIANTS} == set(KINDS)


@every_variant
def test_a_batch_scores_as_its_examples_do_alone(create, variant):
    model = create(variant).model
    assert nll(model) == pytest.approx(sum(nll(model, [example]) for example in DATA), rel=1e-4)


@every_variant
@torch.no_grad()
def test_search_scores_a_text_as_training_does(create, variant):
    model = create(variant).model
    item = model.encode(DATA[0])
    state, token, total = model.start(model.collate([item])), None, 0.0
    for next_token in map(int, item.target):
        step, state = model.step(state, token)
        total -= step.log_probs[0, next_token].item()
        state, token = model.reorder(state, torch.tensor([0])), torch.tensor([next_token])
    assert total == pytest.approx(nll(model, DATA[:1]), rel=1e-4)


@every_variant
def test_an_own_loop_lowers_the_loss_and_its_result_is_saved_as_a_run(create, tmp_path, variant):
    generator = create(variant)
    model, before = generator.model, nll(generator.model)
    optimizer = torch.optim.Adam(model.parameters(), 3e-3)
    items = [model.encode(example) for example in DATA]
    for batch in DataLoader(items * 10, batch_size=3, collate_fn=model.featurizer.collate):
        optimizer.zero_grad()
        model.train().loss(batch).backward()
        optimizer.step()
    written = generator.generate(DATA)
    assert model.training
    assert nll(model.eval()) < 0.95 * before

    generator.save(tmp_path / "run")
    loaded = kg2text.load(tmp_path / "run", "cpu")
    assert nll(loaded.model) == pytest.approx(nll(model), rel=1e-5)
    assert [prediction.text for prediction in loaded.generate(DATA)] == [p.text for p in written]


@every_variant
def test_the_model_its_items_and_its_collate_function_survive_pickling(create, variant):
    model = create(variant).model
    items = [model.encode(example) for example in DATA]
    twin, collate, items = pickle.loads(pickle.dumps((model, model.featurizer.collate, items)))
    batch = pickle.loads(pickle.dumps(collate(items)))
    assert twin(batch)["nll"].item() == pytest.approx(nll(model), rel=1e-5)
    assert nll(twin) == pytest.approx(nll(model), rel=1e-5)


@every_variant
def test_a_hook_reaches_every_product_in_training_and_in_search(create, variant):
    model = create(variant).model
    plain = nll(model)
    products = {name: m for name, m in model.named_modules() if isinstance(m, nn.Linear | nn.GRUCell)}
    called = set()
    for name, module in products.items():
        module.register_forward_hook(partial(lambda name, *_: called.add(name), name))
    assert nll(model) == pytest.approx(plain, rel=1e-5)
    assert called == set(products)
    called.clear()
    first_step(model)
    assert called == set(products) - {"choice_head"}


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::UserWarning")
@pytest.mark.parametrize("variant", ["default", "medwriter"])
def test_dynamic_quantisation_changes_a_step_a_little(create, variant):
    model = create(variant).model
    quantised = torch.ao.quantization.quantize_dynamic(model, {nn.Linear, nn.GRUCell})
    assert not any(type(module) is nn.Linear for module in quantised.modules())
    assert 0 < (first_step(quantised).exp() - first_step(model).exp()).abs().sum(dim=1).max() < 0.3


@every_variant
def test_fine_tuning_keeps_what_was_learnt_and_learns_new_characters(arguments, tmp_path, variant):
    parent = kg2text.train(DATA, tmp_path / "parent", steps=2, **arguments(variant))
    new = [Example(triples=[("Newname", "causes", "m")], text="± ≈ ¤")]
    child = kg2text.create(new, init_from=tmp_path / "parent", device="cpu")
    item = child.model.encode(new[0])
    assert item.decode(list(map(int, item.target[:-1]))).replace(" ", "") == "±≈¤"
    assert set(child.lexicon.names.to_list()) >= {"Newname", *parent.lexicon.names.to_list()}

    # The new tokens take a little probability, and otherwise a step is what it was.
    before, after = first_step(parent.model.cpu()), first_step(child.model)
    kept = slice(0, 20)
    torch.testing.assert_close(
        after[:, kept].softmax(dim=1), before[:, kept].softmax(dim=1), atol=0.05, rtol=0
    )
    assert nll(child.model) == pytest.approx(nll(parent.model), rel=0.1)

    tuned = kg2text.train(new, tmp_path / "child", init_from=tmp_path / "parent", steps=2)
    assert kg2text.load(tmp_path / "child").generate(new) == tuned.generate(new)


@pytest.mark.parametrize(
    ("variant", "changes"),
    [
        ("t5-linear", {"model.layer": "gatv2"}),
        ("t5-linear", {"tokenizer.vocab_size": 99}),
        ("t5-graph", {"graph.nodes": "entity"}),
        ("t5-graph", {"model.decoder": "gru"}),
        ("t5-graph", {"backbone.lm_weight": 3}),
        ("gpt2", {"model.channels": 64}),
        ("gpt2", {"graph.levi": False}),
        ("seq2seq", {"model.layer_options.heads": 2}),
        ("medwriter", {"model.decoder_layers": 5}),
        ("no copying", {"training.unknown_words": 0.5}),
    ],
)
def test_a_setting_that_the_kind_ignores_is_an_error(arguments, variant, changes):
    with pytest.raises(UserError, match=f"{next(iter(changes))} would have no effect"):
        kg2text.create(DATA, **arguments(variant, **changes))


@pytest.mark.parametrize("recipe", ["t5-linear", "gpt2-double-heads", "seq2seq", "graphseq"])
def test_a_layer_is_refused_where_there_is_none(cli, backbones, tmp_path, recipe):
    data = tmp_path / "data.jsonl"
    data.write_text(json.dumps(DATA[0].to_dict()))
    backbone = backbones.get(recipe.split("-")[0])
    common = [data, "--recipe", recipe, "--out", tmp_path / "out", "--steps=1"]
    common += [f"--set=backbone.name={backbone}"] if backbone else []
    for command in (["train", "--layer=edge-attention"], ["compare", "--layers=gcn,sage", "--test", data]):
        outcome = cli(*command, *common)
        assert (outcome.code, "model.layer would have no effect" in outcome.stderr) == (2, True)
    assert not (tmp_path / "out").exists()


@every_variant
def test_a_run_stores_all_the_settings_that_its_model_reads(create, variant):
    generator = create(variant)
    kind, config, plugins = type(generator.model), generator.config, generator.plugins
    stored = updated(Config(), settings_read(kind, config, plugins))
    twin = kind.rebuild(stored, plugins, generator.model.definition()).eval()
    twin.load_state_dict(generator.model.state_dict())
    assert nll(twin) == pytest.approx(nll(generator.model), rel=1e-5)
