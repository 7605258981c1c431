"""A pen's track as pixels, with the grain and pooling of real ink."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PIL import Image

from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.render.overlaps import pooled
from inkpad.render.paper_grain import tooth
from inkpad.render.tracks import Track

SHORTEST_DAB = 2.0  # Pixels. Segments are cut to about the pen's radius, so that each fits a small square.
BATCH_PIXELS = 60_000  # Small enough to stay in the processor's cache.
MOST_PIXELS = 12_000_000  # Each takes about 20 bytes while it is drawn.
CATCH = 0.45  # How much a standard deviation of the paper's height changes the ink that it takes.
WIDEST_FRINGE = 2.2  # Pixels. A scan's blur is no part of the pen, so finer pixels show a crisper edge.
MOST_CREEP = 2.0  # In standard deviations.

Cover = tuple[Image.Image, tuple[int, int]]


def covers(track: Track, pixels_per_mm: float) -> Iterator[Cover]:
    """One cover, or for a very large line one for each stroke, which bounds the memory in use."""
    if np.ptp(track.xy * pixels_per_mm, axis=0).prod() < MOST_PIXELS:
        yield cover(track, pixels_per_mm)
        return
    parts = (np.split(values, track.ends[:-1]) for values in (track.xy, track.radius, track.density))
    for xy, radius, density in zip(*parts, strict=True):
        yield cover(replace(track, xy=xy, ends=np.array([len(xy)]), radius=radius, density=density), pixels_per_mm)


def cover(track: Track, pixels_per_mm: float) -> Cover:
    """How much of each pixel the ink covers, and where the top left pixel goes."""
    dabs, pen = _dabs(track, pixels_per_mm), track.pen
    reach = float(dabs[4].max()) * (1 + 2 * MOST_CREEP * pen.feather) + _fringe(dabs[4].max(), pen.softness)
    low = np.floor(dabs[:2] + np.minimum(dabs[2:4], 0) - reach + 0.5).astype(np.int64)
    side = int(np.abs(dabs[2:4]).max() + 2 * reach) + 1
    corner = low.min(1)
    width, height = (low.max(1) - corner + side).tolist()
    dabs[:2] -= low + 0.5
    depth, ink, passes = _stamp(dabs.astype(np.float32), low - corner[:, None], side, width, height, pen.softness)

    near = np.flatnonzero(passes > 0)
    depth, passes, (density, radius) = depth[near], passes[near], ink[:, near] / passes[near]
    tile, (row, column) = tooth(pixels_per_mm), np.divmod(near, width)
    bump = tile[(row + corner[1]) % len(tile), (column + corner[0]) % len(tile)]
    crept = depth + 2 * pen.feather * radius * bump.clip(-MOST_CREEP, MOST_CREEP)
    edge = np.clip(0.5 + crept / (2 * _fringe(radius, pen.softness)), 0, 1)
    density *= 1 - pen.rim * (np.clip(depth / radius, 0, 1) - 0.4)
    density += pen.grain * CATCH * bump * (1.25 - density)
    mask = np.zeros(width * height, np.uint8)
    mask[near] = 255 * edge * pooled(density, passes) + 0.5
    return Image.fromarray(mask.reshape(height, width)), (int(corner[0]), int(corner[1]))


def _fringe(radius: Array, softness: float) -> Array:
    """How many pixels an edge fades over, to each side."""
    return np.minimum(np.sqrt(0.25 + (softness * radius) ** 2), WIDEST_FRINGE)


def _dabs(track: Track, scale: float) -> Array:
    """(7, dabs) in pixels: x and y of the start, the step to the end, radius, its change, and density."""
    radius = track.radius * scale
    # A line thinner than a pixel is drawn a pixel wide, and paler.
    values = np.vstack([track.xy.T * scale, np.maximum(radius, 0.5), track.density * np.minimum(2 * radius, 1)])
    change = np.diff(values, append=0)
    change[:, track.ends - 1] = 0
    parts = (np.hypot(change[0], change[1]) / max(SHORTEST_DAB, radius.max())).astype(np.int64) + 1
    step = np.repeat(change / parts, parts, axis=1)
    start = np.repeat(values, parts, axis=1) + step * geometry.positions_within(parts)
    return np.vstack([start[:2], step[:2], start[2], step[2], start[3] + step[3] / 2])


def _stamp(dabs: Array, low: Array, side: int, width: int, height: int, softness: float) -> tuple[Array, Array, Array]:
    """For each pixel: how far inside the line it is; density and radius summed over passes; the passes."""
    depth = np.full(width * height, -np.inf, np.float32)
    sums = np.zeros((3, width * height), np.float32)
    rows, columns = np.divmod(np.arange(side * side)[:, None], side)
    offsets, origins = rows * width + columns, low[1] * width + low[0]
    rows, columns = rows.astype(np.float32), columns.astype(np.float32)
    batch = max(1, BATCH_PIXELS // side**2)
    for first in range(0, len(origins), batch):
        x, y, dx, dy, radius, swell, density = dabs[:, first : first + batch]
        across, down, length = columns - x, rows - y, np.hypot(dx, dy) + 1e-3
        share = np.clip(across * (dx / length**2) + down * (dy / length**2), 0, 1)
        across -= share * dx
        down -= share * dy
        inside = radius + share * swell - np.sqrt(across * across + down * down)
        touched = np.flatnonzero(inside > -np.maximum(_fringe(radius, softness), 0.5 + 0.3 * radius))
        pixel, dab = (offsets + origins[first : first + batch]).ravel()[touched], touched % len(x)
        inside = inside.ravel()[touched]
        np.maximum.at(depth, pixel, inside)
        # The middle of a straight line gets a weight of 1 in all.
        weight = (np.maximum(inside, 0) + 0.01) * (length / (radius * (radius + length)))[dab]
        for total, value in zip(sums, (weight * density[dab], weight * radius[dab], weight), strict=True):
            np.add.at(total, pixel, value)
    return depth, sums[:2], sums[2]
