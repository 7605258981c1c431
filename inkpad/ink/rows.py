"""Finds the rows of a page of pen strokes by where they lie, in whatever order they were written."""

from dataclasses import dataclass, replace

import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Array, Ink

# Lengths are in the heights of the strokes concerned, which are a little over an x-height.
HEIGHT_PER_SPREAD = 3.5  # A straight line's height over the standard deviation of its y.
LEAST_BODY = 0.4  # A lower stroke is a mark: a dot, a bar or an underline.
SAME_ROW = 0.85  # Furthest that a letter's middle lies from its row's.
WIDE_GAP, LIKE_SIZE = 3.5, 2.0  # Across a wider gap, a row carries on only with letters of like size.
WIDEST_GAP = 6.0  # Beyond it lies another column.
SHADING_STROKES, SHADING_STEP = 6, 0.2  # So many strokes in turn, each so near the last, are shading.
UNLIKE_SIZE = 3.3  # A stroke this many times as tall as a row's letters is a drawing.
RECENT = 5  # Strokes that say where a row has got to.
MARKS_LIE, MARK_REACH = -0.3, 2.0  # Dots and bars are mostly above the middle, and no further from there than this.
UNDERLINE, RULE = 2.2, 5.0  # A mark longer than the first is no letter's if it is low, or than the second anywhere.
LEAST_COVERED = 3  # A stroke drawn over this many earlier ones rings them, or crosses them out.
SCRIBBLE = 3.2  # Length over width. A ring has less.
WORD_GAP = 0.6
MOST_SLOPE = 0.1  # Radians. Up to this a slope is the writer's own; beyond it the page was turned.
NEXT_STROKE, LEAST_STEPS, LEAST_AGREEMENT = 4.0, 8, 0.45  # What shows the direction of the writing.


@dataclass(frozen=True, eq=False)
class _Strokes:
    """(strokes,) measures, with the writing running level."""

    left: Array
    right: Array
    y: Array
    height: Array
    length: Array

    @property
    def x(self) -> Array:
        return (self.left + self.right) / 2


class _Row:
    def __init__(self, strokes: _Strokes, bodies: list[int]) -> None:
        self.bodies = np.array(sorted(bodies, key=lambda number: strokes.left[number]))
        self.marks: list[int] = []
        self.size = float(np.median(strokes.height[self.bodies]))
        self.left, self.right = strokes.left[self.bodies].min(), strokes.right[self.bodies].max()
        y = np.pad(strokes.y[self.bodies], RECENT // 2, mode="reflect")
        self._x, self._y = np.sort(strokes.x[self.bodies]), np.convolve(y, np.full(RECENT, 1 / RECENT), "valid")

    def drop(self, strokes: _Strokes, numbers: Array) -> Array:
        """How far below this row's middle these strokes lie."""
        return (strokes.y[numbers] - np.interp(strokes.x[numbers], self._x, self._y)) / self.size

    def gap(self, left: Array, right: Array) -> Array:
        return np.maximum(np.maximum(left - self.right, self.left - right), 0) / self.size

    def could_hold(self, part: "_Row") -> bool:
        """A stray stroke may be far smaller than its row's letters, but a word may not."""
        gap = self.gap(part.left, part.right) * max(self.size / part.size, 1)
        unlike = UNLIKE_SIZE if gap < WIDE_GAP else LIKE_SIZE
        stray = len(part.bodies) <= 2 and gap < WIDE_GAP
        return bool(gap < WIDEST_GAP and part.size < unlike * self.size and (stray or self.size < unlike * part.size))


def find_rows(ink: Ink) -> list[Ink]:
    """Rows from the top down, upright, each with its words from the left and a word's strokes as they were written.

    Underlines, rings and crossed-out words are left out. A drawing comes as rows of its own, which read as nothing.
    """
    if not len(ink.ends):
        return []
    ink = _without_shading(ink)
    angle = _direction(ink)
    strokes = _measure(_turned(ink, angle))
    usual = np.median(strokes.height[strokes.height >= LEAST_BODY * np.percentile(strokes.height, 70)])
    if not usual > 0:
        return []
    flat = (strokes.right - strokes.left > UNDERLINE * usual) & (strokes.length < 1.3 * (strokes.right - strokes.left))
    is_body = (strokes.height >= LEAST_BODY * usual) & ~(flat & (strokes.height < 0.2 * strokes.length))
    rows = _merged(strokes, _sweep(strokes, np.flatnonzero(is_body)))
    rows = _merged(strokes, [row.bodies.tolist() for row in rows])  # Two parts may meet only through a third.
    _share_marks(strokes, rows, np.flatnonzero(~is_body))
    rows.sort(key=lambda row: float(np.median(strokes.y[row.bodies])))
    square = round(angle / (np.pi / 2)) * np.pi / 2
    upright = _turned(ink, square if abs(angle - square) < MOST_SLOPE else angle)
    return [upright.pick(order) for row in rows if (order := _in_order(strokes, row))]


def _without_shading(ink: Ink) -> Ink:
    """Many strokes on top of one another would pass for the page's usual letter."""
    low, high = geometry.boxes(ink.xy, np.append(0, ink.ends[:-1]))
    moved = np.maximum(np.abs(np.diff(low, axis=0)), np.abs(np.diff(high, axis=0))).max(1)
    patch = np.append(0, np.cumsum(moved > SHADING_STEP * (high - low).max(1)[1:]))
    kept = np.bincount(patch)[patch] < SHADING_STROKES
    return ink.only(kept) if kept.any() else ink


def _direction(ink: Ink) -> float:
    """The way that the pen moves on from stroke to stroke, in radians. A tablet may be held sideways."""
    low, high = geometry.boxes(ink.xy, np.append(0, ink.ends[:-1]))
    steps = np.diff(low + high, axis=0) / 2
    steps = steps[np.hypot(*steps.T) < NEXT_STROKE * np.percentile((high - low).max(1), 70)]
    across, down = steps.sum(0)
    if len(steps) < LEAST_STEPS or np.hypot(across, down) <= LEAST_AGREEMENT * np.hypot(*steps.T).sum():
        return 0.0
    return float(np.arctan2(down, across))


def _turned(ink: Ink, angle: float) -> Ink:
    cos, sin = np.round([np.cos(angle), np.sin(angle)], 12)
    return replace(ink, xy=ink.xy @ [[cos, -sin], [sin, cos]])


def _measure(ink: Ink) -> _Strokes:
    starts, stroke = np.append(0, ink.ends[:-1]), ink.stroke_of_point
    steps, y = geometry.step_lengths(ink.xy, stroke), ink.xy[:, 1]
    weight = steps + np.append(steps[1:], 0) + 1e-9
    total = np.add.reduceat(weight, starts)
    middle = np.add.reduceat(weight * y, starts) / total
    spread = np.sqrt(np.add.reduceat(weight * (y - middle[stroke]) ** 2, starts) / total)
    low, high = geometry.boxes(ink.xy, starts)
    height = np.minimum(HEIGHT_PER_SPREAD * spread, high[:, 1] - low[:, 1])
    return _Strokes(low[:, 0], high[:, 0], middle, height, np.add.reduceat(steps, starts))


def _sweep(strokes: _Strokes, bodies: Array) -> list[list[int]]:
    """From the left, each stroke carries on the row that has got nearest to it, or begins one."""
    rows: list[list[int]] = []
    reached = np.zeros((3, len(bodies)))
    for number in bodies[np.argsort(strokes.left[bodies], kind="stable")].tolist():
        (right, y, size), height = reached[:, : len(rows)], strokes.height[number]
        scale = np.minimum((size + height) / 2, 1.5 * np.minimum(size, height))
        off, gap = np.abs(strokes.y[number] - y) / scale, np.maximum(strokes.left[number] - right, 0) / scale
        unlike = np.where(gap < WIDE_GAP, UNLIKE_SIZE, LIKE_SIZE)
        alike = (height < unlike * size) & (size < unlike * height)
        fitting = np.flatnonzero((off < SAME_ROW) & (gap < WIDEST_GAP) & alike)
        row = int(fitting[(off + gap / (2 * WIDEST_GAP))[fitting].argmin()]) if len(fitting) else len(rows)
        if row == len(rows):
            rows.append([])
        rows[row].append(number)
        recent = rows[row][-RECENT:]
        reached[:, row] = strokes.right[recent].max(), strokes.y[recent].mean(), strokes.height[recent].mean()
    return rows


def _merged(strokes: _Strokes, parts: list[list[int]]) -> list[_Row]:
    """The arm of a k, or a tall capital, may have begun a row of its own."""
    rows: list[_Row] = []
    bands = np.zeros((2, len(parts)))
    for part in sorted((_Row(strokes, own) for own in parts), key=lambda row: (row.left - row.right) / row.size):
        y = np.median(strokes.y[part.bodies])
        fits = [
            (abs(float(np.median(row.drop(strokes, part.bodies)))), number)
            for number in np.flatnonzero((bands[0, : len(rows)] < y) & (y < bands[1, : len(rows)])).tolist()
            if (row := rows[number]).could_hold(part)
        ]
        off, number = min(fits, default=(np.inf, 0))
        if off < (SAME_ROW if len(part.bodies) > 2 else MARK_REACH * 0.7):
            rows[number] = part = _Row(strokes, [*rows[number].bodies, *part.bodies])
        else:
            number = len(rows)
            rows.append(part)
        middles = strokes.y[part.bodies]
        bands[:, number] = middles.min() - MARK_REACH * part.size, middles.max() + MARK_REACH * part.size
    return rows


def _share_marks(strokes: _Strokes, rows: list[_Row], marks: Array) -> None:
    nearest, owner = np.full(len(marks), np.inf), np.full(len(marks), -1)
    left, right = strokes.left[marks], strokes.right[marks]
    for number, row in enumerate(rows):
        off = np.abs(row.drop(strokes, marks) - MARKS_LIE) + np.maximum(row.gap(left, right) - 1, 0)
        distance = np.where(off < MARK_REACH, off * row.size, np.inf)  # Not in heights, or a tall drawing takes all.
        owner[distance < nearest] = number
        nearest = np.minimum(nearest, distance)
    for mark, number in zip(marks[owner >= 0].tolist(), owner[owner >= 0].tolist(), strict=True):
        rows[number].marks.append(mark)


def _in_order(strokes: _Strokes, row: _Row) -> list[int]:
    unwanted = _unwanted(strokes, row)
    if not len(bodies := row.bodies[~np.isin(row.bodies, unwanted)]):
        return []
    reached = np.maximum.accumulate(strokes.right[bodies])
    gaps = np.flatnonzero(strokes.left[bodies[1:]] - reached[:-1] > WORD_GAP * row.size)
    kept = np.setdiff1d([*bodies, *row.marks], unwanted)
    word = np.searchsorted((reached[gaps] + 3 * strokes.left[bodies[gaps + 1]]) / 4, strokes.x[kept])
    return kept[np.argsort(word, kind="stable")].tolist()


def _unwanted(strokes: _Strokes, row: _Row) -> list[int]:
    """Underlines, rings and crossings-out, and the strokes that were crossed out."""
    every = np.array([*row.bodies, *row.marks])
    widths, drops, unwanted = (strokes.right - strokes.left)[every], row.drop(strokes, every), []
    for place in np.flatnonzero(widths > np.where(drops > SAME_ROW, 1, UNDERLINE) * row.size).tolist():
        number, x = every[place], strokes.x[every]
        covered = (every < number) & (strokes.left[number] < x) & (x < strokes.right[number])
        covers = covered[: len(row.bodies)].sum() >= LEAST_COVERED
        if place < len(row.bodies):
            drawn, crosses = covers, covers and strokes.length[number] > SCRIBBLE * widths[place]
        else:
            long = widths[place] > RULE * row.size
            drawn = long or drops[place] > 0.4
            crosses = (long or covers) and abs(drops[place]) < 0.3
        unwanted += [number] * bool(drawn or crosses) + (every[covered].tolist() if crosses else [])
    return unwanted
