"""Hubbub turns posts, comments or news articles into a brief."""

from hubbub.errors import InputError

__all__ = ["InputError", "run"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the plain packages and `--help` do not import Spark.
    if name == "run":
        from importlib import import_module

        return import_module("hubbub.api").run
    raise AttributeError(f"module 'hubbub' has no attribute {name!r}")
