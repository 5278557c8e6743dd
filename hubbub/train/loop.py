"""The training loop of every network, on a CPU or a GPU."""

import sys
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import Any, TypeVar

import torch
from torch.utils.data import BatchSampler
from transformers import get_linear_schedule_with_warmup
from transformers.trainer_pt_utils import LengthGroupedSampler

from hubbub.models.devices import has_bf16

Batch = TypeVar("Batch")
Item = TypeVar("Item")
# At the rate that suits new layers, pretrained ones would forget what they know.
_GENTLER = 20
_REPORTS = 20


def in_batches(
    items: Sequence[Item], length_of: Callable[[Item], int], *, size: int, epochs: int
) -> list[list[Item]]:
    """Shuffled anew for each epoch. Items of like length go together, which spares padding."""
    order = LengthGroupedSampler(
        size, lengths=list(map(length_of, items)), generator=torch.Generator().manual_seed(0)
    )
    return [
        [items[at] for at in batch]
        for _ in range(epochs)
        for batch in BatchSampler(order, size, drop_last=False)
    ]


def fit(
    model: torch.nn.Module,
    batches: Sequence[Batch],
    loss_of: Callable[[Batch], torch.Tensor],
    *,
    rate: float,
    warmup: float = 1 / 15,
    decay: float = 0.01,
    pretrained: Iterable[torch.nn.Parameter] = (),
    after_step: Callable[[int], None] = lambda step: None,
) -> None:
    """One step of AdamW for each batch, in bf16 where the hardware has it.

    The rate rises for the `warmup` share of the steps and then falls to nothing. `pretrained`
    weights learn at a twentieth of it. Dropout is on only if the caller has called `model.train()`.
    """
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    device, gentle = weights[0].device.type, set(pretrained)
    in_bf16 = device == "cuda" or has_bf16()
    for module in model.modules():
        # Autocast would convert these again at every step.
        if in_bf16 and isinstance(module, torch.nn.Linear) and not module.weight.requires_grad:
            module.bfloat16()
    groups: list[dict[str, Any]] = [
        {"params": [weight for weight in weights if weight not in gentle]},
        {"params": [weight for weight in weights if weight in gentle], "lr": rate / _GENTLER},
    ]
    optimiser = torch.optim.AdamW(groups, lr=rate, weight_decay=decay, fused=True)
    schedule = get_linear_schedule_with_warmup(optimiser, int(len(batches) * warmup), len(batches))
    recent = []
    for step, batch in enumerate(batches, 1):
        with torch.autocast(device, torch.bfloat16, enabled=in_bf16):
            loss = loss_of(batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        after_step(step)
        recent.append(loss.item())
        if len(recent) >= max(25, len(batches) // _REPORTS) or step == len(batches):
            print(f"Step {step:,} of {len(batches):,}: loss {fmean(recent):.3f}", file=sys.stderr)
            recent.clear()
