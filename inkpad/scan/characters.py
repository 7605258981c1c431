"""Traces one character that stands alone, with no line of writing to say how the pen went."""

from collections import defaultdict
from itertools import combinations

import cv2
import numpy as np

from inkpad.errors import InkError
from inkpad.ink.ink import Array, Ink, Sample
from inkpad.scan.lines.skeleton import Edge, centre_lines, smoothed
from inkpad.scan.paper.cleaning import blots
from inkpad.scan.pictures import Picture

TRACED_SIDE = 160  # Pixels across a character when it is traced.
SEARCH_SIDE = 800  # Pixels across the picture when the character is sought.
LEAST_CONTRAST = 30  # Of 255.
SPECK = 0.01  # Of the largest mark's area.
MOST_MARKS = 20
CHARACTER_MM = 5.0  # Its size does not matter: a hand sizes what it is taught.
CROSSING = 2.5  # Half widths of the ink. Two forks this close are one crossing.
SHARPEST = -0.2  # Cosine of the sharpest turn that a pen takes through a fork.
HEADING_REACH, SMOOTHING = 4.0, 1.5  # In half widths, and in pixels.

End = tuple[int, bool]  # An edge's number, and whether this is its last point.


def trace_character(picture: Picture) -> Sample:
    """All the ink of a picture, as an unlabelled sample."""
    shrink = min(SEARCH_SIDE / max(picture.rgb.shape[:2]), 1)
    size = np.maximum(np.rint(np.multiply(picture.rgb.shape[1::-1], shrink)), 1).astype(int).tolist()
    grey = cv2.resize(cv2.cvtColor(picture.rgb, cv2.COLOR_RGB2GRAY), size, interpolation=cv2.INTER_AREA)
    grey = 255 - grey if np.median(grey) < np.mean(grey) and np.median(grey) < 100 else grey
    darkness = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((max(size) // 4 | 1,) * 2, np.uint8))
    level = max(cv2.threshold(darkness, 0, 1, cv2.THRESH_OTSU)[0], LEAST_CONTRAST)
    labels, stats = blots((darkness > level).view(np.uint8))
    areas = stats[:, cv2.CC_STAT_AREA] * (np.arange(len(stats)) > 0)
    kept = areas > SPECK * areas.max()
    if not 0 < kept.sum() <= MOST_MARKS:
        fault = "has more than one character; crop it to one" if kept.any() else "is blank, or its ink is too faint"
        raise InkError(f"{picture.name} {fault}")
    left, top, width, height = cv2.boundingRect(mask := kept[labels].view(np.uint8))
    zoom = TRACED_SIDE / (max(width, height) + 4)
    cover = np.pad(mask[top : top + height, left : left + width], 2).astype(np.float32)
    soft = cv2.GaussianBlur(cv2.resize(cover, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), (0, 0), 1.0)
    strokes = strokes_of((soft > 0.25).view(np.uint8))
    return Sample("", Ink.from_strokes([stroke * CHARACTER_MM / TRACED_SIDE for stroke in strokes]))


def strokes_of(mask: Array) -> list[Array]:
    """In pixels. The pen goes as straight as it can through forks, downward or rightward, and makes dots last."""
    edges = _without_bridges(centre_lines(mask))
    onward, unused, strokes = _pairs(edges), set(range(len(edges))), []
    ends = [(number, last) for number in range(len(edges)) for last in (False, True)]
    for start in sorted(ends, key=lambda end: end in onward):  # What is left after the loose ends is a ring.
        parts, end = [], start
        while end[0] in unused:
            unused.remove(end[0])
            parts.append(edges[end[0]].xy[:: -1 if end[1] else 1])
            end = onward.get((end[0], not end[1]), end)
        strokes += [smoothed(_as_written(np.concatenate(parts)), SMOOTHING)] if parts else []
    longest = max(map(len, strokes), default=0)
    return sorted(strokes, key=lambda stroke: (len(stroke) < longest / 4, stroke[:, 0].mean() + stroke[0, 1] / 2))


def _without_bridges(edges: list[Edge]) -> list[Edge]:
    """Thinning pulls a crossing apart into two forks with a short edge between them."""
    nodes = [node for edge in edges for node in (edge.first, edge.last)]
    for bridge in edges:
        forks = bridge.first != bridge.last and min(nodes.count(bridge.first), nodes.count(bridge.last)) > 2
        if forks and len(bridge.points) < CROSSING * (bridge.points[:, 2].max() + 0.5):
            same = {bridge.last: bridge.first}
            others = (edge for edge in edges if edge is not bridge)
            return _without_bridges(
                [Edge(e.points, same.get(e.first, e.first), same.get(e.last, e.last)) for e in others]
            )
    return edges


def _pairs(edges: list[Edge]) -> dict[End, End]:
    """The end by which the pen leaves a node, for the end by which it came."""
    at_node: dict[int, dict[End, Array]] = defaultdict(dict)
    for number, edge in enumerate(edges):
        for last, way in enumerate((edge, edge.reversed())):
            step = way.xy[min(int(HEADING_REACH * (way.points[0, 2] + 1)), len(way.xy) - 1)] - way.xy[0]
            at_node[way.first][number, bool(last)] = step / (np.hypot(*step) + 1e-9)
    onward: dict[End, End] = {}
    for headings in at_node.values():
        ways = [(-float(headings[one] @ headings[other]), one, other) for one, other in combinations(headings, 2)]
        for turn, one, other in sorted(ways, reverse=True):
            if (turn > SHARPEST or len(headings) == 2) and not {one, other} & onward.keys():
                onward[one], onward[other] = other, one
    return onward


def _as_written(xy: Array) -> Array:
    """A ring starts at its top and goes anticlockwise. Other strokes start at their upper or left end."""
    if len(xy) > 8 and np.hypot(*(xy[0] - xy[-1])) < 2:
        xy = xy if cv2.contourArea(xy.astype(np.float32), oriented=True) < 0 else xy[::-1]
        top = int(xy[:, 1].argmin())
        return np.vstack([xy[top:], xy[: top + 1]])
    return xy if (xy[-1] - xy[0]) @ [0.7, 1] >= 0 else xy[::-1]
