import torch

from kg2text.models.scratch.encoders import EncoderOutput, Memory
from kg2text.models.scratch.gru_decoder import GruDecoder


def plain_decoder(decoder, outputs, x):
    """The paper's equations with torch's own cell."""

    def context(hidden):
        parts = []
        for attention, (states, mask, _) in zip(decoder.attention, outputs, strict=True):
            keys, values = attention.key_value(states).chunk(2, dim=2)
            scores = torch.einsum("bc,bsc->bs", hidden, keys) / hidden.size(1) ** 0.5
            parts.append(torch.einsum("bs,bsc->bc", scores.masked_fill(~mask, -torch.inf).softmax(1), values))
        return torch.cat(parts, dim=1)

    hidden, steps = decoder.bridge(torch.cat([output.summary for output in outputs], dim=1)).tanh(), []
    for token in x.unbind(1):
        hidden = decoder.cell(torch.cat([token, context(hidden)], dim=1), hidden)
        steps.append(torch.cat([hidden, context(hidden)], dim=1))
    return torch.stack(steps, dim=1)


def test_equals_a_plain_recurrence_in_values_and_gradients():
    torch.manual_seed(0)
    decoder = GruDecoder(4, num_encoders=2)
    x, *states = (torch.randn(3, length, 4, requires_grad=True) for length in (6, 2, 5))
    outputs = [
        EncoderOutput(s, torch.arange(s.size(1)) < torch.tensor([[1], [2], [9]]), s[:, 0]) for s in states
    ]
    out = decoder(x, None, *decoder.start(Memory(outputs, None), None))[0]
    expected, inputs = plain_decoder(decoder, outputs, x), (x, *states, *decoder.parameters())
    torch.testing.assert_close(out, expected)
    grad = torch.randn_like(out)
    torch.autograd.grad(out, x, grad, retain_graph=True)  # A partial pass leaves no trace.
    torch.testing.assert_close(
        torch.autograd.grad(out, inputs, grad), torch.autograd.grad(expected, inputs, grad)
    )
