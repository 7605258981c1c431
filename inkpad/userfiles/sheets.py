"""What every kind of guest list is read into."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

MOST_ROWS, MOST_COLUMNS = 20_000, 200
TOP_ROWS = 30  # The header is among the first so many that are not blank.
STRUCK = "is struck through in the spreadsheet"


@dataclass(frozen=True)
class SheetRow:
    number: int  # As a spreadsheet shows it.
    cells: list[str]
    hidden: bool = False  # Or filtered out.
    doubts: dict[int, str] = field(default_factory=dict)  # By column: why its text may not be what is meant.
    spaced: bool = False  # A space follows one of its separators, as it does a comma in prose.


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[SheetRow]  # None is blank.
    hidden: bool = False


def filled(rows: Iterable[SheetRow]) -> list[SheetRow]:
    """Those that are not blank, up to just past the limit."""
    return list(islice((row for row in rows if any(map(str.strip, row.cells))), MOST_ROWS + TOP_ROWS + 1))
