"""The token embedding that the encoders, the decoder and the copy keys share."""

from torch import Tensor, nn

from kg2text.models.vocabulary import UNKNOWN

# Tokens further into a label share the last place.
PLACES = 32


class TokenEmbedding(nn.Module):
    def __init__(self, vocab_size: int, channels: int) -> None:
        super().__init__()
        self.tokens = nn.Embedding(vocab_size, channels)
        self.places = nn.Embedding(2 * PLACES, channels)
        # Small enough to serve as the output layer; `forward` scales it up to unit variance.
        nn.init.normal_(self.tokens.weight, std=channels**-0.5)
        nn.init.normal_(self.places.weight, std=0.5 * channels**-0.5)
        self.scale = channels**0.5

    def forward(self, ids: Tensor) -> Tensor:
        return self.tokens(ids.masked_fill(ids >= self.tokens.num_embeddings, UNKNOWN)) * self.scale

    def in_label(self, ids: Tensor, position: Tensor, length: Tensor) -> Tensor:
        """A token, its place in its label, and whether it ends the label."""
        place = 2 * position.clamp(max=PLACES - 1) + (position + 1 == length)
        return self(ids) + self.places(place) * self.scale

    def tied_output_layer(self) -> nn.Linear:
        """A layer that maps states to logits with the embedding's own weights."""
        layer = nn.Linear(self.tokens.embedding_dim, self.tokens.num_embeddings, bias=False, device="meta")
        layer.weight = self.tokens.weight
        return layer
