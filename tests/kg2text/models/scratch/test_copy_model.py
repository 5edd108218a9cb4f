from random import Random

import pytest
import torch
from torch.utils._pytree import tree_map_only

from kg2text.config import updated
from kg2text.data.example import Example
from kg2text.models.plugins import Plugins
from kg2text.models.scratch.copy_model import CopyModel
from kg2text.models.scratch.tokenizer import TOKENIZERS
from kg2text.models.vocabulary import PAD, START, UNKNOWN
from kg2text.recipes import load_recipe

EXAMPLES = [
    Example(
        keywords=["pain", "Žofix"],
        triples=[["Žofix", "treats", "knee pain"]],
        text="Pain Žofix treats knee pain.",
    ),
    Example(
        triples=[["aspirin", "treats", "pain"], ["pain", "is a", "pain"]], entities=["阿司"], text="阿司 pain"
    ),
    Example(keywords=["aspirin"], text="aspirin treats pain and knee pain too."),
    Example(entities=["knee"], text="knee"),
]
VARIANTS = {
    "default": ("default", {}),
    "medwriter": ("medwriter", {}),
    "medwriter-small": ("medwriter-small", {}),
    "seq2seq": ("seq2seq", {}),
    "graphseq": ("graphseq", {}),
    "gru": ("default", {"model.decoder": "gru"}),
    "transformer": ("default", {"model.decoder": "transformer", "graph.nodes": "entity"}),
    "untracked": ("default", {"model.decoder": "transformer", "model.track_mentions": False}),
    "no-levi": ("default", {"graph.levi": False}),
    "no-levi-entities": ("default", {"graph.levi": False, "graph.nodes": "entity", "model.layer": "gatv2"}),
    "bare": ("medwriter", {"graph": {"reverse": False, "self_loops": False, "global_node": False}}),
    "no-topic": ("default", {"model.topic_encoder": False, "graph.symmetric": True}),
    "shuffled": ("default", {"graph.shuffle_edges": True}),
}
every_variant = pytest.mark.parametrize("variant", VARIANTS)


def build(variant):
    recipe, settings = VARIANTS[variant]
    size = {"channels": 16, "hidden_channels": 16, "encoder_layers": 2}
    config = updated(load_recipe(recipe), settings | {"model": size})
    tokenizer = TOKENIZERS["subword"].train(["aspirin treats knee pain and is a drug too."] * 2, 40)
    torch.manual_seed(0)
    model = CopyModel(config, tokenizer, Plugins(config.model.layer)).eval()
    for name, parameter in model.named_parameters():
        if "mention_bias" in name:  # They start at zero, which would hide a fault in them.
            parameter.data.normal_(std=0.1)
    return model


def collate(model, examples):
    return model.collate([model.encode(example) for example in examples])


def nll(model, examples):
    return model(collate(model, examples))["nll"]


def mean_loss(model, examples):
    return model.loss(collate(model, examples))


@every_variant
@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
def test_step_by_step_equals_teacher_forcing(variant, device):
    model = build(variant).to(device)
    examples = EXAMPLES[:1] + EXAMPLES[2:] if variant == "seq2seq" else EXAMPLES
    batch = collate(model, examples)
    state, tokens, total = model.start(batch), None, 0
    rows = torch.arange(len(examples), device=device)
    for column in batch.target.t():
        step, state = model.step(state, tokens)
        total -= step.log_probs.gather(1, column[rows, None])[column[rows] != PAD].sum()
        # Turn the rows round and drop those that have ended, as search does.
        kept = (column[rows] != PAD).nonzero().view(-1).flip(0)
        if not len(kept):
            break
        rows, state = rows[kept], model.reorder(state, kept)
        tokens = column[rows]
    torch.testing.assert_close(total, nll(model, examples), rtol=1e-4, atol=1e-3)


@every_variant
def test_batched_equals_alone(variant):
    model = build(variant)
    torch.testing.assert_close(nll(model, EXAMPLES), sum(nll(model, [example]) for example in EXAMPLES))


@every_variant
def test_each_row_is_a_distribution_over_its_own_words(variant):
    model = build(variant)
    with torch.no_grad():
        model.head.output_bias[[PAD, UNKNOWN, START]] = -100
    encoded = [model.encode(example) for example in EXAMPLES]
    step, _ = model.step(model.start(model.collate(encoded)), None)
    torch.testing.assert_close(step.log_probs.exp().sum(dim=1), torch.ones(len(EXAMPLES)))
    assert not step.copy_mass[step.source_ids == PAD].any()
    for row, item in zip(step.log_probs, encoded, strict=True):
        size = len(item.vocabulary.shared) + len(item.vocabulary.extra)
        assert row.isfinite().nonzero().view(-1).tolist() == list(range(START + 1, size))


@every_variant
@pytest.mark.parametrize("gate", [-1e4, 1e4])
def test_loss_and_gradients_are_finite_with_the_gate_saturated(variant, gate):
    model = build(variant).train()
    with torch.no_grad():
        model.head.gate.bias.fill_(gate)
    loss = mean_loss(model, EXAMPLES)
    loss.backward()
    assert 100 < loss < 1e5
    assert all(parameter.grad.isfinite().all() for parameter in model.parameters())


@pytest.mark.parametrize(
    "variant", ["default", "medwriter", "graphseq", "no-levi", "no-levi-entities", "no-topic"]
)
def test_relation_and_direction_reach_the_encoder(variant):
    model = build(variant)

    def summary(*triple):
        return model.encoder(collate(model, [Example(triples=[triple])]), model.embedding).outputs[-1].summary

    original = summary("aspirin", "treats", "pain")
    assert not original.allclose(summary("aspirin", "is", "pain"), atol=1e-5)
    assert not original.allclose(summary("pain", "treats", "aspirin"), atol=1e-5)


@pytest.mark.parametrize(
    ("variant", "example", "copyable"),
    [
        ("default", EXAMPLES[0], ["pain", "Žofix", "Žofix", "knee pain", "treats"]),
        ("no-levi", EXAMPLES[0], ["pain", "Žofix", "Žofix", "knee pain", "treats"]),
        ("no-topic", EXAMPLES[0], ["Žofix", "knee pain", "pain", "treats"]),
        ("seq2seq", EXAMPLES[0], ["pain", "Žofix"]),
        ("seq2seq", EXAMPLES[1], ["aspirin", "pain", "阿司"]),
        ("graphseq", EXAMPLES[1], ["aspirin", "treats", "pain", "pain", "is a", "pain", "阿司"]),
    ],
)
def test_what_can_be_copied(variant, example, copyable):
    encoded = build(variant).encode(example)
    assert [encoded.decode(label) for label in encoded.labels] == copyable


@pytest.mark.parametrize("variant", ["default", "medwriter", "graphseq"])
def test_a_token_is_keyed_by_its_own_node(variant):
    model = build(variant)
    batch = collate(model, EXAMPLES[1::2])
    owners = batch.graph.tokens[:, 0].split(batch.graph.token_counts.tolist())
    for row, column in batch.source.mask.nonzero():
        assert batch.source.ids[row, column] in owners[batch.graph.ptr[row] + batch.source.owner[row, column]]


def test_forgotten_tokens_can_only_be_copied():
    model, example = (
        build("default"),
        Example(entities=["aspirin knee pain drug"], text="aspirin knee pain drug"),
    )
    encoded = model.encode(example, token_dropout=Random(1))
    assert encoded.target.max() >= len(encoded.vocabulary.shared) > model.encode(example).target.max()
    assert encoded.decode(encoded.target[:-1].tolist()) == example.text[0]


def test_smoothing_is_the_cross_entropy_to_a_uniform_vocabulary():
    model = build("default")
    with torch.no_grad():  # A gate of one half, and a uniform vocabulary.
        for parameter in (model.head.gate.weight, model.head.gate.bias, model.embedding.tokens.weight):
            parameter.zero_()
    encoded = [model.encode(example) for example in EXAMPLES]
    sums, tokens = model.train()(model.collate(encoded)), sum(len(item.target) for item in encoded)
    uniform = torch.tensor(2.0 * len(model.head.output_bias)).log()
    torch.testing.assert_close(mean_loss(model, EXAMPLES), 0.9 * sums["nll"] / tokens + 0.1 * uniform)
    assert list(model.eval()(collate(model, EXAMPLES))) == ["nll"]


@pytest.mark.parametrize("variant", ["default", "medwriter", "gru"])
def test_hypotheses_that_share_an_input_step_as_they_would_alone(variant):
    model, random = build(variant), Random(0)
    state = model.step(model.start(collate(model, EXAMPLES)), None)[1]
    hypotheses = [(example, ()) for example in EXAMPLES]
    for count in (9, 7, 2, 5):
        rows = random.choices(range(len(hypotheses)), k=count)
        tokens = [random.choice(model.encode(hypotheses[row][0]).labels)[0] for row in rows]
        hypotheses = [(hypotheses[r][0], (*hypotheses[r][1], t)) for r, t in zip(rows, tokens, strict=True)]
        step, state = model.step(model.reorder(state, torch.tensor(rows)), torch.tensor(tokens))
    for (example, tokens), log_probs in zip(hypotheses, step.log_probs, strict=True):
        alone, state = model.step(model.start(collate(model, [example])), None)
        for token in tokens:
            alone, state = model.step(state, torch.tensor([token]))
        torch.testing.assert_close(log_probs[: alone.log_probs.size(1)], alone.log_probs[0])


@pytest.mark.parametrize("variant", ["default", "medwriter", "medwriter-small"])
def test_a_step_reads_no_value_back_from_its_device(variant):
    model = build(variant)
    with torch.no_grad():
        # Meta tensors have no values, so whatever would make the host wait for one fails.
        state = tree_map_only(torch.Tensor, lambda x: x.to("meta"), model.start(collate(model, EXAMPLES)))
        state = model.to("meta").step(state, None)[1]
        assert model.step(state, state.slots)[0].log_probs.is_meta


@pytest.mark.cuda
@pytest.mark.parametrize("variant", ["default", "medwriter", "medwriter-small"])
def test_a_step_does_not_synchronise_with_cuda(variant):
    model = build(variant).cuda()
    with torch.no_grad():
        state = model.step(model.start(collate(model, EXAMPLES)), None)[1]
        torch.cuda.set_sync_debug_mode("error")
        try:
            assert model.step(state, state.slots)[0].log_probs.is_cuda
        finally:
            torch.cuda.set_sync_debug_mode("default")


@pytest.mark.parametrize("variant", ["default", "medwriter", "graphseq", "no-levi"])
@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
def test_half_precision_is_close_to_single(variant, dtype, device):
    model, results = build(variant).to(device).train(), []
    for mixed in (False, True):
        with torch.autocast(device, dtype, enabled=mixed):
            loss = mean_loss(model, EXAMPLES)
        grads = torch.autograd.grad(loss, [*model.parameters()])
        results.append((loss, torch.cat([grad.flatten() for grad in grads])))
    (exact, exact_grad), (rough, rough_grad) = results
    assert 0 < abs(rough - exact) < 0.02 * exact
    assert (rough_grad - exact_grad).norm() < 0.1 * exact_grad.norm()
