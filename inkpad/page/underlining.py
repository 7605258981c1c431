"""Underlines and crossings-out, drawn as the writer would: in one quick stroke that strays as their baselines do."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from random import Random

import numpy as np

from inkpad.ink.ink import Array, Ink
from inkpad.page.frame import Frame
from inkpad.page.poses import Pose, coloured
from inkpad.page.rows import Row
from inkpad.page.sway import Sway

# Lengths are in x-heights, with y down.
UNDER, THROUGH = 0.5, -0.5  # From the baseline.
STEP = 0.25  # Between points.
OVERSHOOT = (-0.1, 0.6)  # Past each end of the words.
STEADIEST, MOST_STRAY = 0.07, 0.2  # How far a stroke leaves the straight: for any hand, and for the loosest.
SWING = 26.0  # The wavelength of that: the swing of a wrist.
FLICK, FLICK_LENGTH = 0.16, 0.9  # The pen comes down from above, and leaves upwards.


def emphasis_strokes(row: Row, poses: Sequence[Pose], sway: Sway, frame: Frame) -> list[Ink]:
    """In mm, placed as the poses are."""
    strokes, (_, right, _, left), paper = [], frame.page.margins_mm, frame.page.paper_mm
    pen = frame.page.pen_width_mm / 2
    for height, colour, span in _spans(row):
        words = [(row.words[index][1], poses[index]) for index in span]
        x = np.array([[pose.x_mm, pose.x_mm + max(word.width, STEP) * pose.wide_mm] for word, pose in words])
        y = np.array([pose.y_mm + pose.slope * (own - pose.x_mm) for own, (_, pose) in zip(x, words, strict=True)])
        # The stroke cannot leave the margins, unless its words have.
        edges = left + pen, max(paper[0] - right - pen, x.max()) if paper else np.inf
        random = Random(f"{sway.first_phase} {span[0]} {height}")
        stroke = _stroke(x.ravel(), y.ravel() + height * frame.page.size_mm, edges, frame, random)
        strokes.append(coloured(Ink.from_strokes([stroke]), colour))
    return strokes


def _spans(row: Row) -> Iterator[tuple[float, str, list[int]]]:
    """The height, colour and words of each stroke."""
    asked = [token.emphasis for token, _ in row.words]
    for height, kind in ((UNDER, "underlined"), (THROUGH, "crossed_out")):
        wanted = [(getattr(emphasis, kind), emphasis.colour) for emphasis in asked]
        for (drawn, colour), span in groupby(range(len(asked)), key=wanted.__getitem__):
            if drawn:
                yield height, colour, list(span)


def _stroke(x: Array, y: Array, edges: tuple[float, float], frame: Frame, random: Random) -> Array:
    """(points, 2) along the ends of some words. It takes their general run, and not each word's own step."""
    size, ruling = frame.page.size_mm, frame.ruling
    start, stop = np.clip([x[0] - size * random.uniform(*OVERSHOOT), x[-1] + size * random.uniform(*OVERSHOOT)], *edges)
    across = np.linspace(start, stop, max(3, int((stop - start) / size / STEP)))
    run = np.polynomial.Polynomial.fit(x, y, 1 + (len(x) > 6))(across)
    along, left = (across - start) / size, (stop - across) / size
    stray = min(STEADIEST + ruling.drift, MOST_STRAY) * np.sin(2 * np.pi * (along / SWING + random.random()))
    flicks = random.uniform(0, 0.6) * np.exp(-3 * along / FLICK_LENGTH) + random.random() * np.exp(-left / FLICK_LENGTH)
    return np.column_stack([across, run + size * (stray - FLICK * flicks)])
