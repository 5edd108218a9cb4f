"""The error for input that its owner can put right."""


class InputError(ValueError):
    """A bad file, name or setting. The message says where, and what would settle it."""
