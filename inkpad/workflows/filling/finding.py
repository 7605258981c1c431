"""Finds the empty lines and boxes of a page that has no named fields, from its picture."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from msgspec.structs import replace

from inkpad.ink.ink import Array
from inkpad.workflows.filling.blanks import Blank, Spot, around
from inkpad.workflows.filling.marks import (
    CLEAR_MM,
    LEAST_LINE_MM,
    LEAST_ROOM_MM,
    PER_MM,
    ROOM_MM,
    THICKEST_MM,
    Marks,
    blots_where,
    kernel,
    runs,
)

SQUARE_FILL, ROUND_FILL = 0.87, (0.72, 0.82)  # Of its bounding box, by the inside of a box and of a circle.
TICK_MM = (2.0, 7.0)  # The sides of a box that takes a tick.
COMB_MM, COMB_GAP_MM = (3.2, 11.0), 2.2  # The width of a cell for one character, and the most between two.
LEAST_BOX_MM, TWO_LINES_MM = 3.8, 11.0  # The height of a box that takes one line, and several.
DOT_GAP_MM, SLASH_MM = 2.0, 2.2  # The most between the dots of a line, and between the parts of a date.
WIDEST_PITCH_MM = 14.0  # Between the lines of one answer.
TRIM_MM = 16.0  # A long line this near the top or the foot of a page is part of its heading or footer.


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
        elif ROUND_FILL[0] < fill < ROUND_FILL[1] and 0.85 < width / height < 1.2 and spot.width < TICK_MM[1]:
            rings += [] if marks.within(spot, spot.width / 4).any() else [spot]
    return cells, rings


def _stands_apart(spot: Spot, marks: Marks) -> bool:
    """As the hole in a letter does not."""
    before = marks.within(replace(spot, left=spot.left - 3, right=spot.left))[:, ::-1]
    after = marks.within(replace(spot, left=spot.right, right=spot.right + 3))
    gaps = (next(iter(runs(~side[:, 1:].any(0))), (3, 3)) for side in (before, after))
    return all(start < 0.4 + spot.width / 8 and stop - start > spot.width / 6 for start, stop in gaps)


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


def _toothed(cell: Spot, marks: Marks) -> list[Blank]:
    """A comb whose dividers rise only part of the way."""
    inside = marks.within(cell, _inset(cell))
    teeth = runs(inside.any(0))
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
    (top, _), (_, low) = (rows := runs(inside.any(1)))[0], rows[-1]
    under = replace(cell, top=cell.top + inset + low + 0.2)
    if under.height >= max(LEAST_BOX_MM + 0.5, top + 3) and cell.width > COMB_MM[1]:
        return [_box(under)]
    (left, _), (_, end) = (columns := runs(inside.any(0)))[0], columns[-1]
    after = replace(cell, left=cell.left + inset + end + 1)
    heads = any(own.across(cell) > 1 and 0 <= own.top - cell.bottom < 2 for own in empty)
    return [_box(after)] * (_ends_in_colon(inside) and not heads and left < 5 and after.width >= LEAST_ROOM_MM)


def _lines(marks: Marks, cells: Sequence[Spot]) -> Iterator[Spot]:
    """The room above each solid or dotted line that has none of the page's print standing on it."""
    dots = blots_where(marks.print, cv2.CC_STAT_HEIGHT, most=THICKEST_MM * PER_MM)
    dots = cv2.morphologyEx(cv2.dilate(dots, kernel(0, 0.3)), cv2.MORPH_CLOSE, kernel(DOT_GAP_MM, 0))
    level = cv2.morphologyEx(marks.print | dots, cv2.MORPH_OPEN, kernel(4, 0))
    for *box, area in cv2.connectedComponentsWithStats(level)[2][1:].tolist():
        line = marks.spot(*box)
        if line.width < LEAST_LINE_MM or area / box[2] > (THICKEST_MM + 0.3) * PER_MM or line.height > 2.5:
            continue
        long = line.width > marks.whole.width * 0.6
        trim = min(line.top, marks.whole.bottom - line.bottom) < (TRIM_MM if long else CLEAR_MM + 1)
        hung = marks.within(replace(line, top=line.bottom, bottom=line.bottom + 0.6)).any(0)  # The tops of letters.
        if trim or hung.sum() > hung.size / 2 or any(_is_side(line, cell) for cell in cells):
            continue
        for start, stop in _clear_parts(line, marks):
            room = Spot(line.page, line.left + start, max(0, line.top - ROOM_MM), line.left + stop, line.top - 0.4)
            taken = runs(marks.within(room).any(1))
            yield replace(room, top=room.top + (taken[-1][1] if taken else 0), bottom=line.middle[1])


def _clear_parts(line: Spot, marks: Marks) -> list[tuple[float, float]]:
    """It may carry a date's slashes, or a label with a colon. With other words on it, it is only an underline."""
    over = marks.within(replace(line, top=line.top - CLEAR_MM - 0.6, bottom=line.top - 0.4))
    taken = over[round(0.6 * PER_MM) :].any(0)
    parts = [(start, stop) for start, stop in runs(~taken) if stop - start >= LEAST_LINE_MM - 1.5]
    if sum(stop - start for start, stop in parts) >= line.width - SLASH_MM * (len(parts) + 0.5):
        return parts
    return parts[-1:] * bool(parts and parts[-1][1] > line.width - 1 and _ends_in_colon(over))


def _ends_in_colon(printed: Array) -> bool:
    start, stop = runs(printed.any(0))[-1]
    dots = runs(printed[:, round(start * PER_MM) :].any(1))
    return stop - start < 1 and len(dots) == 2 and all(low - top < 1.1 for top, low in dots)


def _is_side(line: Spot, cell: Spot) -> bool:
    return line.across(cell) > 0.7 * cell.width and min(abs(line.middle[1] - y) for y in (cell.top, cell.bottom)) < 1.6


def _is_clear(printed: Array) -> bool:
    """Of all but the side of a box."""
    sides = cv2.dilate(np.array([printed.all(0)], np.uint8), kernel(0.5, 0))[0] if printed.size else 0
    return bool((printed.any(0) & (sides == 0)).sum() <= PER_MM / 2)


def _ruled(lines: list[Spot], marks: Marks) -> Iterator[Blank]:
    """Lines that follow each other with nothing between or before them hold one answer."""
    answers: list[list[Spot]] = []
    for line in sorted(lines, key=lambda own: own.bottom):
        for rows in answers:
            last = rows[-1]
            between = Spot(line.page, line.left - 2 * LEAST_ROOM_MM, last.bottom + 2.2, line.right, line.bottom - 1.2)
            follows = CLEAR_MM < line.bottom - last.bottom < WIDEST_PITCH_MM and abs(line.right - last.right) < 12
            if follows and line.left < last.left + 3 and _is_clear(marks.within(between)):
                rows.append(line)
                break
        else:
            answers.append([line])
    return (Blank("", "lines", tuple(rows), multiline=len(rows) > 1) for rows in answers)
