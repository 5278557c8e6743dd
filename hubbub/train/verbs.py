"""Rebuild the table of root verbs from WordNet 3.0."""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from hubbub.errors import InputError
from hubbub.text.lemmas import TABLE


def derive_table(wordnet: Path) -> str:
    """A line for each root: the verbs whose first sense leads to it, with their irregular forms."""

    def records(name: str) -> list[list[str]]:
        lines = (wordnet / name).read_text(encoding="utf-8").splitlines()
        # The licence at the top of each file is indented.
        return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]

    hypernyms = {row[0]: row[row.index("@") + 1] for row in records("data.verb") if "@" in row}
    irregular = defaultdict(list)
    for form, lemma, *_ in records("verb.exc"):
        if form != lemma and form.isalpha():
            irregular[lemma].append(form)

    roots = defaultdict(list)
    for lemma, _, senses, *rest in records("index.verb"):
        chain = [rest[-int(senses)]]
        # "restrain" and "inhibit" are each other's hypernyms.
        while hypernyms.get(chain[-1], chain[-1]) not in chain:
            chain.append(hypernyms[chain[-1]])
        if lemma.isalpha():
            roots[chain[-1]].append("/".join([lemma, *irregular[lemma]]))
    return "".join(f"{root} {' '.join(verbs)}\n" for root, verbs in sorted(roots.items()))


def main(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="hubbub train verbs", description=__doc__)
    parser.add_argument("wordnet", type=Path, help="Debian's wordnet-base: /usr/share/wordnet")
    parser.add_argument("--out", type=Path, default=TABLE, help="default: the shipped file")
    options = parser.parse_args(argv)
    try:
        options.out.write_text(derive_table(options.wordnet), encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot use {error.filename}: {error.strerror}.") from None
