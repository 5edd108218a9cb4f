"""The optimizer, and its state as plain tensors."""

from collections import defaultdict
from collections.abc import Mapping

import torch
from torch import Tensor, nn

from kg2text.config import TrainingConfig
from kg2text.runs.weights import distinct_state, load_state
from kg2text.training.muon import BETAS, Muon

# Narrower matrices, such as the copy gate's, gain nothing from being made orthogonal.
NARROWEST_MATRIX = 32


def build_optimizer(model: nn.Module, config: TrainingConfig) -> torch.optim.Optimizer:
    # Biases and normalisation gains do not decay.
    weights = [p for name, p in model.named_parameters() if p.dim() > 1 and not name.endswith("bias")]
    others = [p for name, p in model.named_parameters() if p.dim() <= 1 or name.endswith("bias")]
    groups = [
        {"params": weights, "weight_decay": config.weight_decay},
        {"params": others, "weight_decay": 0.0},
    ]
    if config.optimizer == "sgd":
        return torch.optim.SGD(groups, config.learning_rate)
    if config.optimizer == "adamw":
        return torch.optim.AdamW(groups, config.learning_rate, BETAS, fused=True)

    embeddings = {module.weight for module in model.modules() if isinstance(module, nn.Embedding)}
    hidden = {p for p in weights if p not in embeddings and min(p.shape[-2:]) >= NARROWEST_MATRIX}
    return Muon(
        [
            groups[0] | {"params": [p for p in weights if p in hidden], "orthogonal": True},
            groups[0] | {"params": [p for p in weights if p not in hidden]},
            groups[1],
        ],
        config.learning_rate,
    )


def pack_state(model: nn.Module, optimizer: torch.optim.Optimizer) -> dict[str, Tensor]:
    tensors = {f"model/{name}": tensor for name, tensor in distinct_state(model).items()}
    for parameter, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{parameter}/{name}": tensor for name, tensor in state.items()}
    return {name: tensor.cpu() for name, tensor in tensors.items()}


def unpack_state(tensors: Mapping[str, Tensor], model: nn.Module, optimizer: torch.optim.Optimizer) -> None:
    owners: dict[str, dict[str, Tensor]] = defaultdict(dict)
    for key, tensor in tensors.items():
        owner, _, name = key.partition("/")
        owners[owner][name] = tensor
    load_state(model, owners.pop("model"))
    state = {int(parameter): values for parameter, values in owners.items()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
