"""Reads a user's table of texts and labels."""

from collections.abc import Sequence

import numpy as np

from hubbub.config import load_config
from hubbub.errors import InputError
from hubbub.inputs.plan import plan_inputs


def read_labelled(inputs: Sequence[str], text: str | None, label: str) -> np.ndarray:
    """Three arrays: the text, label and author ("" if none) of each row that has the first two."""
    # The label is read as a post's side. No time is used, so either order of dates will do.
    try:
        plans = plan_inputs(inputs, load_config(text=text, by=label, date_order="day-first"))
    except InputError as error:
        raise InputError(str(error).replace("--by", "--label")) from None
    rows = [
        (row["text"], row["side"].strip(), row["author"] or "")
        for plan in plans
        for batch in plan.read("UTC")
        for row in batch.select(["text", "side", "author"]).to_pylist()
        if row["text"] and row["side"] and row["side"].strip()
    ]
    if not rows:
        raise InputError(f"No row has both a text and a {label}. Check --text and --label.")
    return np.array(sorted(rows), object).T
