"""Embeds the texts that have no stored vector in a folder: vectors.py --out DIR"""

import sys

from hubbub.cli import main

if status := main(["run", "--append", "--only", "vectors", *sys.argv[1:]]):
    sys.exit(status)
