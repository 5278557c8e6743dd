"""The whole run, with the options of `hubbub run`: run.py INPUT... --out DIR"""

import sys

from hubbub.cli import main

if status := main(["run", *sys.argv[1:]]):
    sys.exit(status)
