"""The loss of a batch and the update from it, however the batch is split among processes and passes."""

import math
from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from kg2text.config import TrainingConfig
from kg2text.models.base import Encoded, LossTerm, TextModel, weighted_loss
from kg2text.runs.processes import Processes
from kg2text.training.mean_loss import MeanLoss
from kg2text.training.optimizer import build_optimizer

PRECISIONS = {"fp32": None, "bf16": torch.bfloat16, "fp16": torch.float16}


class Stepper:
    """Every process is given the whole batch and works on its share, so only dropout depends on them."""

    def __init__(self, model: TextModel, config: TrainingConfig, processes: Processes) -> None:
        self.model, self.config, self.processes = model, config, processes
        self.parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
        self.device = self.parameters[0].device
        self.optimizer = build_optimizer(model, config)
        self.scaler = torch.amp.GradScaler(self.device.type, enabled=config.precision == "fp16")

    def evaluate(self, batch: Sequence[Encoded]) -> MeanLoss:
        self.model.eval()
        with torch.no_grad():
            return self._loss(batch)

    def train(self, batch: Sequence[Encoded], rate: float) -> MeanLoss:
        """Updates the weights.

        Raises:
            FloatingPointError: The loss or its gradient is not finite. The weights are unchanged.
        """
        self.model.train()
        self.optimizer.zero_grad()
        self.scaler.scale(torch.zeros((), device=self.device))  # Sets it up, even if our share is empty.
        loss = self._loss(batch)
        self._add_up_gradients()
        self.scaler.unscale_(self.optimizer)
        norm = torch.nn.utils.clip_grad_norm_(self.parameters, self.config.clip_norm)
        # In fp16 a gradient overflows now and then; the scaler skips that step and lowers its scale.
        if not math.isfinite(loss.means()["loss"] + (0 if self.scaler.is_enabled() else norm.item())):
            raise FloatingPointError
        for group in self.optimizer.param_groups:
            group["lr"] = rate
        self.scaler.step(self.optimizer)
        self.scaler.update()
        return loss

    def _loss(self, batch: Sequence[Encoded]) -> MeanLoss:
        terms = self.model.loss_terms(len(batch), sum(len(item.target) for item in batch))
        share = self.processes.share(batch)
        passes = min(self.config.micro_batches, len(share))
        totals = torch.zeros(len(terms), device=self.device)
        for start in range(passes):
            totals += self._pass(share[start::passes], terms)
        self.processes.add_up(totals)
        return MeanLoss.of(terms, totals.tolist())

    def _pass(self, part: Sequence[Encoded], terms: Mapping[str, LossTerm]) -> Tensor:
        dtype = PRECISIONS[self.config.precision]
        with torch.autocast(self.device.type, dtype, enabled=dtype is not None):
            sums = self.model(self.model.collate(part))
        if self.model.training:
            self.scaler.scale(weighted_loss(sums, terms)).backward()
        return torch.stack([sums[name].detach() for name in terms])

    def _add_up_gradients(self) -> None:
        """One message for all. Unlike DDP, it allows a process with no examples and unused parameters."""
        if self.processes.size == 1:
            return
        used = torch.tensor([float(p.grad is not None) for p in self.parameters], device=self.device)
        parts = [p.new_zeros(p.numel()) if p.grad is None else p.grad.flatten() for p in self.parameters]
        flat = torch.cat([*parts, used])
        self.processes.add_up(flat)
        *grads, used = flat.split([*map(len, parts), len(used)])
        for parameter, grad, users in zip(self.parameters, grads, used.tolist(), strict=True):
            parameter.grad = grad.view_as(parameter) if users else None
