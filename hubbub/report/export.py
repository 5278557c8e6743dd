"""`hubbub export`: the brief as Markdown, CSV files, a workbook or a page."""

import argparse
import csv
import re
from collections.abc import Sequence
from pathlib import Path

from hubbub.errors import InputError
from hubbub.folder import Folder
from hubbub.report.brief import make_brief
from hubbub.report.page import render_page, templates
from hubbub.report.sheets import sheets
from hubbub.report.stored import Row, StoredRun

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$!#]|:(?=//)|(?<=www)\.")
_FORMULA_START = tuple("=+-@\t\r\n＝＋－＠")


def export(folder: str | Path, to: str | Path, *, anonymize: bool = False) -> list[Path]:
    """Write the brief to `to`: a .md, .xlsx or .html file, or a folder for CSV files."""
    target = Path(to)
    writers = {".md": _markdown, ".xlsx": _workbook, ".html": _page, "": _csv_files}
    write = _csv_files if target.is_dir() else writers.get(target.suffix.lower())
    if write is None:
        raise InputError(f"Cannot write {target}. Name a .md, .xlsx or .html file, or a folder.")
    brief = make_brief(StoredRun(Folder(folder), anonymize=anonymize))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        return write(brief, target)
    except OSError as error:
        raise InputError(f"Cannot write {error.filename}: {error.strerror}.") from None


def _page(brief: Row, target: Path) -> list[Path]:
    target.write_text(render_page(brief), "utf-8")
    return [target]


def _markdown(brief: Row, target: Path) -> list[Path]:
    def as_text(value: object) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", " ".join(str(value).split()))

    # Every value that the template prints goes through `finalize`.
    environment = templates(autoescape=False).overlay(finalize=as_text)
    target.write_text(environment.get_template("brief.md").render(brief=brief), "utf-8")
    return [target]


def _csv_files(brief: Row, target: Path) -> list[Path]:
    def as_text(value: object) -> object:
        is_formula = isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_START)
        return f"'{value}" if is_formula else value

    target.mkdir(exist_ok=True)
    written = []
    for name, rows in sheets(brief).items():
        # Prefixed, so that a posts.csv of the user's own is not overwritten.
        written.append(target / f"brief-{name}.csv")
        # The byte order mark is how Excel tells UTF-8.
        with written[-1].open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
            writer.writerows([list(rows[0]), *(map(as_text, row.values()) for row in rows)])
    return written


def _workbook(brief: Row, target: Path) -> list[Path]:
    from xlsxwriter import Workbook

    with target.open("wb") as file, Workbook(file) as book:
        bold = book.add_format({"bold": True})
        for name, rows in sheets(brief).items():
            sheet = book.add_worksheet(name)
            # Left alone, `write` makes formulas and links of strings that look like them.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
            sheet.write_row(0, 0, list(rows[0]), bold)
            for number, row in enumerate(rows, 1):
                sheet.write_row(number, 0, list(row.values()))
            sheet.freeze_panes(1, 0)
            sheet.autofit(600)
    return [target]


def main(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(
        "hubbub export", description="Write the brief in another form."
    )
    parser.add_argument("folder", metavar="DIR", help="the --out of hubbub run")
    parser.add_argument(
        "--to",
        required=True,
        metavar="PATH",
        help="a .md, .xlsx or .html file, or a folder for CSV",
    )
    parser.add_argument("--anonymize", action="store_true", help="drop handles, links and ids")
    arguments = parser.parse_args(argv)
    print(*export(arguments.folder, arguments.to, anonymize=arguments.anonymize), sep="\n")
