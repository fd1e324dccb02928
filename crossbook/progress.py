from collections.abc import Callable

Progress = Callable[[float], None]
"""Told the share of a long piece of work that is done, from 0 to 1."""


def unwatched(share: float) -> None:
    """The `Progress` of work that nobody watches."""
