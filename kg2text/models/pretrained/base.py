"""What the kinds on a pretrained backbone have in common."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, Self

import torch
from torch import Tensor

from kg2text.config import Config
from kg2text.data.example import Example
from kg2text.models.base import Definition, TextModel, VocabularyExtension
from kg2text.models.plugins import Plugins
from kg2text.models.pretrained.backbone import Backbone, open_backbone


class PretrainedModel(TextModel):
    """Holds a network of transformers, and creates, saves and loads it.

    Attributes:
        unwritable: The ids that no text holds: special tokens, and rows that only pad the embedding.
    """

    unwritable: Tensor

    def __init__(self, config: Config, plugins: Plugins, backbone: Backbone, network: Any) -> None:
        super().__init__()
        self.backbone, self.network = backbone, network
        self.end_id = backbone.framing.end
        self.max_positions = backbone.max_positions
        self.label_smoothing = config.model.label_smoothing
        if config.backbone.frozen == "all":
            network.requires_grad_(False)
        elif config.backbone.frozen == "embeddings":
            network.get_input_embeddings().requires_grad_(False)
            network.get_output_embeddings().requires_grad_(False)

        special = backbone.tokenizer.special_ids - {self.end_id}
        unwritable = sorted({*special, *range(len(backbone.tokenizer), self.output_size)})
        self.register_buffer("unwritable", torch.tensor(unwritable, dtype=torch.long), persistent=False)

    @property
    @abstractmethod
    def output_size(self) -> int:
        """The number of logits at each step."""

    @classmethod
    def create(
        cls, config: Config, plugins: Plugins, train: Sequence[Example], valid: Sequence[Example]
    ) -> Self:
        # Loading draws random numbers, as many as this version of transformers likes.
        with torch.random.fork_rng(devices=[]):
            backbone, network = open_backbone(
                str(config.backbone.name), config.model.dropout, [*train, *valid]
            )
        return cls(config, plugins, backbone, network)

    def definition(self) -> Definition:
        return self.backbone.definition()

    @classmethod
    def rebuild(cls, config: Config, plugins: Plugins, definition: Definition) -> Self:
        backbone = Backbone.from_definition(definition)
        return cls(config, plugins, backbone, backbone.random_network(config.model.dropout))

    @classmethod
    def extend_vocabulary(
        cls, config: Config, definition: Definition, examples: Sequence[Example]
    ) -> VocabularyExtension:
        backbone = Backbone.from_definition(definition)
        return VocabularyExtension(
            backbone.with_characters_of(examples).definition(), len(backbone.tokenizer)
        )
