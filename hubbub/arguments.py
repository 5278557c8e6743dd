"""Command-line options made from `Config`, so that each option is declared once."""

import argparse
from collections.abc import Iterable
from typing import Any, Literal, get_args, get_origin

from hubbub.config import Config, load_config


def add_settings(
    parser: argparse.ArgumentParser, names: Iterable[str] = Config.model_fields
) -> None:
    """Values stay strings: `Config` checks them, with the same messages as in Python."""
    for name in names:
        field = Config.model_fields[name]
        kind: dict[str, Any] = {"metavar": field.title or "|".join(_choices(field.annotation))}
        if field.annotation is bool:
            kind = {"action": "store_const", "const": True}
        elif field.default == ():
            kind["action"] = "append"
        is_shown = not isinstance(field.default, bool | tuple | None)
        default = f" (default: {field.default})" if is_shown else ""
        parser.add_argument(
            f"--{name.replace('_', '-')}", help=f"{field.description}{default}", **kind
        )
    parser.add_argument("--config", metavar="FILE", help="a TOML file of these options")


def settings_from(arguments: argparse.Namespace) -> Config:
    given = {name: value for name, value in vars(arguments).items() if name in Config.model_fields}
    return load_config(arguments.config, **given)


def _choices(annotation: Any) -> list[str]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for part in get_args(annotation) for choice in _choices(part)]
