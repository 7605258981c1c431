"""An xlsx file's cells, as text that says what the spreadsheet shows. Formulas are never run."""

import datetime
import io
import re
import warnings
import zipfile
from decimal import ROUND_HALF_UP, Decimal
from itertools import islice
from typing import Any

import openpyxl

from inkpad.errors import FileError
from inkpad.storage import files

MOST_UNPACKED_BYTES, MOST_COLUMNS = 200 * files.MEGABYTE, 200
MONTHS = "January February March April May June July August September October November December"
_DRESSING = re.compile(r'\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].|["\\?]')  # Only a currency's sign is kept.
_DIGITS = re.compile(r"[#0][#0, -]*(?<![ -])(?:\.([#0]+))?")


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
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, cell.number_format)
    if isinstance(value, datetime.date | datetime.time):
        return _moment(value, _DRESSING.sub("", cell.number_format).lower())
    return "" if value is None else str(value).replace("_x000D_", "")


def _number(value: float, shown_as: str) -> str:
    mask = _DRESSING.sub(lambda found: found[1] or "", shown_as.split(";")[0 if "[<" not in shown_as else -1])
    if "[<" in shown_as and value <= int(re.findall(r"\[<=?(\d+)|$", shown_as)[0] or 0):  # Short and long postcodes.
        mask = _DRESSING.sub("", shown_as.split(";")[0])
    if not (digits := _DIGITS.search(mask)) or "E" in mask[digits.end() :][:1]:
        return f"{value:.15g}"
    whole, places = digits[0].partition(".")[0], len(digits[1] or "")
    exact = Decimal(f"{abs(value):.15g}") * (100 if "%" in mask else 1)
    rounded = exact.scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places)
    if "," in whole or places:
        text = f"{rounded:{',' * (',' in whole)}.{places}f}"
    else:
        text = f"{rounded:.0f}".zfill(whole.count("0"))
        for from_end, character in enumerate(reversed(whole)):  # Such as 00000-0000.
            if character in " -" and from_end < len(text):
                text = text[:-from_end] + character + text[-from_end:]
    return "-" * (value < 0) + mask[: digits.start()] + text + mask[digits.end() :]


def _moment(value: datetime.date | datetime.time, mask: str) -> str:
    """Months are written out: 1/2 means one day to the sender and may mean another to the reader."""
    parts = []
    if isinstance(value, datetime.date):
        month, day, year = (
            MONTHS.split()[value.month - 1],
            str(value.day) * ("d" in mask),
            str(value.year) * ("y" in mask),
        )
        month_first = re.search("mmm.*d", mask)
        parts += [month, day + "," * bool(year), year] if month_first else [day, month * bool(day or year), year]
    if isinstance(value, datetime.datetime | datetime.time) and "h" in mask and (value.hour or value.minute):
        twelve = f"{(value.hour - 1) % 12 + 1}:{value.minute:02} {'am' if value.hour < 12 else 'pm'}"
        parts.append(twelve if "am/pm" in mask else f"{value.hour}:{value.minute:02}")
    return " ".join(filter(None, parts)) or "0:00"
