"""Puts a page's lines in reading order: down each column, then across. Lengths are in x-heights."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.scan.lines.tracks import Track

LEAST_SPACE = 1.0  # A shorter blank is within a word.
LEAST_ROWS, LEAST_WIDTH = 3, 9.0  # Of a column. A narrower one holds amounts or numbers, and is read across.
LEAST_GUTTER, GUTTER_SPACES = 3.0, 1.6  # The usual blank between columns: outright, and in the page's wider spaces.
WIDER_SPACES = 85  # Their percentile.
MOST_RAGGED = 1.5  # How far from each other the lines of a column usually start.
MARGIN = 1.0  # Left on a line's end where it is cut.


@dataclass(frozen=True, eq=False)
class _Row:
    track: Track
    words: Array  # (runs, 2) where each run of ink starts and stops

    def side(self, x: float, right: bool) -> "_Row | None":
        if not len(words := self.words[(self.words[:, 0] > x) == right]):
            return None
        margin = MARGIN * self.track.x_height
        track = self.track.between(*((words[0, 0] - margin, np.inf) if right else (-np.inf, words[-1, 1] + margin)))
        return _Row(track, words) if len(track.x) > 1 else None

    def height_at(self, x: float) -> float:
        return float(np.interp(x, self.track.x, self.track.y))


def in_reading_order(tracks: Sequence[Track], mask: Array) -> list[Track]:
    """A track that runs through two columns is cut in two."""
    rows = [_Row(track, words) for track in tracks if len(words := _words(track, mask))]
    return [row.track for row in _ordered(rows)]


def _words(track: Track, mask: Array) -> Array:
    x = np.arange(max(int(track.x[0] - MARGIN * track.x_height), 0), min(track.x[-1] + track.x_height, mask.shape[1]))
    y = np.interp(x, track.x, track.y) + np.linspace(-0.5, 0.5, 7)[:, None] * track.x_height
    inked = x[mask[np.clip(y, 0, len(mask) - 1).astype(int), x.astype(int)].any(0)]
    spaces = np.diff(inked, prepend=-np.inf, append=np.inf) > LEAST_SPACE * track.x_height
    return np.column_stack([inked[spaces[:-1]], inked[spaces[1:]]])


def _ordered(rows: list[_Row]) -> list[_Row]:
    if not rows:
        return []
    middle = float(np.median(np.concatenate([row.words for row in rows])))
    rows = sorted(rows, key=lambda row: row.height_at(middle))
    if not (gutter := max(_gutters(rows), key=lambda own: own[2] - own[1], default=None)):
        return rows
    x, start, stop = gutter
    left, right = ([own for row in rows[start:stop] if (own := row.side(x, side))] for side in (False, True))
    return [row for part in (rows[:start], left, right, rows[stop:]) for row in _ordered(part)]


def _gutters(rows: Sequence[_Row]) -> Iterator[tuple[float, int, int]]:
    """Each place that a run of rows leaves blank, with a column on both sides; and the start and stop of that run."""
    x_height = float(np.median([row.track.x_height for row in rows]))
    spaces = np.concatenate([np.column_stack([row.words[:-1, 1], row.words[1:, 0]]) for row in rows])
    # A gutter ends just before some line of the column on its right begins.
    starts = [row.words[np.r_[True, row.words[1:, 0] - row.words[:-1, 1] > LEAST_GUTTER * x_height], 0] for row in rows]
    for x in np.unique(np.concatenate(starts) // (x_height / 2)) * x_height / 2 - x_height / 2:
        blank = np.array([not ((row.words[:, 0] <= x) & (row.words[:, 1] >= x)).any() for row in rows])
        others = np.append(np.diff(spaces[(spaces[:, 0] > x) | (spaces[:, 1] < x)]), 0)
        least = max(LEAST_GUTTER * x_height, GUTTER_SPACES * float(np.percentile(others, WIDER_SPACES)))
        for start, stop in zip(*geometry.runs(blank), strict=True):
            if blank[start] and _two_columns(rows[start:stop], x, least, x_height):
                yield x, int(start), int(stop)


def _two_columns(rows: Sequence[_Row], x: float, least_gutter: float, x_height: float) -> bool:
    sides = []
    for right in (False, True):
        parts = (row.words[(row.words[:, 0] > x) == right] for row in rows)
        sides.append(
            np.array([(w[0, 0], w[-1, 1], row.height_at(x)) for w, row in zip(parts, rows, strict=True) if len(w)])
        )
    if any(len(side) < LEAST_ROWS or np.median(side[:, 1] - side[:, 0]) < LEAST_WIDTH * x_height for side in sides):
        return False
    side_by_side = max(side[:, 2].min() for side in sides) < min(side[:, 2].max() for side in sides)
    begins, ends = sides[1][:, 0], sides[0][:, 1]
    wide = np.median(begins) - np.median(ends) > least_gutter
    tidy = np.median(np.abs(begins - np.median(begins))) < MOST_RAGGED * x_height
    return bool(side_by_side and wide and (tidy or begins.min() - ends.max() > least_gutter))
