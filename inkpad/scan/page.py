"""One picture, read as far as it can be without its text."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from inkpad.errors import InkError
from inkpad.ink.ink import Array
from inkpad.runtime.models import Models
from inkpad.scan.cleaning import Marks, find_marks
from inkpad.scan.levelling import Levelled, find_skew, level_page, size_and_slant
from inkpad.scan.matching import guess_text
from inkpad.scan.pictures import Picture
from inkpad.scan.skeleton import Edge, centre_lines
from inkpad.scan.stretches import Stretch, share_out
from inkpad.scan.tracks import Reading, read_again, read_lines, usual_x_height, without_clutter

LEAST_SIDE, LEAST_X_HEIGHT = 16, 6.0  # The picture's pixels.
BROADEST_PEN = 0.38  # x-heights. Blur looks like a broad pen, and either closes every loop.
LIKE_WRITING = 0.45  # Below this it may be a photo of anything, unless a transcript fits it.
CHANCE_FRAMES, CHANCE_SHARE = 4, 0.03  # Among many marks, a few look like letters by chance.
PLAIN, LEGIBLE = 0.74, 0.27  # Mean sureness at which no other way up is tried; and below which it is not writing.
CLEARLY_BETTER = 0.07  # Sureness by which another way up or size must win.
TRIAL_REACH = 14  # x-heights. Other ways up and other sizes are tried on only this much around the best line.
SIZE_TOLERANCE = 1.35  # A first guess at the x-height that was further out than this is made again.
TILT_TOLERANCE = 3.0  # Degrees, likewise, once the writing has been told from the artwork.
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


@dataclass(frozen=True, eq=False)
class _Attempt:
    levelled: Levelled
    readings: list[Reading]
    degrees: float
    resize: float

    @property
    def x_height(self) -> float:
        return usual_x_height(self.readings, self.levelled.x_height)

    @property
    def sureness(self) -> float:
        """How sure the network is of the average inked frame, on the lines that read best."""
        lines = np.array([(0, 0), *((reading.sureness.sum(), reading.inked.sum()) for reading in self.readings)])
        sure, inked = np.cumsum(lines[np.argsort(-lines[:, 0] / (lines[:, 1] + 1))], axis=0).T
        return float((sure / (inked + CHANCE_FRAMES + CHANCE_SHARE * inked[-1])).max())


def read_page(picture: Picture, models: Models, way: tuple[float, float] | None = None) -> ScannedPage:
    """The page, or an `InkError` that says what is wrong with the picture.

    `way` is the only one to try: a clockwise turn in degrees, and how many times its seeming size the writing is.
    """
    if min(picture.rgb.shape[:2]) < LEAST_SIDE:
        raise _too_small(picture)
    marks = find_marks(picture.rgb)
    best = _best_attempt(marks, picture, models) if way is None else _attempt(marks, models, *way)
    _check_legible(best, picture)
    levelled = without_clutter(best.levelled, best.readings)
    levelled = replace(levelled, x_height=best.x_height, slant=size_and_slant(levelled.mask, levelled.pen)[1])
    readings = read_again(read_lines(levelled, models), levelled, models)
    x_height, pixel_mm = usual_x_height(readings, levelled.x_height), (picture.pixel_mm or 0) / levelled.scale
    if not X_HEIGHTS_MM[0] < pixel_mm * x_height < X_HEIGHTS_MM[1]:
        pixel_mm = USUAL_X_HEIGHT_MM / x_height
    stretches, strays = share_out(centre_lines(levelled.mask), readings, models)
    if not (lines := [ScannedLine(*own) for own in zip(readings, stretches, strict=True) if own[1]]):
        raise no_writing(picture.name)
    rgb = cv2.warpAffine(picture.rgb, levelled.matrix, levelled.mask.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    return ScannedPage(
        picture,
        rgb,
        levelled,
        marks.light_ink,
        best.sureness > LIKE_WRITING,
        pixel_mm,
        lines,
        strays,
        best.levelled.mask - levelled.mask,
    )


def _attempt(marks: Marks, models: Models, degrees: float, resize: float = 1.0) -> _Attempt:
    levelled = level_page(marks, degrees, resize)
    return _Attempt(levelled, read_lines(levelled, models), degrees, resize)


def _best_attempt(marks: Marks, picture: Picture, models: Models) -> _Attempt:
    """The way up, and the size, at which the page reads best."""
    best = _attempt(marks, models, find_skew(marks.mask, 0))
    if not best.readings:
        raise InkError(f"no handwriting was found in {picture.name}: it is blank, or its writing is too faint")
    if best.sureness < PLAIN:
        track = max(best.readings, key=_sure_frames).track
        middle = best.levelled.to_picture @ [np.median(track.x), np.median(track.y), 1]
        middle = np.clip(middle, marks.corner, np.add(marks.corner, marks.mask.shape[::-1]) - 1)
        part = marks.around(middle, np.full(2, TRIAL_REACH * track.x_height / best.levelled.scale))
        sideways = find_skew(marks.mask, 90)
        ways = [(best.degrees, resize) for resize in (1.0, 0.5, 2.0)]
        ways += [(degrees, 1.0) for degrees in (best.degrees + 180, sideways, sideways + 180)]
        if (way := max(ways, key=lambda way: _attempt(part, models, *way).sureness)) != ways[0]:
            other = _attempt(marks, models, *way)
            best = other if other.sureness > best.sureness + CLEARLY_BETTER else best
    tilt, misjudged = (
        find_skew(without_clutter(best.levelled, best.readings).mask, 0),
        best.x_height / best.levelled.x_height,
    )
    if abs(np.log(misjudged)) > np.log(SIZE_TOLERANCE) or abs(tilt) > TILT_TOLERANCE:
        again = _attempt(marks, models, best.degrees + tilt, best.resize * misjudged)
        best = best if best.sureness > again.sureness + CLEARLY_BETTER else again
    return best


def _sure_frames(reading: Reading) -> float:
    return float(reading.sureness.sum())


def _check_legible(best: _Attempt, picture: Picture) -> None:
    if best.sureness < LEGIBLE:
        raise no_writing(picture.name)
    if best.x_height / best.levelled.scale < LEAST_X_HEIGHT:
        raise _too_small(picture) if best.sureness > LIKE_WRITING else no_writing(picture.name)
    if best.levelled.pen > BROADEST_PEN * best.x_height:
        raise InkError(f"{picture.name} is too blurred to trace, or its pen is too broad; take a sharper picture")


def _too_small(picture: Picture) -> InkError:
    return InkError(f"the writing in {picture.name} is too small to trace; scan it at 300 dpi, or go closer")


def no_writing(name: str) -> InkError:
    return InkError(f"no handwriting was found in {name}; if it has some, it is too blurred or too small")
