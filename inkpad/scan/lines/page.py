"""One picture, read as far as it can be without its text."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from inkpad.errors import InkError
from inkpad.ink.ink import Array
from inkpad.runtime.models import Models
from inkpad.scan.lines.bearings import Attempt, attempt, best_attempt
from inkpad.scan.lines.columns import in_reading_order
from inkpad.scan.lines.matching import guess_text
from inkpad.scan.lines.ridges import linked
from inkpad.scan.lines.skeleton import Edge, centre_lines
from inkpad.scan.lines.stretches import Stretch, share_out
from inkpad.scan.lines.tracks import Reading, read_track, usual_x_height
from inkpad.scan.lines.written_lines import without_clutter
from inkpad.scan.paper.cleaning import Marks, find_marks
from inkpad.scan.paper.levelling import Levelled, size_and_slant
from inkpad.scan.pictures import Picture

LEAST_SIDE, LEAST_X_HEIGHT = 16, 5.0  # The picture's pixels.
WORKING_PEN = 4.5  # Pixels. A picture with a broader pen is shrunk, which costs no detail and hides its grain.
BROADEST_PEN = 0.38  # x-heights. Blur looks like a broad pen, and either closes every loop.
# With less sureness, or fewer sure letters, it may be a photo of anything, unless a transcript fits it.
LIKE_WRITING, LEAST_SURE_LETTERS = 0.5, 2.5
USUAL_X_HEIGHT_MM, X_HEIGHTS_MM = 2.8, (1.0, 12.0)  # A picture's stated scale is believed only within this range.


@dataclass(frozen=True, eq=False)
class ScannedLine:
    reading: Reading
    stretches: list[Stretch]

    @cached_property
    def guess(self) -> str:
        return guess_text(self.reading.scores)


@dataclass(frozen=True, eq=False)
class ScannedPage:
    """All of its coordinates are the levelled picture's pixels."""

    picture: Picture
    rgb: Array
    levelled: Levelled
    light_ink: bool
    like_writing: bool
    pixel_mm: float
    lines: list[ScannedLine]
    strays: list[Edge]  # Ink that is on no line.
    clutter: Array  # A mask of the marks that are not writing.
    whole: bool = True  # No other part of the picture is written another way.

    @property
    def tilt(self) -> float:
        """As for `Clipping`. Only a scanner, which states a true scale, holds the paper square."""
        cos, sin = self.levelled.matrix[0, :2]
        scanned = np.isclose(self.pixel_mm * self.levelled.scale, self.picture.pixel_mm or 0)
        return float(np.tan((np.arctan2(sin, cos) + np.pi / 4) % (np.pi / 2) - np.pi / 4)) * bool(scanned)

    @property
    def guess(self) -> str:
        """What the network alone makes of the writing."""
        return "\n".join(line.guess for line in self.lines if line.guess)


def read_page(picture: Picture, models: Models, way: tuple[float, float] | None = None) -> ScannedPage:
    """The writing that runs the main way, or an `InkError` that says what is wrong with the picture.

    `way` is the only one to try: a clockwise turn in degrees, and how many times its seeming size the writing is.
    """
    marks = marks_of(picture)
    best = best_attempt(marks, models) if way is None else attempt(marks, models, *way)
    return page_of(check_legible(best, picture), picture, marks.light_ink, models)


def marks_of(picture: Picture) -> Marks:
    if min(picture.rgb.shape[:2]) < LEAST_SIDE:
        raise _too_small(picture)
    if not (marks := find_marks(picture.rgb, WORKING_PEN)).mask.any():
        raise InkError(f"no handwriting was found in {picture.name}: it is blank, or its writing is too faint")
    return marks


def check_legible(best: Attempt, picture: Picture) -> Attempt:
    if not best.pieces:
        raise no_writing(picture.name)
    if best.x_height / best.levelled.scale < LEAST_X_HEIGHT:
        raise _too_small(picture) if best.sureness > LIKE_WRITING else no_writing(picture.name)
    if best.levelled.pen > BROADEST_PEN * best.x_height:
        raise InkError(f"{picture.name} is too blurred to trace, or its pen is too broad; take a sharper picture")
    return best


def page_of(best: Attempt, picture: Picture, light_ink: bool, models: Models) -> ScannedPage:
    """Its lines in reading order, each with its share of the ink."""
    levelled = without_clutter(best.levelled, best.tracks)
    levelled = replace(levelled, x_height=best.x_height, slant=size_and_slant(levelled.mask, levelled.pen)[1])
    tracks = in_reading_order(linked(best.tracks, best.levelled.row_height), levelled.mask)
    readings = [read_track(replace(track, slant=levelled.slant), levelled, models) for track in tracks]
    x_height, pixel_mm = usual_x_height(readings, levelled.x_height), (picture.pixel_mm or 0) / levelled.scale
    if not X_HEIGHTS_MM[0] < pixel_mm * x_height < X_HEIGHTS_MM[1]:
        pixel_mm = USUAL_X_HEIGHT_MM / x_height
    stretches, strays = share_out(centre_lines(levelled.mask), readings, models)
    if not (lines := [ScannedLine(*own) for own in zip(readings, stretches, strict=True) if own[1]]):
        raise no_writing(picture.name)
    rgb = cv2.warpAffine(picture.rgb, levelled.matrix, levelled.mask.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    like_writing = best.sureness > LIKE_WRITING and max(piece.sure for piece in best.pieces) > LEAST_SURE_LETTERS
    clutter = best.levelled.mask - levelled.mask
    return ScannedPage(picture, rgb, levelled, light_ink, like_writing, pixel_mm, lines, strays, clutter)


def _too_small(picture: Picture) -> InkError:
    return InkError(f"the writing in {picture.name} is too small to trace; scan it at 300 dpi, or go closer")


def no_writing(name: str) -> InkError:
    return InkError(f"no handwriting was found in {name}; if it has some, it is too blurred or too small")
