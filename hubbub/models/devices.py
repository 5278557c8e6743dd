"""Which device runs the models, and in what batches."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from ctypes.util import find_library
from functools import cache
from typing import Any, Literal, TypeVar

from hubbub.config import Device
from hubbub.errors import InputError

# Tokens in a batch. On a CPU, 256 x 1,536 floats of activations stay near the L2 cache.
_BATCH_TOKENS = {"cpu": 256, "cuda": 16_384}
# Set on a driver that has no GPU itself, so that it takes the executors' on trust.
_REMOTE_GPUS = "HUBBUB_EXECUTOR_GPUS"

_Item = TypeVar("_Item")
_Found = TypeVar("_Found")


@cache
def has_cuda() -> bool:
    # Importing torch takes seconds, which a machine without the driver need not spend.
    if not (find_library("cuda") or find_library("nvcuda")):
        return False
    import torch

    return torch.cuda.is_available()


def has_bf16() -> bool:
    """Of this CPU. Without these instructions bf16 is emulated, and slower than fp32."""
    import torch

    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def choose_device(wanted: Device) -> Literal["cpu", "cuda"]:
    if wanted == "cpu":
        return "cpu"
    if os.environ.get(_REMOTE_GPUS) == "1" or has_cuda():
        return "cuda"
    if wanted == "cuda":
        raise InputError(
            "--device cuda was asked for, but torch finds no GPU. Use --device cpu, or set "
            f"{_REMOTE_GPUS}=1 if only the executors have GPUs."
        )
    return "cpu"


def check_device(device: str) -> None:
    """Where the work is done: a task never falls back to the CPU, whose vectors differ."""
    if device != "cpu" and not has_cuda():
        raise InputError(
            "A task was to run on a GPU, but torch finds none on its machine. "
            "Give each executor one, or use --device cpu."
        )


def in_halves(work: Callable[[Sequence[_Item]], _Found], batch: Sequence[_Item]) -> list[_Found]:
    """The result for `batch`, or if the GPU's memory is too small, for each of its parts."""
    import torch

    try:
        return [work(batch)]
    except torch.OutOfMemoryError:
        if len(batch) == 1:
            raise InputError(
                "One text does not fit in the GPU's memory. Run fewer tasks on each GPU, or use "
                "--device cpu."
            ) from None
    # Only out here has the traceback let go of the failed attempt's tensors.
    torch.cuda.empty_cache()
    half = len(batch) // 2
    return in_halves(work, batch[:half]) + in_halves(work, batch[half:])


def prepare_torch(precision: str, threads: int) -> Any:
    """Make torch keep to `threads` and load models quietly. Returns the dtype of `precision`."""
    import torch
    from transformers.utils import logging

    logging.disable_progress_bar()
    torch.set_num_threads(threads)
    return {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}[precision]


def equal_length_batches(
    lengths: Sequence[int], device: str
) -> Iterator[tuple[list[int], list[int]]]:
    """Group positions so that no batch needs padding.

    Yields each batch, and the same filled up with repeats to the size of a full one. torch picks
    its kernels, and so its rounding, by shape: filled batches give the same result in any company.
    """
    by_length = defaultdict(list)
    for position, length in enumerate(lengths):
        by_length[length].append(position)
    for length, positions in by_length.items():
        rows = max(1, _BATCH_TOKENS[device.partition(":")[0]] // max(1, length))
        for start in range(0, len(positions), rows):
            batch = positions[start : start + rows]
            yield batch, batch + batch[:1] * (rows - len(batch))
