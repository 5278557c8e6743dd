"""The weights that ship with Hubbub."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

HEADS = Path(__file__).parent / "heads"


def read_deltas(path: Path) -> dict[str, np.ndarray]:
    """Multiply out a low-rank adapter into what `Bert` adds to its weights."""
    factors = {name: factor.astype(np.float32) for name, factor in load_file(path).items()}
    layers = {name.rpartition(".")[0] for name in factors}
    return {f"{name}.weight": factors[f"{name}.up"] @ factors[f"{name}.down"] for name in layers}
