"""Sheets with more than upright writing: turned blocks of it, artwork and ruled lines. Lengths are in mm."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from inkpad.ink.ink import Array
from inkpad.page.artwork import Artwork
from inkpad.page.settings import Page
from inkpad.page.sheets import Line, Sheet


@dataclass(frozen=True)
class Place:
    """Turns things clockwise about their origin, then puts that origin at (x, y)."""

    x: float = 0.0
    y: float = 0.0
    turns: int = 0  # Quarter turns.

    @classmethod
    def of_box(cls, left: float, top: float, width: float, height: float, turns: int) -> Self:
        """Where a box of this size goes so that, once turned, its top left corner is at (`left`, `top`)."""
        x, y = ((0.0, 0.0), (height, 0.0), (width, height), (0.0, width))[turns % 4]
        return cls(left + x, top + y, turns % 4)

    @property
    def matrix(self) -> tuple[int, int, int, int, float, float]:
        """As SVG and PDF write it."""
        cos, sin = ((1, 0), (0, 1), (-1, 0), (0, -1))[self.turns % 4]
        return cos, sin, -sin, cos, self.x, self.y

    def apply(self, xy: Array) -> Array:
        return xy @ np.reshape(self.matrix[:4], (2, 2)) + self.matrix[4:]

    def within(self, outer: "Place") -> "Place":
        x, y = outer.apply(np.array([self.x, self.y])).tolist()
        return Place(x, y, (self.turns + outer.turns) % 4)


@dataclass(frozen=True, eq=False)
class Art:
    """Artwork stretched over a box."""

    artwork: Artwork
    width_mm: float
    height_mm: float
    place: Place

    @property
    def corners(self) -> Array:
        """(2, 2) top left and bottom right, on the sheet."""
        return np.sort(self.place.apply(np.array([[0, 0], [self.width_mm, self.height_mm]])), axis=0)


@dataclass(frozen=True, eq=False)
class Rule:
    """A printed line, level or upright, from its place's origin along x."""

    length_mm: float
    place: Place
    colour: str = "#808080"
    width_mm: float = 0.12

    @property
    def tips(self) -> Array:
        return self.place.apply(np.array([[0, 0], [self.length_mm, 0]]))


@dataclass(frozen=True, eq=False)
class Block:
    """Lines in one size and pen."""

    lines: tuple[Line, ...]
    page: Page
    place: Place

    @property
    def clippings(self) -> list[Art]:
        cuts = [pasted.clipping for line in self.lines for pasted in line.pasted]
        return [
            Art(Artwork(cut.png), cut.width_mm, cut.height_mm, Place(cut.left_mm, cut.top_mm).within(self.place))
            for cut in cuts
        ]


@dataclass(frozen=True, eq=False)
class Printed(Sheet):
    """Its `lines` are those of its blocks, with their ink where it falls on the sheet."""

    blocks: tuple[Block, ...] = ()
    art: tuple[Art, ...] = ()
    rules: tuple[Rule, ...] = ()
    reverse: bool = False  # It is the back of the sheet before, turned over like a page.

    @classmethod
    def of(cls, width_mm: float, height_mm: float, things: Iterable[Block | Art | Rule]) -> Self:
        things = list(things)
        blocks = tuple(thing for thing in things if isinstance(thing, Block))
        lines = tuple(
            replace(line, ink=replace(line.ink, xy=block.place.apply(line.ink.xy)))
            for block in blocks
            for line in block.lines
        )
        art = tuple(thing for thing in things if isinstance(thing, Art))
        return cls(width_mm, height_mm, lines, blocks, art, tuple(thing for thing in things if isinstance(thing, Rule)))

    @classmethod
    def from_sheet(cls, sheet: Sheet, page: Page) -> "Printed":
        if isinstance(sheet, Printed):
            return sheet
        return cls(sheet.width_mm, sheet.height_mm, sheet.lines, (Block(sheet.lines, page, Place()),))

    def at(self, place: Place) -> list[Block | Art | Rule]:
        """Everything on it, for a larger sheet."""
        things: list[Block | Art | Rule] = [*self.art, *self.rules, *self.blocks]
        return [replace(thing, place=thing.place.within(place)) for thing in things]

    @property
    def pictures(self) -> list[Art]:
        """From the bottom up."""
        return [*self.art, *(clipping for block in self.blocks for clipping in block.clippings)]
