"""Tags who did what in a folder: frames.py --out DIR"""

import sys

from hubbub.cli import main

if status := main(["run", "--append", "--only", "frames", *sys.argv[1:]]):
    sys.exit(status)
