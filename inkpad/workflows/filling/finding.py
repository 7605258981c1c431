"""Finds the empty lines and boxes of a page that has no named fields, from its picture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from msgspec.structs import replace

from inkpad.ink.ink import Array
from inkpad.workflows.filling.blanks import Blank, Spot, around

PER_MM = 8  # Pixels.
DARKER, SHADE_STEP, SOLID = 36, 10, 110  # Of 255: print against its paper, the edge of a tint, and a dark area.
PRINT_MM = 1.5  # Marks thinner than this are print, and wider ones are areas.
SQUARE_FILL, ROUND_FILL = 0.87, (0.72, 0.82)  # Of its bounding box, by the inside of a box and of a circle.
TICK_MM = (2.0, 7.0)  # The sides of a box that takes a tick.
COMB_MM, COMB_GAP_MM = (3.2, 11.0), 2.2  # The width of a cell for one character, and the most between two.
LEAST_BOX_MM, LEAST_ROOM_MM = 3.8, 25.0  # High, to be written in; and wide, beside a label in the same box.
TWO_LINES_MM = 11.0
LEAST_LINE_MM, THICKEST_MM, DOT_GAP_MM = 7.0, 0.9, 2.0
CLEAR_MM, ROOM_MM = 3.2, 8.0  # Above a line: what must be empty, and the most that writing takes.
WIDEST_PITCH_MM = 14.0  # Between the lines of one answer.
TRIM_MM = 16.0  # A long line this near the top or the foot of a page is part of its heading or footer.


@dataclass(frozen=True)
class Marks:
    page: int
    print: Array  # (rows, columns) 1 where there is any.
    edges: Array  # Likewise, with the edges of tinted areas.

    @classmethod
    def of(cls, grey: Array, page: int) -> "Marks":
        paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, _kernel(PRINT_MM, PRINT_MM))
        printed = (cv2.subtract(paper, grey) > DARKER) | (paper < SOLID)
        steps = cv2.morphologyEx(paper, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > SHADE_STEP
        return cls(page, _without_specks(printed.astype(np.uint8)), (printed | steps).astype(np.uint8))

    @property
    def whole(self) -> Spot:
        return self.spot(0, 0, *self.print.shape[::-1])

    def spot(self, x: int, y: int, width: int, height: int) -> Spot:
        return Spot(self.page, *(int(side) / PER_MM for side in (x, y, x + width, y + height)))

    def within(self, spot: Spot, inset: float = 0) -> Array:
        sides = (spot.left + inset, spot.top + inset, spot.right - inset, spot.bottom - inset)
        left, top, right, bottom = (max(0, round(side * PER_MM)) for side in sides)
        return self.print[top:bottom, left:right]

    def clear_of_print(self, x: float, y: float) -> tuple[float, float]:
        """A point near this one from which to write: on a line that is close, and after any words there."""
        strip = self.within(Spot(self.page, x, top := max(0, y - CLEAR_MM), x + 2 * LEAST_LINE_MM, y + CLEAR_MM))
        if lines := _runs(strip.mean(1) > 0.9) if strip.size else []:
            y = top + lines[-1][0]
        ahead = self.within(Spot(self.page, x, y - CLEAR_MM, x + 2 * LEAST_ROOM_MM, y - 1)).any(0)
        start = next((start for start, stop in _runs(~ahead) if stop - start > LEAST_LINE_MM), 0)
        return max(0, min(x + start + bool(start), self.whole.right - LEAST_LINE_MM)), max(y, ROOM_MM)

    def line_at(self, x: float, y: float) -> Spot:
        """Room to write from a point, as far as the next print or the margin."""
        ahead = self.within(Spot(self.page, x + LEAST_LINE_MM, y - CLEAR_MM, self.whole.right, y - 1)).any(0)
        stop = x + LEAST_LINE_MM + ahead.argmax() / PER_MM - 1 if ahead.any() else self.whole.right - ROOM_MM
        right = min(max(stop, x + LEAST_ROOM_MM), self.whole.right)
        return Spot(self.page, x, max(0, y - ROOM_MM), float(right), y)


def find_blanks(marks: Marks) -> list[Blank]:
    """They have no names yet."""
    cells, rings = _holes(marks)
    empty = [cell for cell in cells if not marks.within(cell, _inset(cell)).any()]
    small = [cell for cell in empty if cell.width <= COMB_MM[1] and cell.height < 2.2 * cell.width]
    blanks = [*_small_boxes(small, marks), *(Blank("", "tick", (own,)) for own in rings if _stands_apart(own, marks))]
    blanks += [_box(own) for own in empty if own.width > COMB_MM[1] and own.height >= LEAST_BOX_MM]
    blanks += _ruled(list(_lines(marks, cells)), marks)
    for cell in cells:
        if cell not in empty and not any(cell.holds(own.spots[0]) for own in blanks):
            blanks += _toothed(cell, marks) or _beside_label(cell, empty, marks)
    return blanks


def _kernel(width_mm: float, height_mm: float) -> Array:
    return np.ones((round(height_mm * PER_MM) | 1, round(width_mm * PER_MM) | 1), np.uint8)


def _without_specks(mask: Array) -> Array:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    return mask & (stats[:, cv2.CC_STAT_AREA] > 2)[labels]


def _inset(cell: Spot) -> float:
    """Which clears rounded corners, and the sides of a box that is a little askew."""
    return min(0.9, min(cell.width, cell.height) / 5)


def _holes(marks: Marks) -> tuple[list[Spot], list[Spot]]:
    """The insides of rectangles, and of small circles."""
    outlines, family = cv2.findContours(marks.edges, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    cells, rings = [], []
    for outline, (*_, parent) in zip(outlines, family[0] if outlines else (), strict=True):
        x, y, width, height = cv2.boundingRect(outline)
        spot = marks.spot(x + 1, y + 1, width - 2, height - 2)
        if parent < 0 or min(spot.width, spot.height) < TICK_MM[0]:
            continue
        fill = cv2.contourArea(outline) / ((width - 1) * (height - 1))
        if fill > SQUARE_FILL:
            cells.append(spot)
        elif ROUND_FILL[0] < fill < ROUND_FILL[1] and abs(width - height) <= 2 and spot.width < TICK_MM[1]:
            rings += [] if marks.within(spot, spot.width / 4).any() else [spot]
    return cells, rings


def _stands_apart(spot: Spot, marks: Marks) -> bool:
    """As the hole in a letter does not."""
    near, far = 0.25 + spot.width / 9, 0.7 + spot.width / 6
    sides = ((spot.left - far, spot.left - near), (spot.right + near, spot.right + far))
    return not any(marks.within(replace(spot, left=left, right=right)).any() for left, right in sides)


def _box(spot: Spot) -> Blank:
    return Blank("", "text", (spot,), multiline=spot.height >= TWO_LINES_MM, align=0.5 * (spot.width < 2 * COMB_MM[1]))


def _small_boxes(cells: Sequence[Spot], marks: Marks) -> Iterator[Blank]:
    rows: list[list[Spot]] = []
    for cell in sorted(cells, key=lambda own: own.left):
        carried = (
            row for row in rows if row[-1].down(cell) > 0.7 * cell.height and abs(row[-1].width - cell.width) < 1
        )
        row = next((own for own in carried if cell.left - own[-1].right < COMB_GAP_MM), None)
        if row and cell.width >= COMB_MM[0]:
            row.append(cell)
        else:
            rows.append([cell])
    for first, *others in rows:
        if others:
            yield Blank("", "comb", (around([first, *others]),), cells=1 + len(others))
        elif max(first.width, first.height) > TICK_MM[1]:
            yield _box(first)
        elif 0.75 < first.width / first.height < 1.6 and _stands_apart(first, marks):
            yield Blank("", "tick", (first,))


def _runs(flags: Array) -> list[tuple[float, float]]:
    """Where each stretch of true values starts and stops, in mm."""
    changes = np.flatnonzero(np.diff(flags.astype(np.int8), prepend=0, append=0)) / PER_MM
    return [(start, stop) for start, stop in changes.reshape(-1, 2).tolist()]


def _toothed(cell: Spot, marks: Marks) -> list[Blank]:
    """A comb whose dividers rise only part of the way."""
    inside = marks.within(cell, _inset(cell))
    teeth = _runs(inside.any(0))
    if len(teeth) < 2 or inside[: len(inside) // 4].any() or max(stop - start for start, stop in teeth) > THICKEST_MM:
        return []
    pitch = cell.width / (len(teeth) + 1)
    even = np.abs(np.diff([start for start, _ in teeth]) - pitch).max() < 1
    return [Blank("", "comb", (cell,), cells=len(teeth) + 1)] * bool(even and COMB_MM[0] < pitch < COMB_MM[1])


def _beside_label(cell: Spot, empty: Sequence[Spot], marks: Marks) -> list[Blank]:
    """The room in a box that holds its own label, unless it is the label of the next box."""
    inside = marks.within(cell, inset := _inset(cell))
    if any(own.down(cell) > 1 and 0 <= own.left - cell.right < 2 for own in empty):
        return []
    (top, _), (_, low) = (rows := _runs(inside.any(1)))[0], rows[-1]
    under = replace(cell, top=cell.top + inset + low + 0.2)
    if under.height >= max(LEAST_BOX_MM + 0.5, top + 3) and cell.width > COMB_MM[1]:
        return [_box(under)]
    (left, _), (_, end) = (columns := _runs(inside.any(0)))[0], columns[-1]
    after = replace(cell, left=cell.left + inset + end + 1)
    colon = len(_runs(inside[:, round(columns[-1][0] * PER_MM) :].any(1))) == 2 and end - columns[-1][0] < 0.8
    heads = any(own.across(cell) > 1 and 0 <= own.top - cell.bottom < 2 for own in empty)
    return [_box(after)] * (colon and not heads and left < 5 and after.width >= LEAST_ROOM_MM)


def _lines(marks: Marks, cells: Sequence[Spot]) -> Iterator[Spot]:
    """The room above each solid or dotted line that has none of the page's print standing on it."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(marks.print)
    dots = marks.print & (stats[:, cv2.CC_STAT_HEIGHT] <= THICKEST_MM * PER_MM)[labels]
    dots = cv2.morphologyEx(cv2.dilate(dots, _kernel(0, 0.3)), cv2.MORPH_CLOSE, _kernel(DOT_GAP_MM, 0))
    level = cv2.morphologyEx(marks.print | dots, cv2.MORPH_OPEN, _kernel(4, 0))
    for *box, area in cv2.connectedComponentsWithStats(level)[2][1:].tolist():
        line = marks.spot(*box)
        if line.width < LEAST_LINE_MM or area / box[2] > (THICKEST_MM + 0.3) * PER_MM or line.height > 2.5:
            continue
        trim = min(line.top, marks.whole.bottom - line.bottom) < TRIM_MM and line.width > marks.whole.width * 0.6
        if trim or any(_is_side(line, cell) for cell in cells):
            continue
        clear = ~marks.within(replace(line, top=line.top - CLEAR_MM, bottom=line.top - 0.4)).any(0)
        start, stop = max(_runs(clear), key=lambda run: run[1] - run[0], default=(0, 0))
        if stop - start >= max(LEAST_LINE_MM - 1, line.width - 3):
            room = Spot(line.page, line.left + start, max(0, line.top - ROOM_MM), line.left + stop, line.top - 0.4)
            taken = _runs(marks.within(room).any(1))
            yield replace(room, top=room.top + (taken[-1][1] if taken else 0), bottom=line.middle[1])


def _is_side(line: Spot, cell: Spot) -> bool:
    return line.across(cell) > 0.7 * cell.width and min(abs(line.middle[1] - y) for y in (cell.top, cell.bottom)) < 1.6


def _ruled(lines: list[Spot], marks: Marks) -> Iterator[Blank]:
    """Lines that follow each other with nothing between or before them hold one answer."""
    answers: list[list[Spot]] = []
    for line in sorted(lines, key=lambda own: own.bottom):
        for rows in answers:
            last = rows[-1]
            between = Spot(line.page, line.left - 2 * LEAST_ROOM_MM, last.bottom + 2.2, line.right, line.bottom - 1.2)
            follows = CLEAR_MM < line.bottom - last.bottom < WIDEST_PITCH_MM and abs(line.right - last.right) < 12
            if follows and line.left < last.left + 3 and marks.within(between).any(0).sum() <= PER_MM / 2:
                rows.append(line)
                break
        else:
            answers.append([line])
    return (Blank("", "lines", tuple(rows), multiline=len(rows) > 1) for rows in answers)
