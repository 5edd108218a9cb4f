import pytest
import torch
from torch import nn

from kg2text.config import TrainingConfig
from kg2text.training.muon import BETAS, MOMENTUM, UPDATE_SIZE, Muon, orthogonalize
from kg2text.training.optimizer import build_optimizer


@pytest.mark.parametrize("shape", [(16, 48), (48, 16)])
@pytest.mark.parametrize("scale", [1e-6, 1.0, 1e4])
def test_orthogonalize_keeps_the_singular_vectors_and_brings_their_values_near_one(shape, scale):
    torch.manual_seed(0)
    matrices = scale * torch.randn(3, *shape)
    left, _, right = torch.linalg.svd(matrices, full_matrices=False)
    values = left.mT @ orthogonalize(matrices) @ right.mT
    diagonal = values.diagonal(dim1=1, dim2=2)
    torch.testing.assert_close(values, diagonal.diag_embed(), atol=1e-3, rtol=0)
    assert 0.65 < diagonal.min() <= diagonal.max() < 1.25


def test_a_zero_gradient_moves_nothing():
    assert not orthogonalize(torch.zeros(1, 4, 8)).any()


def test_a_matrix_follows_its_orthogonalised_nesterov_momentum():
    torch.manual_seed(0)
    weight = nn.Parameter(torch.randn(8, 32))
    optimizer = Muon([{"params": [weight], "orthogonal": True, "weight_decay": 0.5}], lr=0.1)
    expected, velocity = weight.detach().clone(), torch.zeros(8, 32)
    for _ in range(3):
        weight.grad = grad = torch.randn(8, 32)
        velocity = MOMENTUM * velocity + grad
        update = orthogonalize((grad + MOMENTUM * velocity)[None])[0] * UPDATE_SIZE * 32**0.5
        expected = expected * (1 - 0.1 * 0.5) - 0.1 * update
        optimizer.step()
        torch.testing.assert_close(weight.detach(), expected, atol=1e-4, rtol=0)
        assert update.square().mean().sqrt() == pytest.approx(UPDATE_SIZE, rel=0.3)


def test_other_parameters_follow_torchs_adamw():
    torch.manual_seed(0)
    ours, theirs = (nn.Parameter(torch.arange(6.0)) for _ in range(2))
    optimizers = (
        Muon([{"params": [ours], "weight_decay": 0.1}], lr=0.05),
        torch.optim.AdamW([theirs], 0.05, BETAS, weight_decay=0.1),
    )
    for _ in range(5):
        ours.grad = theirs.grad = torch.randn(6)
        for optimizer in optimizers:
            optimizer.step()
    torch.testing.assert_close(ours, theirs)


def test_only_hidden_matrices_are_orthogonalised():
    model = nn.Sequential(nn.Embedding(64, 32), nn.Linear(32, 32), nn.LayerNorm(32), nn.Linear(32, 1))
    groups = build_optimizer(model, TrainingConfig()).param_groups
    (hidden,) = (parameter for group in groups if group["orthogonal"] for parameter in group["params"])
    assert hidden is model[1].weight
    assert sum(len(group["params"]) for group in groups) == len(list(model.parameters()))
