"""Writes "tt" as people do: two stems side by side, and then one bar through both. Lengths are in x-heights."""

import numpy as np

from inkpad.glyphs.codec import POINTS, Shapes, sample_pieces
from inkpad.ink.ink import Array
from inkpad.text.alphabet import BARRED

HALF = POINTS // 2
LOWEST_BAR, SHORTEST_BAR, STEEPEST_BAR = 0.5, 0.3, 0.7
SHORTEST_STEM, BROADEST_STEM = 1.15, 0.45  # The second is of its part above the small letters.
STEM_GAP, LEAD_GAP = 0.4, 0.15  # Between the stems; and added before the first, where its bar would have been.
CLEAR_HEIGHT = 1.0  # A lower bar would strike through the letter before.
OVERHANG = (0.2, 0.4)  # Of the bar, beyond the stems.
HEADROOM, MOST_SLOPE = 0.35, 0.2  # Of both stems above the bar; and the bar's rise over its run.
ALIKE = 0.7  # How far the first stem's height moves towards the second's.


def doubled(tokens: Array) -> tuple[Array, Array]:
    """(letters,) twice, from (letters, 3) tokens: whether each is the first t of two, and the second."""
    before, own, after = BARRED[tokens.T]
    first = own & after & ~before
    return first, np.roll(first, 1)


def separable(shapes: Shapes) -> tuple[Array, Array]:
    """(glyphs,) twice: whether each is a stem that can do without its bar, and one whose bar can reach back."""
    stem, bar, bar_first = _parts(shapes)
    (width, height), high = np.ptp(bar, axis=1).T, stem[..., 1] > 1
    breadth = np.max(stem[..., 0], 1, where=high, initial=-9) - np.min(stem[..., 0], 1, where=high, initial=9)
    plain = BARRED[shapes.token] & (shapes.pieces == 2) & (bar[..., 1].mean(1) > LOWEST_BAR)
    plain &= (width > SHORTEST_BAR) & (height < STEEPEST_BAR * width) & ~(bar_first & shapes.joined_in)
    plain &= (stem[..., 1].max(1) > SHORTEST_STEM) & (breadth < BROADEST_STEM)
    runs_on, top = shapes.exit_piece == ~bar_first, stem[np.arange(len(stem)), stem[..., 1].argmax(1), 0]
    return plain & ~runs_on, plain & (~runs_on | (bar[:, -1, 0] > np.maximum(bar[:, 0, 0], top + OVERHANG[0])))


def uncross(letters: Shapes, templates: Shapes, tokens: Array, in_run: Array) -> Array:
    """In place, take the bar off each first t, and cut the second's back to its stem. Returns those second ones.

    A pair that the person wrote together stays as it is.
    """
    seconds = np.flatnonzero(doubled(tokens)[1] & ~in_run)
    if len(seconds):
        seconds = seconds[separable(templates[seconds - 1])[0] & separable(templates[seconds])[1]]
    for index in seconds.tolist():
        (first, _), (stem, bar) = _views(letters, index - 1), _views(letters, index)
        top = first[:, 1].max()
        first[:, 1] += np.maximum(first[:, 1] - 0.6, 0) / (top - 0.6) * ALIKE * (stem[:, 1].max() - top)
        letters.pieces[index - 1], letters.exit_piece[index - 1] = 1, min(letters.exit_piece[index - 1], 0)
        letters.points[index - 1] = sample_pieces(first, np.zeros(HALF, np.int64), np.ones(1, np.int64))[0]
        bar[:, 0] = np.maximum(bar[:, 0], _crossing(stem, bar[:, 1].mean()))
    return seconds


def cross(placed: Shapes, seconds: Array, noise: Array) -> None:
    """Draw each such bar back through the first stem, in place. Its right end stays, since it may run on."""
    for index in seconds.tolist():
        first, (stem, bar) = placed.points[index - 1], _views(placed, index)
        runs_on = placed.exit_piece[index] == (not np.shares_memory(bar, placed.points[index, 0]))
        end = bar[-1 if runs_on else bar[:, 0].argmax()].copy()
        ceiling = min(first[:, 1].max(), stem[:, 1].max()) - HEADROOM
        height = min(max(float(np.median(bar[:, 1])), CLEAR_HEIGHT), ceiling)
        if not runs_on:
            end = np.array(
                [max(end[0], stem[stem[:, 1] > height, 0].max() + OVERHANG[1]), height + end[1] - np.median(bar[:, 1])]
            )
        x = _crossing(first, height) - np.interp(noise[index], (-2, 2), OVERHANG)
        rise = np.clip(2 * (end[1] - height) / (end[0] - x), -MOST_SLOPE / 2, MOST_SLOPE) + 0.03 * noise[index]
        start = np.array([x, height - rise * (end[0] - x) / 2])
        share, middle = np.linspace(0, 1, HALF)[:, None], np.array([(x + end[0]) / 2, height])
        bar[:] = (1 - share) ** 2 * start + 2 * share * (1 - share) * middle + share**2 * end


def _parts(shapes: Shapes) -> tuple[Array, Array, Array]:
    """Of glyphs in two pieces: the taller piece, the other, and whether that comes first."""
    one, other = np.split(shapes.points, 2, axis=1)
    bar_first = np.ptp(one[..., 1], axis=1) < np.ptp(other[..., 1], axis=1)
    return np.where(bar_first[:, None, None], other, one), np.where(bar_first[:, None, None], one, other), bar_first


def _views(letters: Shapes, index: int) -> tuple[Array, Array]:
    """Its stem and its bar."""
    one, other = np.split(letters.points[index], 2)
    return (other, one) if np.ptp(one[:, 1]) < np.ptp(other[:, 1]) else (one, other)


def _crossing(stem: Array, height: float) -> float:
    """Where it is at that height, near its top."""
    top = stem[stem[:, 1].argmax(), 0]
    return float(stem[np.argmin(np.abs(stem[:, 1] - height) + 0.2 * np.abs(stem[:, 0] - top)), 0])
