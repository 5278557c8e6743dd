"""Workbooks: xlsx, xls and ods."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from hubbub.inputs.files import open_bytes
from hubbub.inputs.nested import as_text
from hubbub.inputs.source import NoPostsError, Source


def sheet_names(source: Source) -> list[str]:
    with _open(source) as workbook:
        return [
            sheet.name
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]


def read_sheet(source: Source) -> Iterator[list[str]]:
    """The rows that are not blank."""
    with _open(source) as workbook:
        rows = workbook.get_sheet_by_name(source.sheet or "", load_merged_cells=False).to_python()
    for values in rows:
        row = [as_text(value).replace("\r\n", "\n") for value in values]
        if "".join(row).strip():
            yield row


@contextmanager
def _open(source: Source) -> Iterator[CalamineWorkbook]:
    with open_bytes(source) as file:
        content = BytesIO(file.read())
    try:
        yield CalamineWorkbook.from_filelike(content)
    except CalamineError as error:
        raise NoPostsError(
            f"Cannot read {source.name} as a workbook: {error}. Unpack it if it is a zip "
            "archive; otherwise save it again as xlsx or CSV, with no password."
        ) from None
