"""Finds the peaks in a folder: highlights.py --out DIR"""

import sys

from hubbub.cli import main

if status := main(["run", "--append", "--only", "highlights", *sys.argv[1:]]):
    sys.exit(status)
