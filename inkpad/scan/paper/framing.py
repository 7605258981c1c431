"""Takes the part of a picture that is to be read, and lays it flat."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from inkpad.ink.ink import Array
from inkpad.scan.paper.ground import written_ground
from inkpad.scan.pictures import Picture

LEAST_PAPER_SHARE = 0.12  # Of the picture.
LEAST_FILL = 0.96  # Of its four corners' area, by an outline that is really a flat sheet.
CORNER_TOLERANCE = 0.02  # Of an outline's length: a smaller bend is no corner.
MOST_SKEW = 0.4  # The cosine of the sharpest corner that a camera's angle explains.
EDGE_MARGIN = 2.0  # Pixels of the ground, by which its outline falls short of the sheet's edge.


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
    """The sheet alone and square on, if all four of its corners show and there is no writing outside it."""
    ground = written_ground(picture.rgb)
    if ground is None or (corners := _four_corners(ground)) is None:
        return picture
    corners += EDGE_MARGIN * np.sign(corners - corners.mean(0))
    corners = (corners + 0.5) * np.divide(picture.rgb.shape[1::-1], ground.shape[::-1])
    sides = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
    width, height = int(sides[::2].mean()), int(sides[1::2].mean())
    matrix = cv2.getPerspectiveTransform(corners.astype(np.float32), _corners(width, height))
    flat = cv2.warpPerspective(picture.rgb, matrix, (width, height), None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)
    return replace(picture, rgb=flat)


def _corners(width: float, height: float) -> Array:
    return np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)


def _four_corners(ground: Array) -> Array | None:
    """(4, 2) clockwise from the top left."""
    outline, *others = cv2.findContours(ground, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    hull = cv2.convexHull(outline)
    if others or len(cv2.approxPolyDP(hull, CORNER_TOLERANCE * cv2.arcLength(hull, True), True)) < 4:
        return None
    # These enclose the outline, so nothing on the sheet is cut off.
    corners = cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(np.float64)
    corners = corners[np.argsort(np.arctan2(*(corners - corners.mean(0)).T[::-1]))]
    sides = np.roll(corners, -1, axis=0) - corners
    sides /= np.linalg.norm(sides, axis=1, keepdims=True)
    area = cv2.contourArea(corners.astype(np.float32))
    inside = (corners > 0).all() and (corners < np.array(ground.shape[::-1]) - 1).all()
    square = np.abs((sides * np.roll(sides, 1, axis=0)).sum(1)).max() < MOST_SKEW
    whole = LEAST_PAPER_SHARE * ground.size < area < cv2.contourArea(outline) / LEAST_FILL
    return corners if inside and square and whole else None
