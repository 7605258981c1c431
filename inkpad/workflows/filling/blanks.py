"""The places on a form that take an answer. Lengths are in mm from the top left of a page, turned to be read."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

# A "text" or "list" is written in each of its spots, and "lines" from one to the next. A "comb" has a cell a character.
Kind = Literal["text", "lines", "comb", "tick", "choice", "list"]
YES, NO = "yes", "no"


class Spot(Struct, frozen=True):
    """A rectangle. That of a line is the room above it."""

    page: int
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def holds(self, other: "Spot") -> bool:
        """Whether the other's middle is within it."""
        x, y = other.middle
        return self.page == other.page and self.left <= x <= self.right and self.top <= y <= self.bottom

    def across(self, other: "Spot") -> float:
        """How much of their widths they share. Below 0, it is the gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def down(self, other: "Spot") -> float:
        """Likewise of their heights."""
        return min(self.bottom, other.bottom) - max(self.top, other.top)


class Option(Struct, frozen=True):
    value: str
    label: str = ""

    def __str__(self) -> str:
        return self.label or self.value


class Blank(Struct, frozen=True):
    """A named field of a form, or a line or box that was found on it."""

    name: str
    kind: Kind
    spots: tuple[Spot, ...]  # Of a "choice", one for each option.
    label: str = ""  # What the page says beside it.
    asked: Spot | None = None  # Where it says that.
    tooltip: str = ""
    options: tuple[Option, ...] = ()
    open_ended: bool = False  # A list that takes other answers too.
    cells: int = 0
    multiline: bool = False
    align: float = 0.0  # From 0 (left) to 1 (right).
    value: str = ""  # What the PDF already holds there.
    is_field: bool = False

    @property
    def page(self) -> int:
        return self.spots[0].page

    @property
    def question(self) -> str:
        return self.tooltip or self.label or (self.name if self.is_field else "")


def around(spots: Iterable[Spot]) -> Spot:
    pages, lefts, tops, rights, bottoms = zip(*((s.page, s.left, s.top, s.right, s.bottom) for s in spots), strict=True)
    return Spot(pages[0], min(lefts), min(tops), max(rights), max(bottoms))


def in_reading_order(blanks: Iterable[Blank]) -> list[Blank]:
    """Row by row. Those that start beside each other are a row."""
    rows: list[list[Blank]] = []
    for blank in sorted(blanks, key=lambda own: (own.page, own.spots[0].top)):
        first, spot = rows[-1][0].spots[0] if rows else None, blank.spots[0]
        if first and first.page == spot.page and first.down(spot) > min(first.height, spot.height) / 2:
            rows[-1].append(blank)
        else:
            rows.append([blank])
    return [blank for row in rows for blank in sorted(row, key=lambda own: own.spots[0].left)]
