"""The centre lines of a mask, as a graph."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

import cv2
import numpy as np

from inkpad.ink.ink import Array

SPUR = 0.4  # A dead end shorter than this many times the ink's half width at its root is a bump in the outline.
TIP_POINTS, TIP = 6, 0.7  # A line's end heads as this many points do, and stops this many half widths inside the ink.


@dataclass(frozen=True, eq=False)
class Edge:
    """A stretch of centre line between two nodes, which are numbered. A dot is one point."""

    points: Array  # (points, 3) x, y and the ink's half width, about a pixel apart
    first: int
    last: int

    @property
    def xy(self) -> Array:
        return self.points[:, :2]

    def reversed(self) -> "Edge":
        return Edge(self.points[::-1], self.last, self.first)


def centre_lines(mask: Array) -> list[Edge]:
    mask = np.pad(mask, 1)
    chains = _chains(thinned(mask))
    radius, edges = cv2.distanceTransform(mask, cv2.DIST_L2, 5).ravel(), []
    for chain in chains:
        y, x = np.divmod(chain, mask.shape[1])
        edges.append(Edge(np.column_stack([x - 1.0, y - 1.0, radius[chain] - 0.5]), chain[0], chain[-1]))
    edges = _merged(_without_spurs(edges))
    degree = degrees(edges)
    for _ in range(2):
        edges = [(_to_the_tip(edge, mask) if degree[edge.last] == 1 else edge).reversed() for edge in edges]
    return [replace(edge, points=smoothed(edge.points, 1.2)) for edge in edges]


def degrees(edges: list[Edge]) -> Counter[int]:
    return Counter(node for edge in edges for node in (edge.first, edge.last))


def smoothed(points: Array, reach: float) -> Array:
    """Gaussian smoothing that leaves both ends where they are."""
    rim = min(int(3 * reach), len(points) - 1)
    if len(points) < 3 or rim < 1:
        return points
    mirrored = np.vstack([2 * points[0] - points[rim:0:-1], points, 2 * points[-1] - points[-2 : -rim - 2 : -1]])
    return cv2.GaussianBlur(mirrored, (1, 2 * rim + 1), reach)[rim:-rim]


def thinned(mask: Array) -> Array:
    """Lines one pixel wide, by Guo and Hall's two passes (1989). The mask's outermost pixels must be empty."""
    flat, width = mask.astype(bool).ravel(), mask.shape[1]
    ring = np.array([1, 1 - width, -width, -1 - width, -1, width - 1, width, width + 1])[:, None]
    pixels, idle = np.flatnonzero(flat), 0
    while idle < 2:
        around, ring = flat[pixels + ring], np.roll(ring, 4)  # Each pass peels the side opposite to the last.
        sides, corners, next_sides = around[::2], around[1::2], np.roll(around[::2], -1, axis=0)
        one_piece = (~sides & (corners | next_sides)).sum(0) == 1
        neighbours = np.minimum((sides | corners).sum(0), (corners | next_sides).sum(0))
        exposed = ~((around[1] | around[2] | ~around[7]) & around[0])
        peeled = one_piece & (neighbours >= 2) & (neighbours <= 3) & exposed
        flat[pixels[peeled]] = False
        pixels, idle = pixels[~peeled], 0 if peeled.any() else idle + 1
    return flat.reshape(mask.shape)


def _chains(skeleton: Array) -> list[list[int]]:
    """The pixels, as flat indices, of each run between ends and forks, and of each closed ring."""
    width, flat = skeleton.shape[1], skeleton.ravel()
    pixels = np.flatnonzero(flat)
    neighbours: dict[int, list[int]] = {pixel: [] for pixel in pixels.tolist()}
    for down, across in ((0, 1), (width, 0), (width, 1), (width, -1)):
        linked = flat[pixels + down + across]
        if down and across:  # A corner that can be turned by two straight steps is not also cut.
            linked &= ~flat[pixels + down] & ~flat[pixels + across]
        for pixel in pixels[linked].tolist():
            neighbours[pixel].append(pixel + down + across)
            neighbours[pixel + down + across].append(pixel)
    nodes = {pixel for pixel, around in neighbours.items() if len(around) != 2}
    chains = [[pixel] for pixel in sorted(nodes) if not neighbours[pixel]]
    for start in [*sorted(nodes), *neighbours]:
        while neighbours[start]:
            chain = [start]
            while len(chain) == 1 or (chain[-1] not in nodes and chain[-1] != start):
                chain.append(neighbours[chain[-1]].pop())
                neighbours[chain[-1]].remove(chain[-2])
            chains.append(chain)
    return chains


def _without_spurs(edges: list[Edge]) -> list[Edge]:
    degree, kept = degrees(edges), []
    for edge in sorted(edges, key=lambda edge: len(edge.points)):
        inward = edge if degree[edge.first] == 1 else edge.reversed()
        short = len(edge.points) - 1 <= SPUR * inward.points[-1, 2] + 1
        if short and degree[inward.first] == 1 and degree[inward.last] > 2:
            degree[inward.last] -= 1
        elif not (short and edge.first == edge.last and degree[edge.first] > 2):
            kept.append(edge)
    return kept


def _to_the_tip(edge: Edge, mask: Array) -> Edge:
    """Thinning eats into a line's end, most of all where it tapers. `mask` has a rim of one pixel."""
    if len(edge.points) < TIP_POINTS:
        return edge
    heading = edge.xy[-1] - edge.xy[-TIP_POINTS]
    ray = edge.points[-1] + np.arange(1, 2 * TIP_POINTS)[:, None] * np.append(heading / np.hypot(*heading), 0)
    x, y = np.clip(np.rint(ray[:, :2] + 1), 0, np.subtract(mask.shape[::-1], 1)).astype(int).T
    beyond = int(np.argmin(np.append(mask[y, x], 0)) - TIP * edge.points[-1, 2])
    return replace(edge, points=np.vstack([edge.points, ray[: max(beyond, 0)]]))


def _merged(edges: list[Edge]) -> list[Edge]:
    """With each pair that alone meets at a node made one."""
    meeting: dict[int, list[Edge]] = defaultdict(list)
    for edge in edges:
        meeting[edge.first].append(edge)
        meeting[edge.last].append(edge)
    for node, pair in meeting.items():
        if len(pair) == 2 and pair[0] is not pair[1]:
            before = pair[0] if pair[0].last == node else pair[0].reversed()
            after = pair[1] if pair[1].first == node else pair[1].reversed()
            whole = Edge(np.vstack([before.points, after.points[1:]]), before.first, after.last)
            for end, part in ((whole.first, pair[0]), (whole.last, pair[1])):
                meeting[end][meeting[end].index(part)] = whole
            pair.clear()
    return list(dict.fromkeys(edge for around in meeting.values() for edge in around))
