"""Finds a model's files: in a folder, in the Hugging Face cache, or by one download."""

import hashlib
import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hubbub.errors import InputError

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

# The thresholds and shipped heads fit these weights, so a new upload must not replace them.
_PINNED = {
    ENGLISH_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MULTILINGUAL_ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
_SETTINGS = ["*.json", "*.txt", "*.model"]
_WEIGHTS = ["*.safetensors", "*pytorch_model*.bin"]
# Names a folder that `hubbub models fetch` filled. While it is set, nothing is downloaded.
MODELS_VARIABLE = "HUBBUB_MODELS"
_REVISION_FILE = "REVISION"


@dataclass(frozen=True)
class ModelFiles:
    name: str
    folder: Path
    revision: str


def fetch_model(name: str, revision: str | None = None) -> ModelFiles:
    """Locate `name`. The network is used only if the cache lacks it."""
    if Path(name).is_dir():
        folder = Path(name).resolve()
        return ModelFiles(str(folder), folder, _digest(folder))
    if models := os.environ.get(MODELS_VARIABLE):
        return _saved(_repo(name), revision, Path(models).resolve())
    return _download(name, revision)


def save_model(name: str, revision: str | None, models: Path) -> ModelFiles:
    """Copy a model from the hub into the folder `models`, for machines with no internet."""
    files = _download(name, revision)
    folder = models / files.name
    # Written last, so that a copy that was cut short is never taken for a model.
    (folder / _REVISION_FILE).unlink(missing_ok=True)
    weights = next(pattern for pattern in _WEIGHTS if any(files.folder.rglob(pattern)))
    for path in (path for pattern in [*_SETTINGS, weights] for path in files.folder.rglob(pattern)):
        copy = folder / path.relative_to(files.folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    (folder / _REVISION_FILE).write_text(files.revision)
    return ModelFiles(files.name, folder, files.revision)


def _repo(name: str) -> str:
    # sentence-transformers reads a bare name the same way.
    return name if "/" in name else f"sentence-transformers/{name}"


def _saved(repo: str, revision: str | None, models: Path) -> ModelFiles:
    stamp, wanted = models / repo / _REVISION_FILE, revision or _PINNED.get(repo)
    held = stamp.read_text().strip() if stamp.is_file() else None
    if held is None or wanted not in (None, held):
        raise InputError(
            f"{MODELS_VARIABLE} names {models}, which lacks {repo}"
            f"{f' at revision {wanted}' if held else ''}. "
            f"On a machine with internet, add it with: hubbub models fetch FOLDER {repo}"
        )
    return ModelFiles(repo, stamp.parent, held)


def _download(name: str, revision: str | None) -> ModelFiles:
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import HFValidationError
    from huggingface_hub.utils import disable_progress_bars

    repo = _repo(name)
    failure: Exception | str = "it holds no weights"
    for cached in (True, False):
        for weights in _WEIGHTS:
            try:
                with disable_progress_bars():
                    found = snapshot_download(
                        repo,
                        revision=revision or _PINNED.get(repo),
                        allow_patterns=[*_SETTINGS, weights],
                        local_files_only=cached,
                    )
            except (OSError, HFValidationError) as error:
                failure = error
                continue
            folder = Path(str(found))
            if any(folder.rglob(weights)):
                return ModelFiles(repo, folder, folder.name)
    cause = str(failure).strip().splitlines()[0]
    raise InputError(
        f"Cannot get the model {name}: {cause} "
        "Check the name and the connection, or name a folder that holds the model."
    )


def read_settings(path: Path) -> Any:
    """One of a model's JSON files. Most are optional, so a missing one is empty."""
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def _digest(folder: Path) -> str:
    digest = hashlib.sha1()
    for path in sorted(path for pattern in _SETTINGS + _WEIGHTS for path in folder.rglob(pattern)):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha1").digest())
    return digest.hexdigest()
