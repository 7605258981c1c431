"""Raw ink to the level, smooth, evenly spaced path that the aligner reads."""

from dataclasses import dataclass

import numpy as np

from inkpad.errors import InkError
from inkpad.ink import geometry
from inkpad.ink.ink import Array, Ink

# Lengths are in units of twice the standard deviation of y: about an x-height.
FINE_STEP, PATH_STEP = 0.05, 0.2  # Between the points that glyphs are cut from, and those that the aligner reads.
SMOOTHING_REACH = 0.03  # Enough to hide a coarse tablet's grid, too little to close a loop.
SPARSE_STEP = 0.12  # Points further apart than this show as corners.
DELAYED_LENGTH, DELAYED_LAG = 3.2, 0.9  # A dot or bar: short, and written well behind the pen's furthest point.
BENEATH_REACH = 0.35  # How far to each side of a delayed stroke the aligner is told of it.
ROW_GAP = 1.5  # Left between rows when they are set end to end.
MOST_BRIDGE_POINTS = 4  # Pen-up points across one lift, however far it goes.
# A letter takes about 5 units and a stroke or two, and a flourish a few letters' worth. Far more is a scribble.
MOST_LENGTH_PER_LETTER, MOST_STROKES_PER_LETTER, FLOURISH_LETTERS = 16, 10, 4
_SCRIBBLE = "there is far more ink than its text needs"
POINTS_PER_FRAME = 2  # The aligner was trained on this, and on these features of each point.
FEATURES = 10 * POINTS_PER_FRAME


@dataclass(frozen=True, eq=False)
class Trace:
    """A sample as one row of evenly spaced points, y up."""

    xy: Array  # (points, 2)
    stroke: Array  # (points,)
    row: Array  # (points,) which written row the point came from
    source: Array  # (points,) nearest point of the raw ink
    delayed: Array  # (points,) true in dots and bars that were added later
    unit_mm: float
    path: Array  # (frames * POINTS_PER_FRAME, 4): x, y, pen down, a delayed stroke lies above
    path_source: Array  # nearest index into `xy` for each point of `path`


def trace_ink(ink: Ink, letters: int) -> Trace:
    """Prepare ink that is said to hold this many letters."""
    if not np.isfinite(ink.xy).all():
        raise InkError("the ink has a coordinate that is not a number")
    pressed, stroke = _pressed(ink)
    xy = (ink.xy[pressed].astype(np.float64) - ink.xy[:1]) * [1, -1]
    if not geometry.step_lengths(xy, stroke).any():
        raise InkError("the ink is a single point" if len(xy) == 1 else "the ink has no lines, only points")
    if stroke[-1] > MOST_STROKES_PER_LETTER * (letters + FLOURISH_LETTERS):
        raise InkError(_SCRIBBLE)
    row = _find_rows(xy, stroke)[stroke] if letters > 3 else np.zeros_like(stroke)
    xy, unit_mm = _unwrap(xy, stroke, row, letters)
    lengths = geometry.step_lengths(xy, stroke)
    if lengths.sum() > MOST_LENGTH_PER_LETTER * (letters + FLOURISH_LETTERS):
        raise InkError(_SCRIBBLE)
    source = np.flatnonzero((lengths > 0) | (np.diff(stroke, prepend=-1) != 0))
    xy, stroke = xy[source], stroke[source]
    for _ in range(2):
        xy = geometry.smooth(xy, stroke, SMOOTHING_REACH / 2)
    if lengths[source].mean() > SPARSE_STEP / 2:
        xy, stroke, kept = geometry.subdivide(xy, stroke)
        source = source[kept]
    xy, stroke, kept = geometry.resample(xy, stroke, FINE_STEP)
    xy, source = geometry.smooth(xy, stroke, SMOOTHING_REACH / 2).astype(np.float32), source[kept]
    delayed = _find_delayed(xy, stroke)
    return Trace(xy, stroke, row[source], pressed[source], delayed, unit_mm, *_bridged_path(xy, stroke, delayed))


def frame_features(path: Array) -> Array:
    """(frames, FEATURES) of a `Trace.path`."""
    xy = path[:, :2]
    step = np.diff(xy, axis=0, prepend=xy[:1])
    heading = step / (np.hypot(step[:, 0], step[:, 1])[:, None] + 1e-4)
    following = np.concatenate([heading[1:], heading[-1:]])
    columns = [
        np.clip(step / PATH_STEP, -4, 4) * 0.7,
        heading,
        heading[:, 0] * following[:, 1] - heading[:, 1] * following[:, 0],
        (heading * following).sum(1) - 0.7,
        np.clip(xy[:, 0] - _running_mean(xy[:, 0], 10), -3, 3) * 2,
        np.clip(xy[:, 1] - _running_mean(xy[:, 1], 80), -3, 3) * 2,
        2 - 2 * path[:, 2],
        2 * path[:, 3],
    ]
    return np.column_stack(columns).astype(np.float32).reshape(-1, FEATURES)


def _pressed(ink: Ink) -> tuple[Array, Array]:
    """The points that left ink, and their strokes. Some tablets show a pen lift only as zero pressure."""
    stroke = ink.stroke_of_point
    lifted = ink.channels.get("F", np.ones(len(stroke))) <= 0
    lifted &= np.bincount(stroke, ~lifted)[stroke] > 1
    pressed = np.flatnonzero(~lifted)
    begins = (np.diff(stroke[pressed], prepend=-1) != 0) | (np.diff(pressed, prepend=-1) != 1)
    return pressed, np.cumsum(begins) - 1


def _running_mean(values: Array, reach: int) -> Array:
    sums, index = np.concatenate([[0], np.cumsum(values, dtype=np.float64)]), np.arange(len(values))
    low, high = np.maximum(index - reach, 0), np.minimum(index + reach + 1, len(values))
    return (sums[high] - sums[low]) / (high - low)


def _find_rows(xy: Array, stroke: Array) -> Array:
    """(strokes,) row numbers. A row starts where the pen goes back to the left and carries on lower down."""
    low, high = geometry.boxes(xy, geometry.runs(stroke)[0])
    size, middle = np.percentile(high[:, 1] - low[:, 1], 70), (low[:, 1] + high[:, 1]) / 2
    rows, first = np.zeros(len(low), np.int64), 0
    for index in np.flatnonzero((low[1:, 0] < high[:-1, 0]) & (high[1:, 1] < middle[:-1])) + 1:
        # Compare with the earlier strokes straight above, so that a sloping row is still one row.
        above = first + np.argsort(np.abs(low[first:index, 0] - low[index, 0]))[:4]
        went_back = high[first:index, 0].max() - low[index, 0] > 1.5 * size
        ahead = middle[index : index + 3]
        if went_back and np.median(middle[above]) - ahead.max() > 1.1 * size:
            rows[index:] += 1
            first = int(index)
    return rows


def _unwrap(xy: Array, stroke: Array, row: Array, letters: int) -> tuple[Array, float]:
    """Rows levelled, set end to end and scaled: (xy, the millimetres in one unit)."""
    weight = geometry.step_lengths(xy, stroke)
    weight[:-1] += weight[1:]
    weight += 1e-3 * weight.mean() + 1e-12
    spans = list(zip(*geometry.runs(row), strict=True))
    for start, stop in spans:
        part, mass = xy[start:stop], weight[start:stop]
        part -= np.average(part, axis=0, weights=mass)
        if letters > 8 and np.ptp(part[:, 0]) > 4 * np.ptp(part[:, 1]):
            angle = np.arctan2((mass * part[:, 0] * part[:, 1]).sum(), (mass * part[:, 0] ** 2).sum())
            part[:] = part @ [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
    spread = np.sqrt(np.average(xy**2, axis=0, weights=weight))
    # A lone dash has no height to measure.
    unit = float(max(2 * spread[1], spread[0] / (2 * letters), 1e-9))
    xy, right = xy / unit, 0.0
    for start, stop in spans:
        xy[start:stop, 0] += right - xy[start:stop, 0].min()
        right = xy[start:stop, 0].max() + ROW_GAP
    return xy, unit


def _find_delayed(xy: Array, stroke: Array) -> Array:
    starts, stops = geometry.runs(stroke)
    right = geometry.boxes(xy, starts)[1][:, 0]
    lengths = np.add.reduceat(geometry.step_lengths(xy, stroke), starts)
    return np.repeat((lengths < DELAYED_LENGTH) & (right < np.maximum.accumulate(right) - DELAYED_LAG), stops - starts)


def _bridged_path(xy: Array, stroke: Array, delayed: Array) -> tuple[Array, Array]:
    """The strokes that were not delayed, with a few pen-up points across each lift."""
    body = np.flatnonzero(~delayed)
    points, owner, kept = geometry.resample(xy[body], stroke[body], PATH_STEP)
    jumps = np.hypot(*np.diff(points, axis=0).T)
    bridges = np.clip(np.rint(jumps / (2 * PATH_STEP)), 1, MOST_BRIDGE_POINTS) * (owner[1:] != owner[:-1])
    counts = np.append(bridges, 0).astype(np.int64) + 1
    within = geometry.positions_within(counts)
    places = np.repeat(np.arange(len(points)), counts) + within / np.repeat(counts, counts)
    path, down = geometry.points_at(points, places), within == 0
    beneath = np.zeros(len(path), bool)
    if delayed.any():
        low, high = geometry.boxes(xy[delayed], geometry.runs(stroke[delayed])[0])
        middles = np.sort(low[:, 0] + high[:, 0]) / 2
        beneath = np.searchsorted(middles, path[:, 0] - BENEATH_REACH) < np.searchsorted(
            middles, path[:, 0] + BENEATH_REACH
        )
    whole_frames = np.minimum(np.arange(len(path) + -len(path) % POINTS_PER_FRAME), len(path) - 1)
    columns = np.column_stack([path, down, beneath]).astype(np.float32)
    return columns[whole_frames], body[kept[np.rint(places).astype(np.int64)]][whole_frames]
