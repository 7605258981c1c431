"""Finds tremor in timed ink, and takes it out.

Writing has a rhythm of its own at 3 to 7 Hz, so a filter that stops the tremor's band flattens the letters too.
A small network that knows how letters move separates the two. It reads ink at a fixed number of frames a cycle.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Array, Ink
from inkpad.runtime.models import Models

FRAMES_PER_CYCLE, FEATURES = 8, 9  # As the network was trained.
FIRST_GUESS_HZ, HERTZ_RANGE, REFINEMENTS = 6.3, (3.5, 12.0), 2  # The search for the frequency starts mid-band.
LEAST_RATE_HZ = 25  # Points further apart in time cannot show a tremor.
LEAST_SECONDS, LISTENING_SECONDS = 1.0, 40.0  # Of pen-down time.
# In mean steps of the pen. Rhythmic cursive scores up to the first, and a single second of any ink the second more.
LEAST_STRENGTH, CHANCE_STRENGTH = 0.13, 0.2


@dataclass(frozen=True)
class Tremor:
    hertz: float
    amplitude_mm: float


@dataclass(frozen=True, eq=False)
class Frames:
    """Ink at even steps of time."""

    xy: Array
    stroke: Array
    places: Array  # (raw points,) where each lies among the frames

    @property
    def unit(self) -> float:
        """The mean step, which is the network's unit of length."""
        return float(geometry.step_lengths(self.xy, self.stroke).mean()) + 1e-9

    def features(self) -> Array:
        """(frames, FEATURES)"""
        first = np.diff(self.stroke, prepend=-1) != 0
        last = np.roll(first, -1)
        step = np.diff(self.xy, axis=0, prepend=self.xy[:1]) * ~first[:, None] / self.unit
        change = (np.roll(step, -1, axis=0) - step) * ~(first | last)[:, None]
        speed = np.hypot(step[:, 0], step[:, 1])[:, None]
        columns = [step, 1.5 * change, step / (speed + 0.1), speed - 1, 2 * first, 2 * last]
        return np.column_stack(columns).clip(-6, 6).astype(np.float32)


def frame_ink(ink: Ink, hertz: float) -> Frames:
    stroke, seconds = ink.stroke_of_point, _pen_down_steps(ink)
    starts, _ = geometry.runs(stroke)
    counts = np.rint(np.add.reduceat(seconds, starts) * hertz * FRAMES_PER_CYCLE).astype(np.int64) + 1
    at = geometry.spread_evenly(seconds, stroke, counts)
    ends = np.cumsum(counts)
    places = np.clip(
        np.interp(np.arange(len(stroke)), at, np.arange(len(at))), (ends - counts)[stroke], ends[stroke] - 1
    )
    return Frames(geometry.points_at(ink.xy, at), np.repeat(np.arange(len(counts)), counts), places)


def _pen_down_steps(ink: Ink) -> Array:
    """(points,) seconds since the point before; 0 at a stroke's start."""
    return np.diff(ink.channels["T"], prepend=0) * (np.diff(ink.stroke_of_point, prepend=-1) == 0) / 1000


def _timed_seconds(ink: Ink) -> float:
    """How long the pen was down; 0 for ink without usable times."""
    if "T" not in ink.channels or not len(ink.xy) or not np.isfinite(ink.channels["T"] + ink.xy.sum(1)).all():
        return 0.0
    steps = _pen_down_steps(ink)
    usable = steps.min() >= 0 and steps.sum() * LEAST_RATE_HZ <= len(steps)
    return float(steps.sum()) if usable else 0.0


def find_tremor(inks: Sequence[Ink], models: Models) -> Tremor | None:
    """The tremor in ink from one sitting, if there is one."""
    seconds = np.array([_timed_seconds(ink) for ink in inks])
    heard = (seconds > 0) & (np.cumsum(seconds) - seconds < LISTENING_SECONDS)
    if seconds.sum() < LEAST_SECONDS:
        return None
    hertz, least = FIRST_GUESS_HZ, LEAST_STRENGTH + CHANCE_STRENGTH / np.sqrt(seconds[heard].sum())
    for _ in range(1 + REFINEMENTS):
        framed = [frame_ink(inks[index], hertz) for index in np.flatnonzero(heard).tolist()]
        shakes = _shakes(framed, models)
        shake, within = np.concatenate(shakes), np.concatenate([np.diff(f.stroke, append=-1) == 0 for f in framed])
        before, after = shake[within], shake[1:][within[:-1]]
        # A sine that advances by an angle a each frame has a correlation of cos(a) with its next frame.
        angle = np.arccos(2 * (before * after).sum() / ((before**2).sum() + (after**2).sum() + 1e-9))
        hertz = float(np.clip(hertz * FRAMES_PER_CYCLE * angle / (2 * np.pi), *HERTZ_RANGE))
        strength = np.sqrt((shake**2).sum(1).mean())
        if strength < least / 4:
            break
    if strength < least:
        return None
    millimetres = np.concatenate([shake * frames.unit for shake, frames in zip(shakes, framed, strict=True)])
    return Tremor(hertz, float(np.sqrt(2 * (millimetres**2).sum(1).mean())))


def steady(inks: Sequence[Ink], tremor: Tremor, models: Models) -> list[Ink]:
    """The same points, each moved back by the tremor. Ink with no times is left as it is."""
    seconds, steadied = np.array([_timed_seconds(ink) for ink in inks]), list(inks)
    timed = np.flatnonzero(seconds)
    for group in np.array_split(timed, np.clip(seconds.sum() // LISTENING_SECONDS, 1, len(timed))):
        framed = [frame_ink(inks[index], tremor.hertz) for index in group]
        for index, frames, shake in zip(group, framed, _shakes(framed, models), strict=True):
            xy = inks[index].xy - geometry.points_at(shake * frames.unit, frames.places)
            steadied[index] = replace(inks[index], xy=xy)
    return steadied


def _shakes(framed: Sequence[Frames], models: Models) -> list[Array]:
    """(frames, 2) of each, in its own unit. They go in together, since the network pools what they have in common."""
    [shake] = models.run("steadier", features=np.concatenate([frames.features() for frames in framed]))
    return np.split(shake, np.cumsum([len(frames.xy) for frames in framed])[:-1])
