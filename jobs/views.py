"""Labels the posts under each view in a folder: views.py --out DIR"""

import sys

from hubbub.cli import main

if status := main(["run", "--append", "--only", "views", *sys.argv[1:]]):
    sys.exit(status)
