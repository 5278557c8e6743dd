"""Checks a folder's tables and loads them: publish.py DIR --to TARGET"""

import sys

from hubbub.cli import main

if status := main(["publish", *sys.argv[1:]]):
    sys.exit(status)
