"""Reads the list of names and aliases that `--entities` gives."""

from pathlib import Path

from hubbub.config import load_config
from hubbub.errors import InputError
from hubbub.inputs.columns import find_name
from hubbub.inputs.formats import read_cells, recognise


def read_entities(path: str | Path) -> dict[str, str]:
    """Each alias with its name, from a table with the columns `name` and, if any, `alias`.

    A name is an alias of itself. An alias that two names share stands for neither.
    """
    if not Path(path).is_file():
        raise InputError(f"There is no file {path}. Give --entities a CSV file of name, alias.")
    owners: dict[str, set[str]] = {}
    for source in recognise(Path(path), None, load_config(text="name")):
        for cells in read_cells(source):
            name, alias = (find_name(wanted, cells.names) for wanted in ("name", "alias"))
            if name is None:
                raise InputError(f"{path} has no name column. Start it with the line: name,alias")
            columns = (cells.column(column).to_pylist() for column in (name, alias or name))
            for entity, other in zip(*columns, strict=True):
                if entity := (entity or "").strip():
                    owners.setdefault((other or entity).strip().casefold(), set()).add(entity)
    if not owners:
        raise InputError(f"{path} lists no names. Give --entities a CSV file of name, alias.")
    aliases = {alias: min(names) for alias, names in owners.items() if len(names) == 1}
    return aliases | {name.casefold(): name for name in sorted(set.union(*owners.values()))}
