"""Small letters for the font of a joined hand. Each begins and ends at one height, so that any two meet.

A letter is written between two others and cut out, so its entry and exit are the person's own.
Lengths are in x-heights, with y down.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inkpad.align.extraction import LETTER_CHANNEL
from inkpad.export.font import Drawing
from inkpad.ink import geometry
from inkpad.ink.ink import TONE, WIDTH, Array, Ink

NEIGHBOURS = ("en", "ae", "nu", "ur", "hm", "le", "an", "me", "eu", "cn", "ne", "um")  # With no dot or bar to sort out.
JOIN_HEIGHT, JOIN_BAND = 0.4, 0.15
STEP = 0.08
SEARCH, SEARCH_COST = 1.3, 0.15  # How far along a join its cut may move, and how much height each x-height is worth.
EASING = 0.5  # The length of line that bends to the height.
OVERLAP = 0.08  # By which a tip runs on under its neighbour's.
LEAD, ROOM = 0.3, 0.18  # The length of a join that has to be made up, and the least on each side of a letter's body.
MADE_UP_COST, ODD_WIDTH_COST = 0.5, 0.6  # Beside the x-heights by which the ends had to move.


def joining_drawings(written: Sequence[Ink], count: int) -> list[Drawing]:
    """The best of one letter, from labelled words of it between each of `NEIGHBOURS`."""
    drawings, costs = zip(*map(_cut_out, written), strict=True)
    widths = np.log([drawing.advance for drawing in drawings])
    return [drawings[own] for own in np.argsort(costs + ODD_WIDTH_COST * np.abs(widths - np.median(widths)))[:count]]


def _cut_out(word: Ink) -> tuple[Drawing, float]:
    points = np.hstack([word.xy, word.inking, word.channels[LETTER_CHANNEL][:, None]], dtype=float)
    points, ends = geometry.in_short_steps(points, word.stroke_of_point, STEP)
    last, strokes = points[:, 4].max(), list[Array]()
    entry = exit = None
    for stroke in np.split(points, ends[:-1]):
        if len(own := np.flatnonzero((np.abs(stroke[:, 4]) > 0.5) & (stroke[:, 4] < last - 0.5))):
            comes, goes = own[0] > 0, own[-1] < len(stroke) - 1
            start, stop = _best_cut(stroke, own[0]) if comes else 0, _best_cut(stroke, own[-1]) if goes else own[-1]
            entry, exit = len(strokes) if comes else entry, len(strokes) if goes else exit
            strokes.append(stroke[start : stop + 1, :4] if stop > start else stroke[own, :4])
    cost = MADE_UP_COST * ((entry is None) + (exit is None))
    body = np.concatenate([_body(stroke) for stroke in strokes if np.ptp(stroke[:, 1]) > JOIN_HEIGHT] or strokes)
    if exit is None:
        exit = _run_on(strokes, body)
    right = max(strokes[exit][-1, 0], body[:, 0].max() + ROOM * (body[-1, 0] < body[:, 0].max()))
    cost += _ease(strokes[exit], right)
    if entry is None:
        entry = _lead_in(strokes, body)
    left = min(strokes[entry][0, 0], right - LEAD, body[:, 0].min() + ROOM)
    cost += _ease(strokes[entry][::-1], left)
    strokes[exit] = _overlapping(strokes[exit])
    strokes[entry] = _overlapping(strokes[entry][::-1])[::-1]
    ink = Ink.from_strokes(strokes, (WIDTH, TONE))
    return Drawing(replace(ink, xy=ink.xy - [left, 0]), float(right - left)), cost


def _best_cut(stroke: Array, near: int) -> int:
    """Where the join that passes `near`, or the next to rise, is nearest the height."""
    along, step = np.cumsum(geometry.step_lengths(stroke, np.zeros(len(stroke)))), np.gradient(stroke[:, :2], axis=0)
    away, rising = np.abs(along - along[near]), (step[:, 0] > -0.3 * np.abs(step[:, 1])) & (step[:, 1] < 0)
    ahead = near + int(rising[near:].argmax())
    run = np.cumsum(~rising)
    allowed = rising & (run == run[ahead]) & (away < SEARCH) & (away[ahead] < SEARCH / 2)
    allowed[near] = True
    return int(np.argmin(np.where(allowed, np.abs(stroke[:, 1] + JOIN_HEIGHT) + SEARCH_COST * away, np.inf)))


def _body(stroke: Array) -> Array:
    """Its points among the small letters, or else the nearest to them."""
    outside = np.abs(stroke[:, 1] + 0.5) - 0.4
    return stroke[outside <= max(outside.min(), 0)]


def _run_on(strokes: list[Array], body: Array) -> int:
    """Give a letter an exit, from a stroke that ends on its right or else from its foot. Says which stroke has it."""
    right = body[:, 0].max()
    tips = [
        (own[-1, 0], n) for n, own in enumerate(strokes) if np.ptp(own[:, 1]) > JOIN_HEIGHT and -1 < own[-1, 1] < 0.2
    ]
    if tips and max(tips)[0] > right - LEAD:
        index = max(tips)[1]
    else:
        index = len(strokes)
        strokes.append(body[[np.argmax(body[:, 0] + body[:, 1])]])
    strokes[index] = np.vstack([strokes[index], _link(strokes[index][-1], right + LEAD)[1:]])
    return index


def _lead_in(strokes: list[Array], body: Array) -> int:
    """A stroke of its own, to the letter's left side."""
    side = body[np.argmin(body[:, 0] + 1.5 * np.maximum(np.abs(body[:, 1] + JOIN_HEIGHT + JOIN_BAND) - JOIN_BAND, 0))]
    strokes.append(np.linspace([min(side[0] - ROOM / 2, body[:, 0].min() + ROOM), -JOIN_HEIGHT, 0, 0], side, 4))
    return len(strokes) - 1


def _link(start: Array, x: float) -> Array:
    """A line that sags a little, from a point to the height at `x`."""
    share = np.linspace(0, 1, 8)
    line = np.linspace(start, [x, -JOIN_HEIGHT, 0, 0], len(share))
    line[:, 1] += 0.6 * (x - start[0]) * share * (1 - share)
    return line


def _ease(stroke: Array, x: float) -> float:
    """Bend its end, in place, to the height at `x`. Says how far that moved."""
    along = np.cumsum(geometry.step_lengths(stroke, np.zeros(len(stroke))))
    move = [x, -JOIN_HEIGHT] - stroke[-1, :2]
    stroke[:, :2] += move * np.clip(1 - (along[-1] - along) / min(EASING, along[-1] / 2 + 1e-9), 0, 1)[:, None] ** 2
    return float(np.hypot(*move))


def _overlapping(stroke: Array) -> Array:
    step = stroke[-1] - stroke[max(len(stroke) - 3, 0)]
    return np.vstack([stroke, stroke[-1] + step * [1, 1, 0, 0] * OVERLAP / (np.hypot(*step[:2]) + 1e-9)])
