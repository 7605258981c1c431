"""Puts a row's cells into a text, in place of `{column}`. A cell is only ever text."""

import difflib
import re
from collections.abc import Iterable

from inkpad.errors import TextError
from inkpad.userfiles.tables import Table, TableRow, column_key

ADDRESS = "address"  # In a box of this name only the first field is needed, and empty lines close up.
_FIELD = re.compile(r"\{\{|\}\}|\{([^{}\n]*?)(\?)?\}|[{}]")
_SPREADSHEET_FAULT = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|#+)")
_APART = str.maketrans({bracket: f"\u200b{bracket}\u200b" for bracket in "[]"})  # So that no cell names a phrase.


def fields(texts: Iterable[str]) -> dict[str, str]:
    """By `column_key`, as typed."""
    found = {}
    for match in (match for text in texts for match in _FIELD.finditer(text) if match[0] not in ("{{", "}}")):
        if not column_key(match[1] or ""):
            raise TextError(
                f"the text has a stray {match[0]}; write a column as {{name}}, or double a brace to keep it"
            )
        found[column_key(match[1])] = match[1]
    return found


def without_fields(text: str) -> str:
    return _FIELD.sub("", text)


def optional_fields(text: str) -> set[str]:
    """The `column_key` of each that is marked as one that may be empty."""
    return {column_key(match[1]) for match in _FIELD.finditer(text) if match[2]}


def field_for(column: str) -> str:
    return "{" + re.sub(r"[{}?\s]+", " ", column).strip() + "}"


def check_columns(texts: Iterable[str], table: Table) -> None:
    have = {column_key(column): column for column in table.columns}
    if missing := {key: typed for key, typed in fields(texts).items() if key not in have}:
        near = difflib.get_close_matches(next(iter(missing)), have, 1)
        advice = f"did you mean {{{have[near[0]]}}}?" if near else f"its columns are {', '.join(table.columns[:20])}"
        raise TextError(f"{table.name} has no column {', '.join(map(repr, missing.values()))}; {advice}")


def filled(text: str, row: TableRow, box: str) -> str:
    """`{column?}` may be empty, and a line that it leaves empty is dropped."""
    address, lines = box.casefold() == ADDRESS, []
    for number, line in enumerate(text.splitlines()):
        own, gaps = _filled_line(line, row, optional=address and number > 0)
        if gaps:
            own = re.sub(r" +(?=[ ,.!?])|,\s*(?=,)", "", own).strip(" ," if address else " ")
        lines += [part for part in own.splitlines() or [""] if part.strip() or not (gaps or address)]
    if address and len(lines) < 2 <= len(text.strip().splitlines()):
        raise TextError("the address is empty")
    return "\n".join(lines)


def _filled_line(line: str, row: TableRow, optional: bool) -> tuple[str, bool]:
    """And whether a cell in it was empty."""
    gaps = []

    def cell(match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0][0]
        value = row.cell(column_key(match[1]))
        if _SPREADSHEET_FAULT.fullmatch(value):
            raise TextError(f"{match[1]!r} holds the spreadsheet's error {value}")
        if " ::: " in value:  # How Google Contacts joins a person's several addresses.
            raise TextError(f"{match[1]!r} holds several values, {' '.join(value.split())[:60]!r}; keep one")
        if not value:
            if not (optional or match[2]):
                raise TextError(f"{match[1]!r} is empty; fill it in, or write {{{match[1]}?}} if it may be")
            gaps.append(match[1])
        return value.translate(_APART).replace("\t", " ")

    return _FIELD.sub(cell, line), bool(gaps)
