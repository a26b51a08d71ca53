"""Fits an error's message into a longer one."""

from physics.translation import derived


def without_full_stop(message: str) -> str:
    """A message without its last full stop, in any language, so that it can end another sentence."""
    return derived(_without_full_stop, message)


def _without_full_stop(message: str) -> str:
    return message.rstrip(".")
