"""Summarises each side in a folder: perspectives.py --out DIR"""

import sys

from hubbub.cli import main

if status := main(["run", "--append", "--only", "perspectives", *sys.argv[1:]]):
    sys.exit(status)
