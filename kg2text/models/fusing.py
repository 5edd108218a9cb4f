"""When a training step may read a module's weights instead of calling the module."""

from torch import nn
from torch.nn.modules import module as torch_module


def is_stock(module: nn.Module, cls: type[nn.Module]) -> bool:
    """Whether calling `module` runs the code of `cls` and nothing else: no hook, adapter or quantisation."""
    hooks = [
        getattr(owner, f"{prefix}_{kind}_hooks")
        for owner, prefix in ((module, ""), (torch_module, "_global"))
        for kind in ("forward", "forward_pre", "backward", "backward_pre")
    ]
    return type(module) is cls and "forward" not in vars(module) and not any(hooks)
