"""The processes that `torchrun` or `accelerate launch` started, and what they tell each other."""

import atexit
import os
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from kg2text.errors import UserError
from kg2text.io.launcher import rank_and_world_size

if TYPE_CHECKING:
    import torch

T = TypeVar("T")
# The others wait while the main process trains a tokenizer or fetches a backbone. NCCL allows ten minutes.
WAIT = timedelta(hours=2)


def launched() -> "Processes":
    """This process's place among those of the launcher, from the variables that it sets."""
    return Processes(*rank_and_world_size())


def require_one_process(command: str, advice: str) -> None:
    if launched().size > 1:
        raise UserError(f"{command} runs in one process: {advice}")


class Processes(NamedTuple):
    """By default, one process alone. All must make the same calls in the same order."""

    rank: int = 0
    size: int = 1

    @property
    def is_main(self) -> bool:
        """Only the main process touches files, so the machines need no common disk."""
        return self.rank == 0

    def connect(self, device: "torch.device") -> "torch.device":
        """Joins the others, and gives this process its own device of that type."""
        if self.size == 1:
            return device
        from accelerate import PartialState

        if not {"RANK", "LOCAL_RANK", "MASTER_ADDR"} <= os.environ.keys():
            raise UserError("WORLD_SIZE is set, but not by a launcher: unset it, or use torchrun")
        if device.index is not None:
            raise UserError(f"each process takes its own device: name {device.type}, not {device}")
        # Left to itself, Accelerate takes MPI wherever torch was built with it.
        state = PartialState(cpu=True, backend="gloo") if device.type == "cpu" else PartialState(timeout=WAIT)
        if state.device.type != device.type:  # Accelerate takes whatever device there is.
            raise UserError(f"the launcher gave this process the device {state.device}, not {device.type}")
        if device.type == "cpu":
            # A thread of Gloo's that is still busy when Python shuts down aborts the process. Unlike NCCL,
            # Gloo waits for no other process here.
            atexit.register(self.disconnect)
        return state.device

    def disconnect(self) -> None:
        """On GPUs, call it only after success: a process that fails must exit at once, to stop the others."""
        if self.size > 1:
            from torch import distributed

            if distributed.is_initialized():
                distributed.destroy_process_group()

    def share(self, items: Sequence[T]) -> Sequence[T]:
        """This process's part, which may be empty."""
        return items[self.rank :: self.size]

    def gather(self, value: T) -> list[T]:
        """Every process's value, by rank."""
        if self.size == 1:
            return [value]
        from accelerate.utils import gather_object

        return gather_object([value])

    def from_main(self, work: Callable[[], T]) -> T:
        """Runs `work` in the main process. All get its result, or its complaint."""
        if self.size == 1:
            return work()
        from accelerate.utils import broadcast_object_list

        outcome: list[Any] = [None, None]
        if self.is_main:
            try:
                outcome[0] = work()
            except (UserError, OSError) as error:
                outcome[1] = error
        result, complaint = broadcast_object_list(outcome)
        if complaint is not None:
            raise complaint
        return result

    def add_up(self, tensor: "torch.Tensor") -> None:
        """Replaces `tensor` by its sum over the processes."""
        if self.size > 1:
            from torch import distributed

            distributed.all_reduce(tensor)

    def require_same(self, value: object, what: str) -> None:
        if any(other != value for other in self.gather(value)):
            raise UserError(f"the processes were given different {what}: each needs the same, and all of it")
