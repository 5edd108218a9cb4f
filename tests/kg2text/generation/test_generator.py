import json
import shutil
import sys

import pytest
from torch_geometric.nn import GraphConv

import kg2text
from kg2text import UserError

INPUTS = [
    {
        "id": "long",
        "triples": [["bado", "treats", "kilu"], ["kilu", "causes", "Ž 5 µg 阿"]],
        "entities": ["rume"],
    },
    {"id": "short", "triples": [["mosa", "causes", "tiru"]]},
    {"id": "keyword", "keywords": ["😀 galo"]},
]


@pytest.fixture
def copied(run, tmp_path):
    return shutil.copytree(run, tmp_path / "moved")


@pytest.mark.parametrize("search", [{"beam_size": 1}, {"no_repeat_ngram": 2}, {"top_k": 20}, {"top_p": 0.9}])
def test_a_text_does_not_depend_on_its_batch(run, search):
    generator = kg2text.load(run)
    together = generator.generate(INPUTS, **search)
    assert [prediction.id for prediction in together] == ["long", "short", "keyword"]
    for other in (
        generator.generate(INPUTS, batch_size=1, **search),
        generator.generate(INPUTS[::-1], **search)[::-1],
    ):
        assert [p.text for p in other] == [p.text for p in together]
        assert [p.score for p in other] == pytest.approx([p.score for p in together], abs=1e-4)


def test_even_wild_samples_hold_only_whole_characters(run):
    predictions = kg2text.load(run).generate(INPUTS, top_p=1.0, temperature=50, n_best=20)
    written = "".join(candidate.text for prediction in predictions for candidate in prediction.candidates)
    assert {"阿", "😀"} <= set(written)
    assert not {"<", "\ufffd", "\0"} & set(written)


def test_n_best_seeds_and_truncation(run):
    generator = kg2text.load(run)
    (prediction,) = generator.generate(INPUTS[1:2], n_best=3)
    assert prediction.candidates[0].text == prediction.text
    assert len({candidate.text for candidate in prediction.candidates}) == 3
    assert len({generator.generate(INPUTS[:1], top_k=50, seed=seed)[0].text for seed in range(4)}) > 1
    assert generator.generate(INPUTS[1:2], max_length=1, beam_size=1)[0].truncated
    assert generator.generate([]) == []


def test_a_run_is_whole_by_itself(run, copied):
    assert kg2text.load(copied).generate(INPUTS) == kg2text.load(run).generate(INPUTS)
    assert not any(str(run.parent).encode() in path.read_bytes() for path in copied.iterdir())


@pytest.mark.parametrize("name", ["run.json", "config.yaml", "tokenizer.json", "model.safetensors"])
@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_text("{[")])
def test_a_damaged_run_names_the_file(copied, name, damage):
    damage(copied / name)
    with pytest.raises(UserError, match=name):
        kg2text.load(copied)


def test_a_newer_format_is_refused(copied):
    (copied / "run.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(UserError, match="format 99"):
        kg2text.load(copied)


@pytest.mark.parametrize(
    ("line", "kind"), [("layer: edge-attention", "layer"), ("transform: null", "transform")]
)
def test_a_run_never_imports_what_it_names(copied, task, line, kind):
    config = copied / "config.yaml"
    config.write_text(config.read_text().replace(line, f"{kind}: this:s"))
    with pytest.raises(UserError, match=f"--{kind}"):
        kg2text.load(copied)
    with pytest.raises(UserError, match=f"--{kind}"):
        kg2text.train(task(100, seed=0), copied, resume=True)
    assert "this" not in sys.modules


def shout(data):
    data.label = [label.upper() for label in data.label]
    return data


def test_own_layer_and_transform_load_when_passed_again(tmp_path, task, tiny):
    trained = kg2text.train(
        task(30, seed=0), tmp_path, settings=tiny, layer=GraphConv, transform=shout, steps=2
    )
    loaded = kg2text.load(tmp_path, layer=GraphConv, transform=shout)
    assert loaded.generate(INPUTS) == trained.generate(INPUTS)
    encoded = loaded.model.encode(kg2text.Example(**INPUTS[1]))
    assert encoded.decode(encoded.labels[0]) == "MOSA"
    assert (
        kg2text.load(tmp_path, layer="torch_geometric.nn:GraphConv", transform=shout).config == loaded.config
    )
    with pytest.raises(UserError, match=r"GraphConv, not .*SAGEConv"):
        kg2text.load(tmp_path, layer="torch_geometric.nn:SAGEConv", transform=shout)
    with pytest.raises(UserError, match="shout, not"):
        kg2text.load(tmp_path, layer=GraphConv, transform=lambda data: data)


def test_a_lazy_layer_trains_and_loads(tmp_path, task, tiny):
    def lazy(channels):
        return GraphConv(-1, channels)

    trained = kg2text.train(task(30, seed=0), tmp_path, settings=tiny, layer=lazy, steps=2)
    assert kg2text.load(tmp_path, layer=lazy).generate(INPUTS) == trained.generate(INPUTS)


def test_weights_that_do_not_fit_are_refused(copied):
    config = copied / "config.yaml"
    config.write_text(config.read_text().replace("encoder_layers: 1", "encoder_layers: 2"))
    with pytest.raises(UserError, match="do not fit"):
        kg2text.load(copied)


def test_a_beam_overrules_a_run_that_samples(run, copied):
    config = copied / "config.yaml"
    config.write_text(config.read_text().replace("top_k: null", "top_k: 50"))
    assert kg2text.load(copied).generate(INPUTS, beam_size=4) == kg2text.load(run).generate(INPUTS)


def test_an_oversized_input_is_named(run):
    with pytest.raises(UserError, match="example big has 1,001 characters in one name"):
        kg2text.load(run).generate([{"id": "big", "entities": ["阿" * 1001]}])
