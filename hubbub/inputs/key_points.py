"""Reads the list of key points that `--key-points` gives."""

from pathlib import Path

from hubbub.config import load_config
from hubbub.errors import InputError
from hubbub.inputs.columns import find_name
from hubbub.inputs.formats import read_cells, recognise


def read_key_points(path: str | Path) -> list[tuple[str | None, str]]:
    """Each point's group (None: all groups) and text, from the columns `text` and `group`."""
    remedy = "Start the file with the line text,group (or only text), then a key point a line."
    if not Path(path).is_file():
        raise InputError(f"There is no file {path}. Give --key-points a CSV file of text, group.")
    points: list[tuple[str | None, str]] = []
    for source in recognise(Path(path), None, load_config(text="text")):
        for cells in read_cells(source):
            text, group = (find_name(wanted, cells.names) for wanted in ("text", "group"))
            if text is None:
                raise InputError(f"{path} has no text column. {remedy}")
            texts = cells.column(text).to_pylist()
            groups = cells.column(group).to_pylist() if group else [None] * len(texts)
            for own, point in zip(groups, texts, strict=True):
                if point := (point or "").strip():
                    points.append(((own or "").strip() or None, point))
    if not points:
        raise InputError(f"{path} lists no key points. {remedy}")
    return list(dict.fromkeys(points))
