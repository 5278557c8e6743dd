"""Finds and counts the key points in a folder: keypoints.py --out DIR"""

import sys

from hubbub.cli import main

if status := main(["run", "--append", "--only", "keypoints", *sys.argv[1:]]):
    sys.exit(status)
