"""Turns the paths of a drawing format into strokes."""

from collections.abc import Iterable, Iterator

import numpy as np

from inkpad.ink.ink import Array

CURVE_POINTS = 6  # For each Bézier piece. Apps fit several pieces to a letter.
JOINED_MM = 0.002  # A path that starts this near to the last one's end carries it on.
BROADEST_MM, FAINTEST = 2.0, 0.7  # A line that is broader, and also less opaque, is a highlighter's.
PALEST = 235  # Of 255. Apps erase by drawing in white.

_T = np.linspace(0, 1, CURVE_POINTS + 1)[1:, None]
_WEIGHTS = np.hstack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3])


def cubic(controls: Array) -> Array:
    """Points on the curve of (4, 2) control points, without its first."""
    return _WEIGHTS @ controls


def is_pen(width_mm: float, rgba: Iterable[int]) -> bool:
    *rgb, alpha = rgba
    return min(rgb) < PALEST and (width_mm < BROADEST_MM or alpha > 255 * FAINTEST)


def chained(paths: Iterable[Array]) -> Iterator[Array]:
    """A path has one width, so apps draw a stroke that varies with pressure as many short ones."""
    parts: list[Array] = []
    for path in paths:
        if parts and np.abs(path[0] - parts[-1][-1]).max() < JOINED_MM:
            parts += [path[1:]] if len(path) > 1 else []
            continue
        if parts:
            yield np.concatenate(parts)
        parts = [path]
    if parts:
        yield np.concatenate(parts)
