"""Reads, cleans and folds the input: posts.py INPUT... --out DIR"""

import sys

from hubbub.cli import main

if status := main(["run", "--only", "posts", *sys.argv[1:]]):
    sys.exit(status)
