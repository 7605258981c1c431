"""Finds the boxes of a form, and lifts out what is written in each."""

from dataclasses import dataclass

import cv2
import numpy as np

from inkpad.ink.ink import Array

LEAST_BOXES, MOST_BOXES = 10, 400
SEARCH_SIDE, LEAST_BOX_SIDE = 1400, 24  # Pixels of the shrunken picture in which boxes are sought.
LINE_CONTRASTS = (10, 55)  # Of 255. The first finds faint boxes; the second is blind to grey guidelines in them.
SQUARENESS, MOST_ASPECT, ALIKE_AREA = 0.88, 2.0, 1.7
LEAST_TILING = 0.4  # Of the area that the boxes span. Writing on squared paper leaves only scattered squares whole.
BOX_PIXELS = 200  # The height at which a box is traced.
# Shares of a box's side.
INSET, RIM, LABEL_CORNER = 0.03, 0.07, 0.3
FAINTEST, EDGE = 0.3, 0.45  # Shares of the darkness of the form's ink, and of the box's own.
LEAST_CONTRAST = 25
SPECK = 12  # Pixels.
LABELLED_SHARE = 0.7  # When this many boxes have a mark in the same corner, it is a printed label.


@dataclass(frozen=True, eq=False)
class Content:
    """What one box holds, upright and `BOX_PIXELS` high."""

    mask: Array
    cover: Array  # 0 to 1: how much of each pixel the ink covers.
    colours: Array  # (pixels, 3) of the ink, as it would be on white paper.


def find_boxes(rgb: Array) -> Array:
    """(boxes, 4, 2) corners, in no order. There are none unless the picture has many like boxes."""
    shrink = min(SEARCH_SIDE / max(rgb.shape[:2]), 1)
    if min(rgb.shape[:2]) * shrink < LEAST_BOX_SIDE:
        return np.zeros((0, 4, 2))
    grey = cv2.resize(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    ways = [_holes(grey, contrast) for contrast in LINE_CONTRASTS]
    boxes = max(ways, key=lambda boxes: _areas(boxes).sum())
    if not LEAST_BOXES <= len(boxes) <= MOST_BOXES:
        return boxes[:0]
    spanned = cv2.contourArea(cv2.convexHull(boxes.reshape(-1, 2).astype(np.float32)))
    return (boxes + 0.5) / shrink if _areas(boxes).sum() > LEAST_TILING * spanned else boxes[:0]


def in_reading_order(boxes: Array, quarter_turns: int) -> list[list[Array]]:
    """Rows of boxes, each with its corners clockwise from the top left, on a form that lies turned so far."""
    sides = np.roll(boxes, 1, axis=1) - boxes
    angle = np.angle(np.exp(4j * np.arctan2(sides[..., 1], sides[..., 0])).sum()) / 4 + quarter_turns * np.pi / 2
    level = boxes @ [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
    middles = level.mean(1)
    around = level - middles[:, None]
    clockwise = np.take_along_axis(boxes, np.arctan2(around[..., 1], around[..., 0]).argsort(1)[..., None], 1)
    reach, rows = np.median(np.ptp(level[..., 1], axis=1)) / 2, list[list[int]]()
    for box in middles[:, 0].argsort().tolist():
        if row := next((row for row in rows if abs(middles[row[-1], 1] - middles[box, 1]) < reach), None):
            row.append(box)
        else:
            rows.append([box])
    return [list(clockwise[row]) for row in sorted(rows, key=lambda row: middles[row[0], 1])]


def lift_contents(rgb: Array, boxes: list[Array]) -> list[Content]:
    """Without the boxes' lines, guidelines and printed labels. An empty box has an empty mask."""
    squares = [_square_on(rgb, box) for box in boxes]
    darknesses = [_darkness(square) for square in squares]
    usual = float(np.percentile([darkness.max() for darkness in darknesses], 75))
    floor = max(FAINTEST * usual, LEAST_CONTRAST)
    marks = [_marks(darkness > max(floor, EDGE * darkness.max())) for darkness in darknesses]
    labelled = np.mean([corners.any(1) for _, _, corners in marks], axis=0) > LABELLED_SHARE
    contents = []
    for square, darkness, (labels, inside, corners) in zip(squares, darknesses, marks, strict=True):
        mask = (inside & ~corners[labelled].any(0))[labels].view(np.uint8)
        cover = np.minimum(darkness / max(0.9 * usual, 1), 1) * cv2.dilate(mask, np.ones((5, 5), np.uint8))
        colours = square[cover > 0.8] / np.maximum(np.median(square[::4, ::4], axis=(0, 1)), 1) * 255
        contents.append(Content(mask, cover, colours))
    return contents


def _holes(grey: Array, contrast: int) -> Array:
    lines = cv2.adaptiveThreshold(grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 25, contrast)
    lines = cv2.morphologyEx(lines, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    contours, family = cv2.findContours(lines, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    found = []
    for number, contour in enumerate(contours):
        if family[0, number, 3] >= 0 and min(cv2.boundingRect(contour)[2:]) >= LEAST_BOX_SIDE:
            hull = cv2.convexHull(contour)
            corners = cv2.approxPolyDP(hull, 0.03 * cv2.arcLength(hull, True), True)
            short, long = sorted(cv2.minAreaRect(hull)[1])
            square = len(corners) == 4 and cv2.contourArea(corners) > SQUARENESS * cv2.contourArea(hull)
            found += [corners[:, 0]] if square and long < MOST_ASPECT * short else []
    boxes = np.array(found, float).reshape(-1, 4, 2)
    areas = _areas(boxes)
    return boxes[np.abs(np.log(areas / np.median(areas))) < np.log(ALIKE_AREA)] if found else boxes


def _areas(boxes: Array) -> Array:
    return np.array([cv2.contourArea(box.astype(np.float32)) for box in boxes])


def _square_on(rgb: Array, box: Array) -> Array:
    across, down = np.hypot(*(box[[1, 3]] - box[0]).T)
    size = np.array([round(BOX_PIXELS * across / down), BOX_PIXELS])
    corners = (np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * (1 + 2 * INSET) - INSET) * size
    matrix = cv2.getPerspectiveTransform(box.astype(np.float32), corners.astype(np.float32))
    return cv2.warpPerspective(rgb, matrix, size.tolist(), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def _darkness(square: Array) -> Array:
    """Against the paper of each row and column of pixels, so that a line right across the box counts as paper."""
    grey = cv2.GaussianBlur(cv2.cvtColor(square, cv2.COLOR_RGB2GRAY), (0, 0), 1.0).astype(np.float32) + 1
    for axis in (1, 0):
        grey /= np.percentile(grey, 75, axis=axis, keepdims=True)
    return np.maximum(1 - grey, 0) * 255


def _marks(mask: Array) -> tuple[Array, Array, Array]:
    """Each pixel's mark; which marks are not specks or bits of the box; and (4, marks) which lie in each corner."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    low, high = stats[:, :2] / mask.shape[::-1], (stats[:, :2] + stats[:, 2:4]) / mask.shape[::-1]
    on_rim = (high < RIM).any(1) | (low > 1 - RIM).any(1)
    inside = ~on_rim & (stats[:, cv2.CC_STAT_AREA] >= SPECK) & (np.arange(len(stats)) > 0)
    ends = (high < LABEL_CORNER, low > 1 - LABEL_CORNER)
    return labels, inside, np.array([across[:, 0] & down[:, 1] & inside for across in ends for down in ends])
