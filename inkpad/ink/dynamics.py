"""How hard and how fast a hand moves, as a function of the path that it draws."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Array, Ink

# Lengths are in x-heights.
REACH = 0.3  # Heading and bend are judged over this much line each way.
LANDING, LIFTING = 0.35, 0.6  # How long the pen takes to settle, and to leave.
TOUCHING, TRAILING, DOT = 0.1, 0.2, 0.3  # The very start and end of a stroke, and a stroke that is only a dot.
X_HEIGHT_PER_SPREAD = 2.4  # An x-height is about this many standard deviations of y within strokes.
MOST_POINTS = 20_000  # Half a page of writing; more changes the fit no further.
USUAL_POINTS = 25  # The usual weights count as much as this many points that show a trait fully.
FARTHEST = 1.5  # Logs beyond this are a tablet's glitches and pauses.

LINE_TRAITS = 10

Weights = tuple[float, float, float, float, float]


@dataclass(frozen=True)
class OwnPen:
    """The pen that a person's pictures show."""

    colour: str  # #rrggbb, where the ink lies deepest.
    width_mm: float  # Of an ordinary stroke.
    density: float  # These three are as for `Pen`.
    grain: float
    softness: float
    widening: tuple[float, ...]  # What each of `line_traits` adds to the log of the width, and then a constant.
    darkening: tuple[float, ...]

    def __post_init__(self) -> None:
        figures = np.array([self.width_mm, self.density, self.grain, self.softness])
        weights = np.array([self.widening, self.darkening])
        if weights.shape != (2, LINE_TRAITS + 1) or not (figures.min() >= 0 and np.abs(weights).max() < 100):
            raise ValueError("not a pen")


@dataclass(frozen=True)
class Dynamics:
    """What each of `traits` adds to the log of pressure and of speed: rightward, downward, bend, landing, lifting."""

    pressure: Weights = (-0.05, 0.22, 0.15, -0.35, -0.95)
    speed: Weights = (0.1, 0.05, -1.2, -0.9, 0.3)
    pen: OwnPen | None = None


def traits(xy: Array, ends: Array) -> tuple[Array, Array]:
    """(points, 5) traits that `Dynamics` weighs, and (points,) distance along the stroke. `xy` is in x-heights."""
    counts = np.diff(ends, prepend=0)
    steps = np.zeros(len(xy))
    steps[1:] = np.hypot(*(xy[1:] - xy[:-1]).T)
    steps[ends - counts] = 1  # Keeps strokes apart when looking along them.
    along = np.cumsum(steps)
    first, last = np.repeat(along[ends - counts], counts), np.repeat(along[ends - 1], counts)
    behind, ahead = np.maximum(along - REACH, first), np.minimum(along + REACH, last)
    path, span = xy[:, 0] + 1j * xy[:, 1], ahead - behind + 1e-4
    chord = (np.interp(ahead, along, path) - np.interp(behind, along, path) + 1e-4) / span
    bend = np.sqrt(np.maximum(1.01 - np.abs(chord), 0)) - 0.1
    # A dot has no room to land or lift.
    flick = np.minimum((last - first) / (2 * LIFTING), 1)
    landing, lifting = np.exp((first - along) / LANDING), np.exp((along - last) / LIFTING)
    return np.column_stack([chord.real, chord.imag, bend, flick * landing, flick * lifting**2]), along - first


def line_traits(xy: Array, ends: Array) -> Array:
    """(points, LINE_TRAITS): `traits`, two for the angle of a nib, the two tips, and being a dot."""
    shown, along = traits(xy, ends)
    length, (x, y) = np.repeat(along[ends - 1], np.diff(ends, prepend=0)), shown[:, :2].T
    tips = np.exp(-np.column_stack([along / TOUCHING, (length - along) / TRAILING, length / DOT]))
    return np.column_stack([shown, x * x - y * y, 2 * x * y, tips])


def x_height_of(ink: Ink) -> float:
    """A guess from the strokes alone, in their units."""
    stroke = ink.stroke_of_point
    middles = np.bincount(stroke, ink.xy[:, 1]) / np.bincount(stroke)
    return float(X_HEIGHT_PER_SPREAD * (ink.xy[:, 1] - middles[stroke]).std())


def fit_dynamics(inks: Iterable[Ink]) -> Dynamics:
    """From the first `MOST_POINTS` of raw ink that has `F` or `T`. Whatever it does not show stays as usual."""
    seen: dict[str, list[tuple[Array, Array]]] = {"F": [], "T": []}
    room = MOST_POINTS
    for whole in inks:
        if room <= 0:
            break
        if not seen.keys().isdisjoint(whole.channels):
            ink = whole.cut(0, min(room, len(whole.xy)))
            room -= len(ink.xy)
            for name, _, shown, logs in _sensed(ink):
                seen[name].append((shown, logs))
    return Dynamics(_weights(seen["F"], Dynamics.pressure), _weights(seen["T"], Dynamics.speed))


def unexplained(ink: Ink, dynamics: Dynamics) -> Array:
    """(points, 2) how far the logs of pressure and of speed stray from what `dynamics` expects; 0 if not known."""
    strays = np.zeros((len(ink.xy), 2))
    for name, known, shown, logs in _sensed(ink):
        own = logs - shown @ (dynamics.pressure if name == "F" else dynamics.speed)
        strays[:, "FT".index(name)] = np.interp(np.arange(len(strays)), known, own)
    for _ in range(2):  # A tablet's clock jitters.
        strays = geometry.smooth(strays, ink.stroke_of_point, np.inf)
    return strays


def _sensed(ink: Ink) -> Iterator[tuple[str, Array, Array, Array]]:
    """For each of `F` and `T` that says anything: the points where it does, and their traits and logs about 0."""
    names = [name for name in "FT" if name in ink.channels]
    if len(ink.xy) < 2 or not names or not (x_height := x_height_of(ink)) > 0:
        return
    (shown, along), stroke = traits(ink.xy / x_height, ink.ends), ink.stroke_of_point
    for name in names:
        values = ink.channels[name] if name == "F" else _speeds(along, ink.channels[name], stroke)
        good = np.isfinite(values) & (values > 0) & (geometry.step_lengths(ink.xy, stroke) > 0)
        if good.any() and np.ptp(ink.channels[name][good]):  # A mouse presses evenly, which says nothing.
            logs = np.clip(np.log(values[good] / np.median(values[good])), -FARTHEST, FARTHEST)
            yield name, np.flatnonzero(good), shown[good] - shown[good].mean(0), logs - logs.mean()


def _speeds(along: Array, times: Array, stroke: Array) -> Array:
    speeds = np.full(len(along), np.nan)
    taken = times[2:] - times[:-2]
    np.divide(along[2:] - along[:-2], taken, out=speeds[1:-1], where=(stroke[2:] == stroke[:-2]) & (taken > 0))
    return speeds


def _weights(seen: list[tuple[Array, Array]], usual: Weights) -> Weights:
    """Least squares, drawn towards the usual weights."""
    if not seen:
        return usual
    shown, logs = (np.concatenate(part) for part in zip(*seen, strict=True))
    pull = USUAL_POINTS * np.eye(len(usual))
    weights = np.linalg.solve(shown.T @ shown + pull, shown.T @ logs + pull @ usual)
    return tuple(np.clip(weights, -FARTHEST, FARTHEST).round(3).tolist())
