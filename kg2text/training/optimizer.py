"""The optimizer, and its state as plain tensors."""

from collections import defaultdict
from collections.abc import Mapping

import torch
from torch import Tensor, nn

from kg2text.config import TrainingConfig
from kg2text.run_folder import load_state


def build_optimizer(model: nn.Module, config: TrainingConfig) -> torch.optim.Optimizer:
    # Biases and normalisation gains do not decay.
    decays = {p: p.dim() > 1 and not name.endswith("bias") for name, p in model.named_parameters()}
    groups = [
        {"params": [p for p in decays if decays[p]], "weight_decay": config.weight_decay},
        {"params": [p for p in decays if not decays[p]], "weight_decay": 0.0},
    ]
    if config.optimizer == "sgd":
        return torch.optim.SGD(groups, config.learning_rate)
    return torch.optim.AdamW(groups, config.learning_rate, betas=(0.9, 0.98), fused=True)


def pack_state(model: nn.Module, optimizer: torch.optim.Optimizer) -> dict[str, Tensor]:
    tensors = {f"model/{name}": tensor for name, tensor in model.state_dict().items()}
    for parameter, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{parameter}/{name}": tensor for name, tensor in state.items()}
    return tensors


def unpack_state(tensors: Mapping[str, Tensor], model: nn.Module, optimizer: torch.optim.Optimizer) -> None:
    owners: dict[str, dict[str, Tensor]] = defaultdict(dict)
    for key, tensor in tensors.items():
        owner, _, name = key.partition("/")
        owners[owner][name] = tensor
    load_state(model, owners.pop("model"))
    state = {int(parameter): values for parameter, values in owners.items()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
