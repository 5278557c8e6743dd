"""`hubbub models fetch`: copies models into a folder that machines with no internet can use."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from hubbub.errors import InputError
from hubbub.models.hub import ENGLISH_ENCODER, MODELS_VARIABLE, MULTILINGUAL_ENCODER, save_model


def main(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser("hubbub models", description=__doc__, allow_abbrev=False)
    parser.add_argument("action", choices=["fetch"])
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument(
        "names", nargs="*", metavar="MODEL", help="hub names (default: all that a default run uses)"
    )
    arguments = parser.parse_args(argv)

    from hubbub.models.judge import INFERENCE_MODEL, INFERENCE_REVISION

    for name in arguments.names or (ENGLISH_ENCODER, INFERENCE_MODEL, MULTILINGUAL_ENCODER):
        revision = INFERENCE_REVISION if name == INFERENCE_MODEL else None
        try:
            saved = save_model(name, revision, arguments.folder)
        except OSError as error:
            raise InputError(f"Cannot write to {arguments.folder}: {error.strerror}.") from None
        print(f"{saved.name} {saved.revision}")
    print(f"Use them with: export {MODELS_VARIABLE}={arguments.folder.resolve()}")
