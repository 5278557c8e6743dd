"""The `hubbub` command. Each subcommand imports what it needs only when it is run."""

import argparse
import ast
import logging
import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from hubbub.errors import InputError

_READING = (
    "text",
    "id",
    "time",
    "author",
    "by",
    "group",
    "source",
    "encoding",
    "date_order",
    "timezone",
)


def _run(argv: Sequence[str]) -> None:
    from hubbub.arguments import add_settings, settings_from

    parser = _parser("run")
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help="files, folders or globs")
    parser.add_argument("--out", required=True, metavar="DIR", help="a new folder, or Hubbub's own")
    add_settings(parser)
    arguments = parser.parse_intermixed_args(argv)
    config = settings_from(arguments)

    from hubbub import pipeline

    pipeline.run(arguments.inputs, arguments.out, config)


def _inspect(argv: Sequence[str]) -> None:
    from hubbub.arguments import add_settings, settings_from

    parser = _parser("inspect")
    parser.add_argument("inputs", nargs="+", metavar="INPUT")
    add_settings(parser, _READING)
    arguments = parser.parse_intermixed_args(argv)

    from hubbub.inputs.describe import describe

    print(describe(arguments.inputs, settings_from(arguments)))


def _forget(argv: Sequence[str]) -> None:
    from hubbub.arguments import add_settings

    parser = _parser("forget")
    parser.add_argument("out", metavar="DIR")
    parser.add_argument("--post", action="append", default=[], metavar="ID", dest="posts")
    parser.add_argument("--author", action="append", default=[], metavar="NAME", dest="authors")
    add_settings(parser, ("device", "master", "quiet"))
    arguments = parser.parse_args(argv)

    from hubbub.api import forget

    forget(**vars(arguments))


def _module(name: str, argv: Sequence[str]) -> None:
    import_module(f"hubbub.{name}").main(argv)


def _family(name: str, argv: Sequence[str]) -> None:
    """`hubbub train view` is the `main` of hubbub/train/view.py."""
    members: _Commands = {}
    for path in sorted((Path(__file__).parent / name).glob("*.py")):
        module = ast.parse(path.read_bytes())
        if any(isinstance(node, ast.FunctionDef) and node.name == "main" for node in module.body):
            summary = (ast.get_docstring(module) or "").partition("\n")[0]
            members[path.stem.replace("_", "-")] = (
                summary,
                partial(_module, f"{name}.{path.stem}"),
            )
    _dispatch(_parser(name), members, argv)


_Commands = dict[str, tuple[str, Callable[[Sequence[str]], None]]]
_COMMANDS: _Commands = {
    "run": ("Write the brief and tables of some posts.", _run),
    "inspect": ("Show how some files would be read.", _inspect),
    "summarize": ("Summarise any view of a finished run.", partial(_module, "query")),
    "serve": ("Explore a finished run in the browser.", partial(_module, "serve")),
    "export": (
        "Write the brief as Markdown, CSV, xlsx or HTML.",
        partial(_module, "report.export"),
    ),
    "forget": ("Remove posts or authors from a folder, for good.", _forget),
    "publish": ("Check the tables, and load them into a warehouse.", partial(_module, "warehouse")),
    "models": ("Fetch the models for machines with no internet.", partial(_module, "models.fetch")),
    "train": ("Train a view, or rebuild a shipped model.", partial(_family, "train")),
    "evaluate": ("Score results against references.", partial(_family, "evaluate")),
}


def _parser(command: str) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        f"hubbub {command}", description=_COMMANDS[command][0], allow_abbrev=False
    )


def _dispatch(parser: argparse.ArgumentParser, commands: _Commands, argv: Sequence[str]) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "\n".join(f"  {name:<12}{summary}" for name, (summary, _) in commands.items())
    parser.add_argument("command", choices=commands, metavar="COMMAND", help="one of those below")
    commands[parser.parse_args(argv[:1]).command][1](argv[1:])


def main(argv: Sequence[str] | None = None) -> int:
    handler = logging.StreamHandler()
    logging.getLogger("hubbub").handlers = [handler]
    parser = argparse.ArgumentParser(
        "hubbub", description="Turns posts into a brief in which every statement has a count."
    )
    parser.add_argument("--version", action="version", version=f"hubbub {version('hubbub')}")
    try:
        _dispatch(parser, _COMMANDS, sys.argv[1:] if argv is None else argv)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return 130
    return 0
