"""Finds which way up a picture's writing is, and how large, by trying to read some of it."""

from dataclasses import dataclass, replace

import numpy as np

from inkpad.runtime.models import Models
from inkpad.scan.lines.ridges import find_ridges
from inkpad.scan.lines.tracks import Track
from inkpad.scan.lines.written_lines import Piece, legible, read_pieces, sureness, without_clutter
from inkpad.scan.paper.cleaning import Marks
from inkpad.scan.paper.levelling import Levelled, find_skew, level_page

# Of an attempt's `fluency`.
PLAIN, CLEARLY_BETTER = 0.72, 0.04  # At which no other way up is tried; and by which another way must win.
WRONG_SIZE = (0.2, 0.5)  # Between these, other sizes are tried.
TRIAL_LINES, TRIAL_REACH = 7, 13  # A trial reads so many lines, for so many x-heights on each side of their middles.
OTHER_SIZES = (0.5, 2.0)
SIZE_TOLERANCE = 1.3  # A first guess at the x-height that was further out than this is made again.
TILT_TOLERANCE = 3.0  # Degrees, likewise, once the writing has been told from the artwork.


@dataclass(frozen=True, eq=False)
class Attempt:
    """Marks, turned clockwise by `degrees` and taken to be `resize` times as large as they seem, and then read."""

    levelled: Levelled
    pieces: list[Piece]
    x_height: float
    degrees: float
    resize: float

    @property
    def sureness(self) -> float:
        return sureness(self.pieces)

    @property
    def fluency(self) -> float:
        """The sureness of all its pieces together. Upside down, one line may well read by chance."""
        return sum(piece.sure for piece in self.pieces) / (sum(piece.letters for piece in self.pieces) + 2)

    @property
    def tracks(self) -> list[Track]:
        return [piece.track for piece in self.pieces]


def attempt(marks: Marks, models: Models, degrees: float, resize: float = 1.0) -> Attempt:
    """All the legible pieces of line, one way up and at one size."""
    return _completed(_trial(marks, models, degrees, resize), models)


def best_attempt(marks: Marks, models: Models, least_sureness: float = 0.0) -> Attempt:
    """The same, the way up and at the size that reads best. If no trial reaches `least_sureness`, it has no pieces."""
    best = _trial(marks, models, find_skew(marks.mask, 0))
    if best.pieces and best.fluency < PLAIN:
        best = _better(best, _other_way(best, marks, models))
    misjudged = best.x_height / best.levelled.x_height
    if abs(np.log(misjudged)) > np.log(SIZE_TOLERANCE):
        best = _better(_trial(marks, models, best.degrees, best.resize * misjudged), best)
    if best.sureness < least_sureness:
        return replace(best, pieces=[])
    best = _completed(best, models)
    if best.pieces and abs(tilt := find_skew(without_clutter(best.levelled, best.tracks).mask, 0)) > TILT_TOLERANCE:
        return _better(attempt(marks, models, best.degrees + tilt, best.resize), best)
    return best


def crosswise_attempt(marks: Marks, models: Models, degrees: float, least_sureness: float) -> Attempt:
    """The same, at about a quarter turn either way from `degrees`."""
    sideways = find_skew(marks.mask, degrees + 90)
    best = max((_trial(marks, models, sideways + turn) for turn in (0, 180)), key=lambda trial: trial.fluency)
    return _completed(best, models) if best.sureness >= least_sureness else replace(best, pieces=[])


def _better(usual: Attempt, other: Attempt | None) -> Attempt:
    return other if other and other.fluency > usual.fluency + CLEARLY_BETTER else usual


def _trial(marks: Marks, models: Models, degrees: float, resize: float = 1.0) -> Attempt:
    """Reads only the middles of the longest lines."""
    levelled = level_page(marks, degrees, resize)
    reach = np.array([-TRIAL_REACH, TRIAL_REACH]) * levelled.x_height
    tracks = [track.between(*track.x[len(track.x) // 2] + reach) for track in find_ridges(levelled)[:TRIAL_LINES]]
    return Attempt(levelled, *read_pieces(tracks, levelled, models), degrees, resize)


def _completed(trial: Attempt, models: Models) -> Attempt:
    pieces, x_height = read_pieces(find_ridges(trial.levelled), trial.levelled, models)
    return Attempt(trial.levelled, legible(pieces, trial.levelled.row_height), x_height, trial.degrees, trial.resize)


def _other_way(first: Attempt, marks: Marks, models: Models) -> Attempt | None:
    """Ways are compared on the part around the fullest line."""
    track, to_marks = max(first.pieces, key=lambda piece: piece.letters).track, first.levelled.to(marks)
    middle = np.clip(to_marks @ [np.median(track.x), np.median(track.y), 1], 0, np.subtract(marks.mask.shape[::-1], 1))
    part = marks.around(middle, np.full(2, TRIAL_REACH * track.x_height * marks.scale / first.levelled.scale))
    sideways = find_skew(part.mask, 90)
    best = upright = first if part.mask.size > marks.mask.size / 2 else _trial(part, models, first.degrees)
    for degrees in (first.degrees + 180, sideways, sideways + 180):
        best = best if best.fluency > PLAIN else _better(best, _trial(part, models, degrees))
    for resize in OTHER_SIZES:
        if WRONG_SIZE[0] < best.fluency < WRONG_SIZE[1]:
            best = _better(best, _trial(part, models, best.degrees, resize))
    return None if best is upright else _trial(marks, models, best.degrees, best.resize)
