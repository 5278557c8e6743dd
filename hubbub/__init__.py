"""Hubbub turns posts, comments or news articles into a brief."""

from typing import TYPE_CHECKING

from hubbub.errors import InputError

if TYPE_CHECKING:
    from hubbub.api import forget, run

__all__ = ["InputError", "forget", "run"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the plain packages and `--help` do not import Spark.
    if name in __all__:
        from importlib import import_module

        return getattr(import_module("hubbub.api"), name)
    raise AttributeError(f"module 'hubbub' has no attribute {name!r}")
