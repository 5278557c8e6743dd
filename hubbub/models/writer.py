"""Any Hugging Face sequence-to-sequence or instruction model, as a writer of short texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from hubbub.config import Device
from hubbub.errors import InputError
from hubbub.models.devices import check_device, choose_device, in_halves, prepare_torch
from hubbub.models.hub import fetch_model, read_settings

# These were trained to summarise whatever they are given, and would summarise an instruction.
_TAKE_NO_INSTRUCTION = ("pegasus", "bart", "bigbird_pegasus", "led")
# Models with longer windows are no better for reading more posts of one point, only slower.
_MOST_TOKENS, _GPU_BATCH = 1024, 16


@dataclass(frozen=True)
class Task:
    instruction: str
    new_tokens: int


KEY_POINT = Task("State the point that these posts make, in one short sentence.", 32)
TITLE = Task("Write a short headline for what these posts report.", 24)
SUMMARY = Task("Summarise these posts in two or three sentences.", 96)


@dataclass(frozen=True)
class WriterSpec:
    """Small enough to send to each task."""

    name: str
    revision: str
    device: str


def choose_writer(name: str, device: Device) -> WriterSpec:
    """Fetch the model, and refuse one that cannot write."""
    files = fetch_model(name)
    kinds = read_settings(files.folder / "config.json").get("architectures") or []
    if not any(kind.endswith(("Generation", "CausalLM", "LMHeadModel")) for kind in kinds):
        raise InputError(f"{name} cannot write text. Name a writer such as google/flan-t5-base.")
    return WriterSpec(files.name, files.revision, choose_device(device))


class Writer:
    """Decodes greedily. On a CPU it takes one prompt at a time, so padding never shows."""

    def __init__(self, spec: WriterSpec, threads: int, *, precision: str | None = None) -> None:
        import transformers as hf

        check_device(spec.device)
        folder = fetch_model(spec.name, spec.revision).folder
        on_cpu, settings = spec.device == "cpu", hf.AutoConfig.from_pretrained(folder)
        # Not fp16: T5 overflows in it.
        dtype = prepare_torch(precision or ("fp32" if on_cpu else "bf16"), threads)
        self._continues, self._batch = not settings.is_encoder_decoder, 1 if on_cpu else _GPU_BATCH
        kind = hf.AutoModelForCausalLM if self._continues else hf.AutoModelForSeq2SeqLM
        self.model = kind.from_pretrained(folder, dtype=dtype).to(spec.device).eval()
        self.tokenizer = hf.AutoTokenizer.from_pretrained(folder)
        self.tokenizer.padding_side = "left" if self._continues else "right"
        self.tokenizer.pad_token = self.tokenizer.pad_token or self.tokenizer.eos_token
        self._is_chat = self._continues and bool(self.tokenizer.chat_template)
        positions = getattr(settings, "max_position_embeddings", _MOST_TOKENS)
        self.max_tokens: int = min(_MOST_TOKENS, positions, self.tokenizer.model_max_length)

    def prompt(self, task: Task, posts: Sequence[str]) -> str:
        """With as many of `posts`, the most central first, as the model can read."""
        reply = task.new_tokens if self._continues else 0
        room = self.max_tokens - reply - len(self.encode([self._framed(task, [])]).input_ids[0])
        fitting: list[str] = []
        for post in posts:
            tokens = self.tokenizer(post, add_special_tokens=False, verbose=False).input_ids
            if (room := room - len(tokens) - 2) < 0:
                # Only a first post that is too long by itself is cut.
                fitting = fitting or [self.tokenizer.decode(tokens[:room])]
                break
            fitting.append(post)
        return self._framed(task, fitting)

    def _framed(self, task: Task, posts: Sequence[str]) -> str:
        text = "\n".join(posts)
        if self.model.config.model_type in _TAKE_NO_INSTRUCTION:
            return text
        text += f"\n\n{task.instruction}"
        if not self._is_chat:
            return text + "\n" * self._continues
        turns = [{"role": "user", "content": text}]
        return str(
            self.tokenizer.apply_chat_template(turns, tokenize=False, add_generation_prompt=True)
        )

    def encode(self, prompts: Sequence[str]) -> Any:
        return self.tokenizer(
            list(prompts),
            padding=True,
            truncation=True,
            max_length=self.max_tokens,
            add_special_tokens=not self._is_chat,
            return_token_type_ids=False,
            return_tensors="pt",
        ).to(self.model.device)

    def write(self, task: Task, sources: Sequence[Sequence[str]]) -> list[str]:
        """A text for each list of posts. One that ran out of tokens ends in an ellipsis."""
        batches = (sources[at : at + self._batch] for at in range(0, len(sources), self._batch))
        parts = (part for batch in batches for part in in_halves(partial(self._write, task), batch))
        return [text for part in parts for text in part]

    def _write(self, task: Task, sources: Sequence[Sequence[str]]) -> list[str]:
        written, tokens = [], self.encode([self.prompt(task, own) for own in sources])
        rows = self.model.generate(
            **tokens,
            max_new_tokens=task.new_tokens,
            max_length=None,
            min_length=0,
            do_sample=False,
            num_beams=1,
            forced_eos_token_id=None,
            pad_token_id=self.tokenizer.pad_token_id,
        )
        for row in rows[:, tokens.input_ids.shape[1] if self._continues else 0 :].tolist():
            text = " ".join(self.tokenizer.decode(row, skip_special_tokens=True).split())
            is_whole = row[-1] in self.tokenizer.all_special_ids or text.endswith((".", "!"))
            written.append(text.strip('"') if is_whole else text + "…")
        return written


@lru_cache(maxsize=1)
def load_writer(spec: WriterSpec, threads: int = 1) -> Writer:
    """The process's one copy of the model."""
    return Writer(spec, threads)
