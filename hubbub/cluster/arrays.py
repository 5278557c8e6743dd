"""Lets one piece of code run on NumPy arrays and on torch tensors.

On a CPU, NumPy spares each worker 2 s and 500 MB of importing torch. A GPU needs tensors.
"""

import sys
from typing import Any

import numpy as np

Array = Any


def library(array: Array) -> Any:
    return np if isinstance(array, np.ndarray) else sys.modules["torch"]


def on_device(array: np.ndarray, device: str) -> Array:
    if device == "cpu":
        return array
    import torch

    return torch.from_numpy(array).to(device)


def on_host(array: Array) -> np.ndarray:
    found: np.ndarray = array if isinstance(array, np.ndarray) else array.cpu().numpy()
    return found


def largest(rows: Array, count: int) -> tuple[Array, Array]:
    """The `count` largest values of each row and their positions, largest first."""
    if not isinstance(rows, np.ndarray):
        found = rows.topk(count, dim=1)
        return found.values, found.indices
    if count == 1:
        positions = rows.argmax(axis=1, keepdims=True)
    else:
        positions = np.argpartition(rows, -count, axis=1)[:, rows.shape[1] - count :]
    values = np.take_along_axis(rows, positions, axis=1)
    order = np.lexsort((positions, -values))
    return np.take_along_axis(values, order, axis=1), np.take_along_axis(positions, order, axis=1)
