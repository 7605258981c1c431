"""Takes the part of a picture that is to be read, and lays it flat."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from inkpad.ink.ink import Array
from inkpad.scan.pictures import Picture

SEARCH_SIDE = 500  # The paper's outline is looked for in a picture this small.
LEAST_PAPER_SHARE, LEAST_DARK_PAPER_SHARE = 0.12, 0.45  # A small dark patch is more likely artwork than a card.
LEAST_FILL = 0.93  # Of its four corners' area, by an outline that is really a sheet.
EDGE_TRIM = 0.008  # Of each side, so that the sheet's own edge is not taken for ink.


@dataclass(frozen=True)
class Region:
    """A box in shares of the width and height of a picture that has first been turned clockwise."""

    left: float = 0.0
    top: float = 0.0
    right: float = 1.0
    bottom: float = 1.0
    degrees: float = 0.0


def cut_region(picture: Picture, region: Region) -> Picture:
    rgb = picture.rgb
    if region.degrees:
        paper = np.median(rgb[::8, ::8], axis=(0, 1)).tolist()
        rgb = cv2.warpAffine(rgb, *turning(rgb.shape, region.degrees), flags=cv2.INTER_CUBIC, borderValue=paper)
    rows, columns = (
        slice(int(low * side), int(high * side) + 1)
        for low, high, side in zip((region.top, region.left), (region.bottom, region.right), rgb.shape[:2], strict=True)
    )
    return replace(picture, rgb=rgb[rows, columns].copy())


def turning(shape: tuple[int, ...], degrees: float) -> tuple[Array, tuple[int, int]]:
    """The (2, 3) matrix that turns a picture clockwise, and the width and height that then hold it."""
    matrix = cv2.getRotationMatrix2D((0, 0), -degrees, 1)
    corners = _corners(shape[1] - 1, shape[0] - 1) @ matrix[:, :2].T
    matrix[:, 2] = -corners.min(0)
    width, height = np.rint(np.ptp(corners, axis=0)).astype(int).tolist()
    return matrix, (width + 1, height + 1)


def flatten(picture: Picture) -> Picture:
    """The sheet alone and square on, if the picture shows all four of its corners against something else."""
    shrink = min(1, SEARCH_SIDE / max(picture.rgb.shape))
    if min(picture.rgb.shape[:2]) * shrink < SEARCH_SIDE / 5:
        return picture
    corners = _find_sheet(cv2.resize(picture.rgb, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA))
    if corners is None:
        return picture
    corners = (corners + (corners.mean(0) - corners) * 2 * EDGE_TRIM) / shrink
    sides = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
    width, height = int(sides[::2].mean()), int(sides[1::2].mean())
    matrix = cv2.getPerspectiveTransform(corners.astype(np.float32), _corners(width, height))
    return replace(picture, rgb=cv2.warpPerspective(picture.rgb, matrix, (width, height), flags=cv2.INTER_CUBIC))


def _corners(width: float, height: float) -> Array:
    return np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)


def _find_sheet(small: Array) -> Array | None:
    """(4, 2) corners, clockwise from the top left."""
    small = cv2.medianBlur(small, 7)
    table = np.median(np.concatenate([small[0], small[-1], small[:, 0], small[:, -1]]), axis=0)
    unlike = np.abs(small - table).max(2).astype(np.uint8)
    _, mask = cv2.threshold(unlike, 0, 1, cv2.THRESH_OTSU)
    outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not outlines:
        return None
    outline = max(outlines, key=cv2.contourArea)
    corners = cv2.approxPolyDP(cv2.convexHull(outline), 0.02 * cv2.arcLength(outline, True), True)[:, 0]
    area, lighter = cv2.contourArea(corners), small[mask > 0].mean() > table.mean()
    if len(corners) != 4 or area < mask.size * (LEAST_PAPER_SHARE if lighter else LEAST_DARK_PAPER_SHARE):
        return None
    inside = (corners > 0).all() and (corners < np.array(mask.shape[::-1]) - 1).all()
    if not inside or not LEAST_FILL < cv2.contourArea(outline) / area < 1 / LEAST_FILL:
        return None
    offsets = corners - corners.mean(0)
    return corners[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))].astype(np.float64)
