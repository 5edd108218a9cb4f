import pytest
import torch
from torch.nn import functional as F

from kg2text.models.mixture_loss import OutputLayer, mixture_loss


@pytest.mark.parametrize("smoothing", [0.0, 0.2])
@pytest.mark.parametrize("hooked", [False, True])
@pytest.mark.parametrize("chunk", [1, 20, 1000])
@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
def test_equals_the_loss_of_the_whole_mixed_distribution(monkeypatch, smoothing, chunk, device, hooked):
    monkeypatch.setattr("kg2text.models.mixture_loss.CHUNK", chunk)
    torch.manual_seed(0)
    shapes = [(7, 4), (6, 4), (6,), (7,), (7, 8)]
    inputs = [torch.randn(shape, dtype=torch.double, device=device, requires_grad=True) for shape in shapes]
    layer = torch.nn.Linear(4, 6, bias=False, dtype=torch.double, device=device)
    inputs[1] = layer.weight
    if hooked:
        layer.register_forward_hook(lambda *_: None)
    hidden, weight, bias, gate, copy = inputs
    target, rows = torch.tensor([0, 5, 6, 7, 2, 2, 1], device=device), torch.arange(7)

    generated = (-gate).sigmoid().unsqueeze(1) * F.linear(hidden, weight, bias).softmax(dim=1)
    mixed = F.pad(generated, (0, 2)) + gate.sigmoid().unsqueeze(1) * copy.softmax(dim=1)
    expected_nll = -mixed[rows, target].log().sum()
    expected = (1 - smoothing) * expected_nll - smoothing * generated.log().mean(dim=1).sum()

    copied = F.logsigmoid(gate) + copy.log_softmax(dim=1)[rows, target]
    arguments = (hidden, OutputLayer(layer, bias), F.logsigmoid(-gate), copied, target, smoothing)
    loss, nll = mixture_loss(*arguments)
    torch.testing.assert_close((loss, nll), (expected, expected_nll))
    torch.testing.assert_close(
        torch.autograd.grad(loss / 3, inputs), torch.autograd.grad(expected / 3, inputs)
    )
    with torch.no_grad():
        torch.testing.assert_close(mixture_loss(*arguments), (loss, nll))
