"""How far a run has come, and the learning rate and dropout that go with it."""

from dataclasses import dataclass, field
from typing import Any

from kg2text.config import TrainingConfig

# The passes over the data between which late dropout rises from nothing to its full rate.
DROPOUT_EPOCHS = (2, 6)


@dataclass
class Progress:
    """With the weights and the optimizer's state, all that resuming needs."""

    step: int = 0
    epoch: int = 0
    texts_in_epoch: int = 0
    setup_seconds: float = 0.0  # Before the first step.
    seconds: float = 0.0  # In all, over every sitting.
    validated_step: int = 0
    best_loss: float | None = None  # At the validation whose weights are kept.
    best_bleu: float | None = None
    validations_since_best: int = 0
    log_bytes: int = 0
    loss_scale: dict[str, Any] = field(default_factory=dict)  # In fp16.

    def spent(self, config: TrainingConfig, epoch_size: int, reserve: float) -> float:
        """The share of the budget that is used, by the limit that is nearest.

        Args:
            reserve: Seconds to leave for the last validation and save.
        """
        shares = []
        if config.steps:
            shares.append(self.step / config.steps)
        if config.epochs:
            shares.append((self.epoch + self.texts_in_epoch / epoch_size) / config.epochs)
        if config.minutes:
            available = 60 * config.minutes - self.setup_seconds - reserve
            shares.append((self.seconds - self.setup_seconds) / available if available > 0 else 1.0)
        return min(1.0, max(shares))


def learning_rate(config: TrainingConfig, spent: float, step: int) -> float:
    """Rises over the warm-up, then stays, or falls to zero at the budget's end."""
    if config.warmup_steps:
        rise = (step + 1) / config.warmup_steps
        # Under a time budget, the pace so far tells what share the warm-up took.
        warmup = spent * config.warmup_steps / step if step > config.warmup_steps else spent
    else:
        warmup = config.warmup
        # Nothing is spent before the first step, which should still learn.
        rise = max(spent / warmup, 0.01) if warmup else 1.0
    fall = (1 - spent) / (1 - warmup) if config.schedule == "linear" and spent > warmup else 1.0
    return config.learning_rate * min(rise, fall, 1.0)


def late_dropout(config: TrainingConfig, epochs: float) -> float:
    """Dropout only slows a model that meets its texts for the first time. Later it stops it memorising."""
    start, end = DROPOUT_EPOCHS
    return config.late_dropout * min(max((epochs - start) / (end - start), 0.0), 1.0)
