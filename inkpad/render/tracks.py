"""The line that a pen leaves along a path. The window and every format draw the same `Track`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from inkpad.ink import geometry
from inkpad.ink.dynamics import Dynamics, OwnPen, line_traits, traits
from inkpad.ink.ink import COLOUR, Array, Ink
from inkpad.page.pens import BALLPOINT, OWN, PENS, Pen, coded_colour
from inkpad.page.printed import Block
from inkpad.page.settings import Page

LONGEST_STEP = 0.4  # In x-heights. Longer segments are cut, so that the width can change along them.
TIP = 0.18  # Likewise the length of a tip, which tapers.
LARGE_MM = 4.0  # An x-height.
USUAL_TRAITS = np.array([0.25, 0.1, 0.2, 0.08, 0.08])  # Their means over ordinary writing.
WIDTH_RANGE, OWN_WIDTH_RANGE = (0.35, 1.55), (0.3, 2.0)  # Times the pen's width.
LEAST_DENSITY, LEAST_OWN_DENSITY = 0.3, 0.18
DOT_PRESSURE, DOT_LENGTH = 0.8, 0.25  # A full stop is pressed in, or it would hardly show.
NIB_EDGE = (0.77, -0.64)  # A right hand holds a nib's edge at about 40 degrees.
WAVER, WAVER_LENGTHS = 0.09, (1.7, 3.1, 7.7)  # No hand presses evenly: a share of the pressure, and wavelengths.


@dataclass(frozen=True, eq=False)
class Track:
    """The line that a pen left: round dabs along strokes, with straight sides between them."""

    xy: Array  # (points, 2) in mm
    ends: Array
    radius: Array  # (points,) in mm
    density: Array  # (points,) 0 to 1, of one pass
    pen: Pen
    rgb: tuple[int, int, int] = (0, 0, 0)
    large: bool = False  # It will be seen large enough for corners and steps of tone to show.


def pen_track(ink: Ink, page: Page, dynamics: Dynamics | None) -> Track:
    """A stroke's line depends on that stroke alone, not on where it lies or on its neighbours."""
    size_mm, dynamics = page.size_mm, dynamics or Dynamics()
    points, stroke = np.hstack([ink.xy, ink.inking], dtype=np.float64), ink.stroke_of_point
    if large := size_mm > LARGE_MM:
        curved, stroke, source = geometry.subdivide(ink.xy, stroke)
        points = np.hstack([curved, geometry.points_at(points[:, 2:], source + (np.diff(source, prepend=-1) == 0) / 2)])
    (starts, stops), longest = geometry.runs(stroke), np.full(len(points), LONGEST_STEP * size_mm)
    longest[stops - 1] = longest[np.minimum(starts + 1, stops - 1)] = TIP * size_mm
    points, ends = geometry.in_short_steps(points, stroke, longest)
    xy, inking = points[:, :2], points[:, 2:]
    if page.pen == OWN and dynamics.pen:
        pen, width, density = _own_line(xy / size_mm, ends, inking, dynamics.pen, page)
    else:
        pen = BALLPOINT if page.pen == OWN else PENS[page.pen]
        width, density = _stock_line(xy / size_mm, ends, inking, pen, dynamics)
    return Track(xy, ends, width * (page.pen_width_mm / 2), density, pen, page.rgb, large)


def _own_line(xy: Array, ends: Array, inking: Array, own: OwnPen, page: Page) -> tuple[Pen, Array, Array]:
    """As the pictures showed it. An ink that the user chose is laid on at full strength."""
    rule = np.array([own.widening, own.darkening]).T
    width, tone = np.exp(line_traits(xy, ends) @ rule[:-1] + rule[-1] + inking).T
    pen = replace(PENS[OWN], grain=own.grain, softness=own.softness)
    density = own.density if page.hex_colour == own.colour else pen.density
    return pen, width.clip(*OWN_WIDTH_RANGE), (density * tone).clip(LEAST_OWN_DENSITY, 1)


def _stock_line(xy: Array, ends: Array, inking: Array, pen: Pen, dynamics: Dynamics) -> tuple[Array, Array]:
    """From how hard and how fast the hand would move. `inking` is as a ballpoint would show it."""
    shown, along = traits(xy, ends)
    counts = np.diff(ends, prepend=0)
    phase = np.repeat(shown[ends - counts, :2] @ [5.0, 8.0], counts)  # Any continuous function of its shape would do.
    logs = (shown - USUAL_TRAITS) @ np.array([dynamics.pressure, dynamics.speed]).T
    for length in WAVER_LENGTHS:
        logs[:, 0] += WAVER * np.sin((along + phase) * (2 * np.pi / length))
    logs[:, 0] += DOT_PRESSURE * np.repeat(np.exp(-along[ends - 1] / DOT_LENGTH), counts)
    wider, darker = (inking * [pen.widening[0], pen.darkening[0]] / [BALLPOINT.widening[0], BALLPOINT.darkening[0]]).T
    across_nib = 1 + pen.nib * (0.45 - (shown[:, :2] @ NIB_EDGE) ** 2)
    width = np.clip(np.exp(logs @ pen.widening + wider) * across_nib, *WIDTH_RANGE)
    return width, np.clip(pen.density + logs @ pen.darkening + darker, LEAST_DENSITY, 1)


def by_colour(ink: Ink, page: Page) -> Iterator[tuple[Ink, Page]]:
    """The strokes of each colour, with a page of that colour."""
    if not ink.channel(COLOUR).any():
        yield ink, page
        return
    codes = ink.channels[COLOUR][ink.ends - 1]
    for code in np.unique(codes).tolist():
        yield ink.only(codes == code), replace(page, colour=coded_colour(code)) if code else page


def block_tracks(block: Block, dynamics: Dynamics | None) -> Iterator[Track]:
    """Each colour of each line on the sheet, less the strokes that the block's clippings stand for."""
    for line in block.lines:
        ink = line.ink
        if line.pasted:
            hidden = [stroke for pasted in line.pasted for stroke in pasted.strokes]
            ink = ink.only(~np.isin(np.arange(len(ink.ends)), hidden))
        for own, page in by_colour(ink, block.page) if len(ink.xy) else ():
            upright = pen_track(own, page, dynamics)
            yield replace(upright, xy=block.place.apply(upright.xy))
