import json
import signal
import subprocess
import sys
from itertools import count

import pytest
import torch
from safetensors.torch import load_file
from torch_geometric.nn import GATConv

import kg2text
from kg2text import UserError
from kg2text.runs.folder import RunFolder
from kg2text.training import trainer


def log(run, event):
    lines = map(json.loads, (run / "log.jsonl").read_text().splitlines())
    return [line for line in lines if line["event"] == event]


def contents(run):
    return {path.name: path.read_bytes() for path in run.iterdir()}


@pytest.mark.parametrize(
    ("recipe", "settings"),
    [
        ("default", {}),
        ("medwriter-small", {}),
        ("medwriter", {"training": {"optimizer": "adamw", "schedule": "linear", "unknown_words": 1.0}}),
    ],
)
def test_a_model_learns_to_copy_names_that_it_never_saw(tmp_path, task, tiny_for, recipe, settings):
    settings = tiny_for(recipe) | settings | {"training.learning_rate": 0.01}
    generator = kg2text.train(task(600, seed=0), tmp_path, recipe=recipe, settings=settings, steps=250)
    unseen = task(20, seed=1)
    predictions = generator.generate(unseen)
    assert sum(p.text == example["text"] for p, example in zip(predictions, unseen, strict=True)) >= 18


def test_keywords_alone_and_chinese(tmp_path, tiny):
    names = [a + b for a in "阿布头美左氨" for b in "司洛孢沙唑汀"]
    examples = [{"keywords": [name], "text": f"{name}用于止痛。"} for name in names]
    settings = tiny | {"training": {"learning_rate": 0.01, "unknown_words": 0.5}}
    del settings["model.encoder_layers"]
    generator = kg2text.train(examples, tmp_path, settings=settings, steps=120)
    assert generator.config.model.encoder == "none"
    assert generator.generate([{"keywords": ["塞来"]}])[0].text == "塞来用于止痛。"


KILLED = """
import json, os, signal, sys
import kg2text
from kg2text.training import batches, trainer

batches.POOL_SIZE = 40
step = trainer.Trainer._train_step
def step_or_die(self, *args):
    if self.progress.step == 11:
        os.kill(os.getpid(), signal.SIGKILL)
    return step(self, *args)
trainer.Trainer._train_step = step_or_die
kg2text.train(**json.loads(sys.argv[1]))
"""


def test_a_run_killed_mid_epoch_resumes_to_the_same_weights(tmp_path, task, tiny, monkeypatch):
    monkeypatch.setattr("kg2text.training.batches.POOL_SIZE", 40)
    settings = tiny | {"model.dropout": 0.2, "training.checkpoint_seconds": 0}
    arguments = {"data": task(100, seed=0), "settings": settings, "steps": 20, "seed": 3, "device": "cpu"}
    broken, unbroken = tmp_path / "broken", tmp_path / "unbroken"
    killed = subprocess.run([sys.executable, "-c", KILLED, json.dumps(arguments | {"out": str(broken)})])
    assert killed.returncode == -signal.SIGKILL
    progress = RunFolder(broken).read_checkpoint()[1]
    assert (progress["step"], progress["epoch"], progress["texts_in_epoch"] > 40) == (11, 1, True)

    kg2text.train(arguments["data"], broken, resume=True, device="cpu")
    kg2text.train(out=unbroken, **arguments)
    for name in ("model.safetensors", "checkpoint.safetensors"):
        torch.testing.assert_close(load_file(broken / name), load_file(unbroken / name), atol=0, rtol=0)
    assert [line["loss"] for line in log(broken, "valid")] == [
        line["loss"] for line in log(unbroken, "valid")
    ]


def test_seeds_differ(tmp_path, task, tiny):
    for seed in (0, 1):
        kg2text.train(task(30, seed=0), tmp_path / str(seed), settings=tiny, steps=1, seed=seed)
    assert log(tmp_path / "0", "valid")[0]["loss"] != log(tmp_path / "1", "valid")[0]["loss"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({}, "already holds a run"),
        ({"resume": True, "seed": 1}, "training.seed was 0 and is now 1"),
        ({"resume": True, "steps": 5}, "already taken 40 steps"),
        ({"resume": True, "recipe": "medwriter"}, "tokenizer.kind was 'subword'"),
        ({"resume": True, "valid": [{"entities": ["a"], "text": "a"}]}, "the valid data differs"),
    ],
)
def test_an_existing_run_is_never_overwritten(run, task, changes, message):
    before = contents(run)
    with pytest.raises(UserError, match=message):
        kg2text.train(task(100, seed=0), run, **changes)
    assert contents(run) == before


def test_a_folder_with_other_files_is_refused(tmp_path, task):
    (tmp_path / "config.yaml").write_text("mine")
    with pytest.raises(UserError, match="not an empty folder"):
        kg2text.train(task(5, seed=0), tmp_path, resume=True)
    assert contents(tmp_path) == {"config.yaml": b"mine"}


def test_two_trainers_cannot_share_a_run(tmp_path, task, tiny):
    with RunFolder(tmp_path).locked(), pytest.raises(UserError, match="another process"):
        kg2text.train(task(5, seed=0), tmp_path, settings=tiny, steps=1)


def test_resume_starts_a_run_leaves_a_finished_one_and_takes_a_larger_budget(tmp_path, task, tiny):
    kg2text.train(task(30, seed=0), tmp_path, settings=tiny, steps=4, resume=True)
    weights = contents(tmp_path)["model.safetensors"]
    kg2text.train(task(30, seed=0), tmp_path, settings=tiny, steps=4, resume=True)
    assert contents(tmp_path)["model.safetensors"] == weights
    kg2text.train(task(30, seed=0), tmp_path, steps=12, resume=True)
    assert [line["step"] for line in log(tmp_path, "valid")] == [2, 4, 6, 12]


def test_early_stopping_keeps_the_best_weights(tmp_path, task, tiny):
    valid = [example | {"text": "s s s s s s"} for example in task(5, seed=1)]
    settings = tiny | {"training": {"validations": 40, "patience": 2, "learning_rate": 0.01}}
    kg2text.train(task(60, seed=0), tmp_path, valid=valid, settings=settings, steps=200)
    losses = [line["loss"] for line in log(tmp_path, "valid")]
    assert len(losses) < 40
    assert losses.index(min(losses)) == len(losses) - 3

    model = kg2text.load(tmp_path).model
    encoded = [model.encode(example) for example in kg2text.read_examples(valid)]
    nll = model(model.collate(encoded))["nll"].item() / sum(len(item.target) for item in encoded)
    assert nll == pytest.approx(min(losses), rel=1e-4)


def test_minutes_cover_set_up_and_the_rate_falls_to_fit(tmp_path, task, tiny, monkeypatch):
    class Clock:
        monotonic = count(20, 0.25).__next__

    monkeypatch.setattr(trainer, "time", Clock)
    monkeypatch.setattr(trainer, "LOG_EVERY_STEPS", 1)
    kg2text.train(task(30, seed=0), tmp_path, settings=tiny, minutes=1, started=0)
    assert 55 < Clock.monotonic() <= 60
    rates = [line["learning_rate"] for line in log(tmp_path, "train")]
    assert rates[0] < max(rates) / 2
    assert rates[-1] < max(rates) / 10


def test_divergence_leaves_the_saved_weights(tmp_path, task, tiny):
    settings = tiny | {"training": {"optimizer": "sgd", "learning_rate": 1e30}}
    with pytest.raises(UserError, match="diverged"):
        kg2text.train(task(30, seed=0), tmp_path, settings=settings, steps=10)
    assert all(tensor.isfinite().all() for tensor in load_file(tmp_path / "checkpoint.safetensors").values())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"data": [{"id": "x", "keywords": ["a"]}]}, "no 'text'; the first has the id x"),
        ({"data": []}, "no examples"),
        ({"device": "abacus"}, "cannot use the device"),
        ({"layer": "gatv3"}, "unknown layer"),
        ({"layer": "no_such_module:Conv"}, "cannot import"),
        ({"layer": GATConv, "settings": {"model.layer_options.heads": 2}}, "output width"),
        ({"transform": lambda data: None}, "not a Data"),
        ({"transform": "torch_geometric.transforms:ToUndirected"}, "which is no EdgeType"),
        ({"transform": "torch_geometric.transforms:Constant"}, "added x, which the model would not read"),
        ({"transform": "torch_geometric.transforms:KNNGraph"}, "trial batch failed"),
        ({"transform": "torch_geometric.transforms:AddRandomWalkPE"}, "without arguments"),
        ({"layer": "torch_geometric.nn:GINConv"}, "trial batch failed with the layer"),
        ({"layer": "gcn", "settings": {"model.layer_options.cached": True}}, "one graph for every batch"),
        ({"settings": {"model.layer_options.heads": 0}}, "cannot build the layer"),
        ({"settings": {"model.layer_options.heads": object()}}, "model.layer_options"),
        ({"data": [{"keywords": ["a"] * 1001, "text": "a"}]}, "the limit is 1,000"),
    ],
)
def test_a_mistake_leaves_no_folder(tmp_path, task, changes, message):
    with pytest.raises(UserError, match=message):
        kg2text.train(**{"data": task(5, seed=0), "out": tmp_path / "run", "steps": 1} | changes)
    assert not (tmp_path / "run").exists()


def test_a_transforms_edge_features_reach_the_layer(tmp_path, task, tiny):
    def marked(data):
        data.edge_attr = torch.eye(data.num_edges, 16) * 9
        return data

    for name, transform in (("plain", None), ("marked", marked)):
        kg2text.train(task(30, seed=0), tmp_path / name, settings=tiny, transform=transform, steps=1)
    assert log(tmp_path / "plain", "valid")[0]["loss"] != log(tmp_path / "marked", "valid")[0]["loss"]


def test_tensorboard_gets_the_losses(tmp_path, task, tiny):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    kg2text.train(task(30, seed=0), tmp_path, settings=tiny | {"training.tensorboard": True}, steps=2)
    events = EventAccumulator(str(tmp_path / "tensorboard")).Reload().Scalars("valid/loss")
    assert [event.value for event in events] == pytest.approx(
        [line["loss"] for line in log(tmp_path, "valid")]
    )


def test_a_run_can_keep_the_weights_with_the_best_bleu(tmp_path, task, tiny, monkeypatch):
    scores = iter([10.0, 30.0, 20.0])
    monkeypatch.setattr(trainer.ValidationBleu, "__call__", lambda *_: next(scores))
    settings = tiny | {"training.select_by": "bleu", "training.validations": 3}
    valid = kg2text.read_examples(task(5, seed=1))
    model = kg2text.train(task(60, seed=0), tmp_path, valid=valid, settings=settings, steps=15).model
    events = log(tmp_path, "valid")
    assert [(event["bleu"], event["best"]) for event in events] == [(10, True), (30, True), (20, False)]
    loss = model.loss(model.collate([model.encode(example) for example in valid])).item()
    assert loss == pytest.approx(events[1]["loss"], rel=1e-4)


def test_the_validation_bleu_is_that_of_evaluate(tmp_path, task, tiny):
    settings, valid = tiny | {"training.select_by": "bleu", "training.validations": 1}, task(10, seed=1)
    generator = kg2text.train(task(200, seed=0), tmp_path, valid=valid, settings=settings, steps=100)
    scores = kg2text.evaluate(generator.generate(valid, beam_size=1, grounding=False), valid)["scores"]
    assert 0 < scores["all"]["bleu"] == pytest.approx(log(tmp_path, "valid")[-1]["bleu"], abs=0.01)


def test_the_length_limit_grows_with_the_input_unless_one_is_asked_for(run):
    generator = kg2text.load(run)
    generator.model.head.output_bias.data[generator.model.end_id] = -1e4
    search = generator.config.search
    inputs = [{"triples": [[f"a{n}", "treats", "b"] for n in range(size)]} for size in (1, 5)]
    lengths = []
    generator.model.embedding.register_forward_hook(lambda *_: lengths.append(None))
    counts = []
    for example, limit in ((inputs[0], None), (inputs[1], None), (inputs[1], search.max_length)):
        lengths.clear()
        generator.generate([example], beam_size=1, grounding=False, max_length=limit)
        counts.append(len(lengths))
    assert [count - counts[0] for count in counts] == [
        0,
        5 * search.max_length_per_triple - search.max_length,
        0,
    ]


def test_dropout_starts_after_two_epochs_and_is_put_back(tmp_path, task, tiny, monkeypatch):
    rates, step = [], trainer.Stepper.train
    monkeypatch.setattr(
        trainer.Stepper, "train", lambda self, *args: rates.append(self.model.dropout.p) or step(self, *args)
    )
    model = kg2text.train(
        task(8, seed=0), tmp_path, settings=tiny | {"training.late_dropout": 0.2}, epochs=8
    ).model
    assert rates == pytest.approx([0, 0, 0, 0.05, 0.1, 0.15, 0.2, 0.2])
    assert model.dropout.p == 0
