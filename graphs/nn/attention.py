"""The attention layer of "MedWriter: Knowledge-Aware Medical Text Generation", Eq. 2 and 3."""

from torch import Tensor, nn

from graphs.ops import edge_attention


class GraphAttention(nn.Module):
    """Multi-head attention of each node over the sources of its incoming edges. It adds no self-loops.

    Args:
        channels: Input and output width.
        dropout: The share of attention weights to drop in training.
        edge_dim: If given, `edge_attr` of this width biases each head's scores. The paper has no such term.
    """

    def __init__(
        self, channels: int, heads: int = 4, dropout: float = 0.0, edge_dim: int | None = None
    ) -> None:
        super().__init__()
        if channels % heads:
            raise ValueError(f"{channels} channels cannot be split among {heads} heads")
        self.heads = heads
        self.dropout = dropout
        self.edge_dim = edge_dim
        self.query_key_value = nn.Linear(channels, 3 * channels)
        self.out = nn.Linear(channels, channels)
        self.edge_bias = None if edge_dim is None else nn.Linear(edge_dim, heads, bias=False)

    def reset_parameters(self) -> None:
        for linear in (self.query_key_value, self.out, self.edge_bias):
            if linear is not None:
                linear.reset_parameters()

    def forward(
        self,
        x: Tensor,
        edge_index: Tensor,
        edge_attr: Tensor | None = None,
        return_attention_weights: bool = False,
    ) -> Tensor | tuple[Tensor, tuple[Tensor, Tensor]]:
        """Maps `x` [N, C] to [N, C]; on request also returns `(edge_index, weights [E, H])`, as PyG does."""
        if self.edge_bias is not None and edge_attr is None:
            raise ValueError("this layer was built with edge_dim, so it needs edge_attr")
        query, key, value = self.query_key_value(x).unflatten(-1, (3, self.heads, -1)).unbind(1)
        bias = None if self.edge_bias is None else self.edge_bias(edge_attr)
        dropout = self.dropout if self.training else 0.0
        attended, weights = edge_attention(query, key, value, edge_index, bias, dropout)
        out = self.out(attended.flatten(1))
        return (out, (edge_index, weights)) if return_attention_weights else out
