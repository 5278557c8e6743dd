"""Check that Hubbub accounts for every record in a folder of public data.

    python benchmarks/inputs.py DATA

Each file is read with no options and counted again by a parser that shares no code with Hubbub:
pandas for CSV, the standard library for JSON and lines.
"""

import argparse
import bz2
import gzip
import io
import json
import re
import sys
from collections import Counter
from pathlib import Path

import pandas as pd

from hubbub.config import load_config
from hubbub.errors import InputError
from hubbub.inputs.plan import Plan, plan_inputs

PAGES = ("data", "statuses", "feed", "posts")


def content(path: Path) -> str:
    """Latin-1 maps every byte, and a count does not depend on the letters."""
    data = path.read_bytes()
    if path.suffix in (".gz", ".bz2"):
        data = gzip.decompress(data) if path.suffix == ".gz" else bz2.decompress(data)
    return re.sub(r"\r\n?", "\n", data.decode("latin-1"))


def count_json(text: str) -> int:
    try:
        value = json.loads(text)
    except ValueError:
        return 1  # A broken line is one record.
    if isinstance(value, dict):
        value = next((value[key] for key in PAGES if key in value), value)
    return len(value) if isinstance(value, list) else 1


def count_independently(path: Path, plan: Plan) -> int:
    text = content(path)
    lines = [line for line in text.split("\n") if line.strip(" \t")]
    if ".csv" in path.suffixes:
        return len(pd.read_csv(io.StringIO(text), dtype=str))
    if ".tsv" in path.suffixes:
        # Their quotes do not pair up, which derails any CSV parser; a record starts with a number.
        return sum(bool(re.match(r"\d+\t", line)) for line in lines)
    if plan.source.format == "json":
        return count_json(re.sub(r"^[\w.]+ =", "", text))
    return sum(map(count_json, lines)) if plan.source.format == "jsonl" else len(lines)


def check(path: Path) -> tuple[str, int, str]:
    """The verdict on one file, the records read, and the details."""
    try:
        (plan,) = plan_inputs([str(path)], load_config())
    except InputError as error:
        return "refused", 0, str(error).removeprefix(str(path))[:100]
    reasons = Counter(
        reason or "posts" for batch in plan.read("UTC") for reason in batch["reason"].to_pylist()
    )
    expected = count_independently(path, plan)
    verdict = "agrees" if reasons.total() == expected else "DIFFERS"
    return verdict, reasons.total(), f" {dict(reasons)}, independently {expected}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    data = parser.parse_args().data
    verdicts: Counter[str] = Counter()
    records = 0
    for path in sorted(path for path in data.rglob("*") if path.is_file()):
        verdict, count, details = check(path)
        verdicts[verdict] += 1
        records += count
        print(f"{verdict:8}{path.relative_to(data)}:{details}")
    print(f"{dict(verdicts)}; {records:,} records")
    return 1 if verdicts["DIFFERS"] else 0


if __name__ == "__main__":
    sys.exit(main())
