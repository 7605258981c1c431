"""How hard and how fast a hand moves, as a function of the path that it draws."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Array, Ink

# Lengths are in x-heights.
REACH = 0.3  # Heading and bend are judged over this much line each way.
LANDING, LIFTING = 0.35, 0.6  # How long the pen takes to settle, and to leave.
X_HEIGHT_PER_SPREAD = 2.4  # An x-height is about this many standard deviations of y within strokes.
MOST_POINTS = 20_000  # Half a page of writing; more changes the fit no further.
USUAL_POINTS = 25  # The usual weights count as much as this many points that show a trait fully.
FARTHEST = 1.5  # Logs beyond this are a tablet's glitches and pauses.

Weights = tuple[float, float, float, float, float]


@dataclass(frozen=True)
class Dynamics:
    """What each of `traits` adds to the log of pressure and of speed: rightward, downward, bend, landing, lifting."""

    pressure: Weights = (-0.05, 0.22, 0.15, -0.35, -0.95)
    speed: Weights = (0.1, 0.05, -1.2, -0.9, 0.3)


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


def fit_dynamics(inks: Iterable[Ink]) -> Dynamics:
    """From the first `MOST_POINTS` of raw ink that has `F` or `T`. Whatever it does not show stays as usual."""
    seen: dict[str, list[tuple[Array, Array]]] = {"F": [], "T": []}
    room = MOST_POINTS
    for whole in inks:
        if room <= 0:
            break
        if len(whole.xy) < 2 or seen.keys().isdisjoint(whole.channels):
            continue
        ink = whole.cut(0, min(room, len(whole.xy)))
        room -= len(ink.xy)
        stroke = ink.stroke_of_point
        middles = np.bincount(stroke, ink.xy[:, 1]) / np.bincount(stroke)
        if not (x_height := X_HEIGHT_PER_SPREAD * (ink.xy[:, 1] - middles[stroke]).std()):
            continue
        shown, along = traits(ink.xy / x_height, ink.ends)
        steps = geometry.step_lengths(ink.xy, stroke)
        for name in seen.keys() & ink.channels.keys():
            values = ink.channels[name] if name == "F" else _speeds(along, ink.channels[name], stroke)
            good = np.isfinite(values) & (values > 0) & (steps > 0)
            if good.any() and np.ptp(ink.channels[name][good]):  # A mouse presses evenly, which says nothing.
                logs = np.clip(np.log(values[good] / np.median(values[good])), -FARTHEST, FARTHEST)
                seen[name].append((shown[good] - shown[good].mean(0), logs - logs.mean()))
    return Dynamics(_weights(seen["F"], Dynamics.pressure), _weights(seen["T"], Dynamics.speed))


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
