"""Finds the events in a folder: events.py --out DIR"""

import sys

from hubbub.cli import main

if status := main(["run", "--append", "--only", "events", *sys.argv[1:]]):
    sys.exit(status)
