"""An xlsx file's cells, as text that says what the spreadsheet shows. Formulas are never run."""

import datetime
import io
import warnings
import zipfile
from itertools import islice
from typing import Any

import openpyxl
from xlfmt import format_value

from inkpad.errors import FileError
from inkpad.storage import files

MOST_UNPACKED_BYTES, MOST_COLUMNS = 200 * files.MEGABYTE, 200
# Excel shows these in the reader's own order, and 1/2 means one day to the sender and may mean another to the guest.
LOCAL_DATES = {"mm-dd-yy": "d mmmm yyyy", "m/d/yy h:mm": "d mmmm yyyy h:mm"}


def sheets(content: bytes, name: str, most_rows: int) -> list[list[tuple[int, list[str]]]]:
    """The numbered rows of each sheet that is not hidden, beginning with the one that was left open."""
    try:
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MOST_UNPACKED_BYTES:
            raise FileError(f"{name} is too large a workbook; copy the list into a new one")
        with warnings.catch_warnings(action="ignore"):  # Of features that it drops, which a list does not need.
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return [_rows(sheet, most_rows) for sheet in sorted(shown, key=lambda sheet: sheet is not book.active)]
    except FileError:
        raise
    except Exception as error:  # openpyxl raises whatever its parsers do.
        raise FileError(f"{name} is damaged, or is not an Excel workbook; save it as .xlsx or CSV") from error


def _rows(sheet: Any, most: int) -> list[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    filled = ((number, row) for number, row in enumerate(sheet.rows, 1) if any(cell.value is not None for cell in row))
    rows = [(number, [_text(cell) for cell in row[:MOST_COLUMNS]]) for number, row in islice(filled, 2 * most)]
    width = max((len(cells) for _, cells in rows), default=0)
    return [(number, cells + [""] * (width - len(cells))) for number, cells in rows]


def _text(cell: Any) -> str:
    value, mask = cell.value, LOCAL_DATES.get(cell.number_format, cell.number_format)
    if isinstance(value, int | float) and mask == "General" and abs(value) > 1e10:
        mask = "0"  # A phone number must not become 4.48E+11.
    value = value / datetime.timedelta(days=1) if isinstance(value, datetime.timedelta) else value
    return "" if value is None else format_value(value, mask).replace("_x000D_", "")
