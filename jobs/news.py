"""Writes the balanced summaries of the articles in a folder: news.py --out DIR"""

import sys

from hubbub.cli import main

if status := main(["run", "--append", "--only", "news", *sys.argv[1:]]):
    sys.exit(status)
