"""A pen's track as filled outlines, for vector formats."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.render.overlaps import with_overlaps
from inkpad.render.tracks import Track

TONES = 34  # Steps from bare paper to full ink.
COARSENESS = 3  # Small writing changes tone in steps of this many, which halves the file.
SAME_TONE = 1.2  # Steps by which the tone may change over two segments that become one.
WHITE = (255, 255, 255)
ARC_STEP = 0.62  # Radians between the points of a round tip or corner.
MOST_THRIFT = 5
STRAY_MM = 0.013  # How far an edge may move to save a point: a third of a dot at 600 dpi.
STEPS_PER_PEN = 32  # Coordinates are whole numbers of this part of the pen's width, which keeps files small.


def outlines(
    track: Track, crowding: float = 1, paper: Sequence[float] = WHITE
) -> Iterator[tuple[list[int], Array, Array]]:
    """Palest first, for each tone: its colour, and the points and ends of polygons to fill by the non-zero rule.

    `crowding` above 1 spends fewer points, for a page that holds that many times the usual amount of ink.
    Tones are mixed with the colour of the `paper`, since printers are unsure of transparency.
    """
    thrift = min(max(crowding, 1) ** 2, MOST_THRIFT)
    track, step = with_overlaps(track), 1 if track.large else round(COARSENESS * thrift**0.75)
    for _ in range(1 if track.large else round(thrift**0.5 + 1.2)):
        track = _thinned(track, STRAY_MM * thrift**0.5 / (1 + track.large), step)
    point, ends, tones, cut = _runs_of_one_tone(track, step)
    xy, ends = _walk_round(track.xy[point], track.radius[point], ends, cut)
    counts = np.diff(ends, prepend=0)
    for tone in np.unique(tones).tolist():
        colour = [round(under + (ink - under) * tone / TONES) for ink, under in zip(track.rgb, paper, strict=True)]
        yield colour, xy[np.repeat(tones == tone, counts)], np.cumsum(counts[tones == tone])


def silhouette(track: Track) -> list[Array]:
    """A polygon for each stroke, where there is only one tone."""
    xy, ends = _walk_round(track.xy, track.radius, track.ends, np.zeros(len(track.xy), bool))
    return np.split(xy, ends[:-1])


def _thinned(track: Track, stray_mm: float, step: int) -> Track:
    """Less those of every other point that the line through their neighbours all but passes through, in their tone."""
    (x, y), radius, density = track.xy.T, track.radius, track.density
    dx, dy, ahead_x, ahead_y = x[2:] - x[:-2], y[2:] - y[:-2], x[1:-1] - x[:-2], y[1:-1] - y[:-2]
    length = np.hypot(dx, dy) + 1e-9
    share = (ahead_x * dx + ahead_y * dy) / length**2
    swell = radius[1:-1] - radius[:-2] - share * (radius[2:] - radius[:-2])
    spare = np.zeros(len(x), bool)
    spare[1:-1] = (np.abs(ahead_x * dy - ahead_y * dx) / length + np.abs(swell) < stray_mm) & (abs(share - 0.5) < 0.5)
    spare[1:-1] &= np.abs(np.diff(density[:-1])) + np.abs(np.diff(density[1:])) < SAME_TONE * step / TONES
    spare[track.ends - 1] = False
    kept = ~spare | (geometry.positions_within(np.diff(track.ends, prepend=0)) % 2 == 0)
    ends = np.cumsum(kept)[track.ends - 1]
    return replace(track, xy=track.xy[kept], ends=ends, radius=radius[kept], density=density[kept])


def _runs_of_one_tone(track: Track, step: int) -> tuple[Array, Array, Array, Array]:
    """Points of the runs, their ends, each run's tone, and whether each point is where a stroke was cut."""
    counts = np.diff(track.ends, prepend=0)
    stroke, place = np.repeat(np.arange(len(counts)), counts), geometry.positions_within(counts)
    density = (track.density + track.density[np.minimum(np.arange(len(place)) + 1, track.ends[stroke] - 1)]) / 2
    density[track.ends - 1] = density[track.ends - 1 - (counts > 1)]
    level = np.rint(density * TONES / step).astype(np.int64)
    # A tone that lasts one segment, and is all but the one before, is not worth a polygon.
    changes = np.diff(level, prepend=level[0])
    slight = (np.abs(np.diff(density, prepend=0)) < step / TONES) & (np.roll(changes, -1) != 0) & (place > 0)
    level -= changes * slight
    level[track.ends - 1] = level[track.ends - 1 - (counts > 1)]
    starts, stops = geometry.runs(stroke * (TONES + 1) + level)
    goes_on = stops < track.ends[stroke[starts]]
    lengths = stops - starts + goes_on
    ends, cut = np.cumsum(lengths), np.zeros(lengths.sum(), bool)
    cut[ends - 1], cut[ends - lengths] = goes_on, place[starts] > 0
    finest = min(step, 2)
    tones = finest * np.rint(np.add.reduceat(density, starts) / (stops - starts) * TONES / finest).astype(np.int64)
    return np.repeat(starts, lengths) + geometry.positions_within(lengths), ends, tones, cut


def _walk_round(xy: Array, radius: Array, ends: Array, cut: Array) -> tuple[Array, Array]:
    """Go up each run and back, keeping to one side. A tip is just a half turn."""
    counts = np.diff(ends, prepend=0)
    laps = np.maximum(2 * counts - 2, 1)
    step, far = geometry.positions_within(laps), np.repeat(counts - 1, laps)
    point = np.repeat(ends - counts, laps) + far - np.abs(far - step)
    here, lap = np.arange(len(step)), np.repeat(laps, laps)
    path, radius = xy[point, 0] + 1j * xy[point, 1], radius[point]
    leaving = path[here - step + (step + 1) % lap] - path
    arriving = leaving[here - step + (step - 1) % lap]
    turn = np.where(step % np.maximum(far, 1), np.angle(leaving * arriving.conj()), np.pi * (1 + (far == 0)))

    # The inside of a tight corner goes by way of the centre: a mitre there would leave a hole in the fill.
    room = np.minimum(np.abs(leaving), np.abs(arriving))
    tight = (turn < 0) & ((radius * np.tan(-turn / 2) > room) | (turn < -2 * ARC_STEP))
    points = np.where(tight | cut[point], 3, np.where(turn > ARC_STEP, np.ceil(turn / ARC_STEP - 1e-6) + 1, 1))
    points = points.astype(np.int64)
    vertex, place = np.repeat(here, points), geometry.positions_within(points)
    share = np.where(points[vertex] > 1, place / np.maximum(points - 1, 1)[vertex], 0.5)
    reach = (radius / np.cos(np.where(points == 1, turn / 2, 0)))[vertex] * ~(tight[vertex] & (place == 1))
    edge = path[vertex] + reach * np.exp(1j * (np.angle(arriving)[vertex] - np.pi / 2 + share * turn[vertex]))
    return np.column_stack([edge.real, edge.imag]), np.cumsum(points)[np.cumsum(laps) - 1]
