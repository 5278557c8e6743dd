"""Fine-tunes a writer on ArgKP to turn a point's arguments into the point, as in the paper."""

import argparse
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from hubbub.errors import InputError

if TYPE_CHECKING:
    from hubbub.models.writer import Writer


def _examples(data: Path, writer: "Writer") -> Iterator[tuple[str, str]]:
    from hubbub.evaluate.argkp import read_debates
    from hubbub.models.writer import KEY_POINT
    from hubbub.summarize.matching import Matcher
    from hubbub.summarize.written import central_sentences

    for debate in read_debates(data, "train") + read_debates(data, "tune"):
        for point, arguments in debate.supporters().items():
            texts = central_sentences(arguments, Matcher()).texts.tolist()
            yield writer.prompt(KEY_POINT, texts), point


def main(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="hubbub train writer", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data sets")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the model")
    parser.add_argument("--model", default="google/flan-t5-base", help="or google/pegasus-xsum")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--rate", type=float, default=2e-4, help="the highest learning rate")
    parser.add_argument("--tokens", type=int, default=512, help="the most that a prompt may have")
    parser.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto")
    options = parser.parse_args(argv)
    if options.epochs < 1 or options.tokens < 64 or options.rate <= 0:
        raise InputError("--epochs and --rate must be above 0, and --tokens 64 or more.")
    logging.basicConfig(level=logging.INFO, format="%(message)s")

    import torch

    from hubbub.models.writer import Writer, choose_writer
    from hubbub.train.lora import fit

    spec = choose_writer(options.model, options.device)
    writer = Writer(spec, torch.get_num_threads(), precision="fp32")
    if not writer.model.config.is_encoder_decoder:
        raise InputError(
            f"{options.model} is no sequence-to-sequence model. Name one with --model."
        )
    writer.max_tokens = writer.tokenizer.model_max_length = min(writer.max_tokens, options.tokens)
    examples = np.array(list(_examples(options.data, writer)), object)

    def loss_of(batch: np.ndarray) -> Any:
        prompts, points = batch.T.tolist()
        targets = writer.encode(points)
        labels = targets.input_ids.masked_fill(targets.attention_mask == 0, -100)
        return writer.model(**writer.encode(prompts), labels=labels).loss

    random = np.random.default_rng(0)
    batches = [
        batch
        for _ in range(options.epochs)
        for batch in np.array_split(random.permutation(examples), max(1, len(examples) // 4))
    ]
    fit(writer.model, batches, loss_of, rate=options.rate)
    writer.model.save_pretrained(options.out)
    writer.tokenizer.save_pretrained(options.out)
    print(f"Trained on {len(examples)} key points. The writer is in {options.out}.")
