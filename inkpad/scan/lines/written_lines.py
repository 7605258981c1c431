"""Tells written lines from whatever else lies in rows, by reading them. Lengths are in x-heights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.runtime.models import Models
from inkpad.scan.lines.lettering import LABELS
from inkpad.scan.lines.line_reader import Seen, see_lines
from inkpad.scan.lines.ridges import LEAST_PITCH
from inkpad.scan.lines.tracks import Track, read_track, refined, usual_x_height
from inkpad.scan.paper.cleaning import blots
from inkpad.scan.paper.levelling import Levelled

CHANCE_LETTERS = 1.0  # So many letters are seen in any mark.
LEGIBLE, OF_THE_PAGE = 0.25, 0.4  # The sureness that a piece needs: outright, and as a share of its page's.
LEAST_ALONE = 1.2  # Sure letters in a piece that stands by itself, on a page that has better.
BESIDE, LEAST_BESIDE = 10.0, 0.4  # Within this of a line's end, so many sure letters are enough: "2", "&", "I".
CROWDED = 1.5  # Row heights. Of two pieces nearer, one above the other, the less legible is the other's loops.
LEAST_NEAR = 0.15  # Of a mark's ink must lie near writing, or it is clutter.
WRITING_REACH = (2.0, 3.0)  # From a line's middle, across and down, to the furthest of its dots and stops.
LONGEST_DASH, RULE_SPREAD = 2.6, 0.11  # A longer mark that keeps this close to one curve is not writing.
_ALPHANUMERIC = np.array([label.isalnum() for label in LABELS])


@dataclass(frozen=True, eq=False)
class Piece:
    """A line, or a part of one, or something that only lies like one."""

    track: Track
    letters: int  # As many as were seen.
    sure: float  # As many as are likely to be right.

    @property
    def sureness(self) -> float:
        return self.sure / (self.letters + CHANCE_LETTERS)


def read_pieces(tracks: Sequence[Track], page: Levelled, models: Models) -> tuple[list[Piece], float]:
    """Each track where its writing really runs, and the usual x-height of them all."""
    readings = [read_track(track, page, models) for track in tracks]
    x_height = usual_x_height(readings, page.x_height)
    tracks = [refined(reading, x_height) for reading in readings]
    return [_piece(*own) for own in zip(tracks, see_lines(tracks, page, models), strict=True)], x_height


def sureness(pieces: Sequence[Piece]) -> float:
    """Of the pieces that read best, taken together. Among many marks, a few look like letters by chance."""
    best_first = sorted(pieces, key=lambda piece: -piece.sureness)
    sure, letters = np.cumsum([(0, 0), *((piece.sure, piece.letters) for piece in best_first)], axis=0).T
    return float((sure / (letters + CHANCE_LETTERS + 0.03 * letters[-1])).max())


def legible(pieces: Sequence[Piece], row_height: float) -> list[Piece]:
    """Those that are writing, less any that mostly run along a better one."""
    least = max(LEGIBLE, OF_THE_PAGE * sureness(pieces))
    kept: list[Piece] = []
    for piece in sorted(pieces, key=lambda piece: (piece.sureness < least, -piece.sure)):
        alone = piece.sureness >= least and (piece.sure > LEAST_ALONE or not kept)
        others = [other.track for other in kept]
        if alone or (piece.sure > LEAST_BESIDE and any(_beside(piece.track, o) for o in others)):
            crowded = np.zeros(len(piece.track.x), bool)
            for other in others:
                below = np.interp(piece.track.x, other.x, other.y, np.inf, np.inf) - piece.track.y
                crowded |= np.abs(below) < CROWDED * row_height
            if crowded.mean() < 0.5:
                clear = piece.track.x[~crowded]
                kept.append(replace(piece, track=piece.track.between(clear[0], clear[-1])))
    return kept


def near_lines(tracks: Sequence[Track], shape: tuple[int, ...], matrix: Array, reach: tuple[float, float]) -> Array:
    """A mask of this shape: 1 within `reach`, across and down, of the tracks, once `matrix` has moved them."""
    near = np.zeros(shape, np.uint8)
    for track in tracks:
        across, down = np.multiply(reach, track.x_height)
        x, y = np.r_[track.x[0] - across, track.x, track.x[-1] + across], np.pad(track.y, 1, "edge")
        outline = np.column_stack([np.r_[x, x[::-1]], np.r_[y - down, y[::-1] + down], np.ones(2 * len(x))])
        cv2.fillPoly(near, [np.rint(outline @ matrix[:2].T).astype(np.int32)], 1)
    return near


def without_clutter(page: Levelled, tracks: Sequence[Track]) -> Levelled:
    """With only the marks that lie near a line: not the table, the binding or the artwork."""
    tracks = [replace(track, x_height=max(track.x_height, page.row_height)) for track in tracks]
    near, (labels, stats) = near_lines(tracks, page.mask.shape, np.eye(3), WRITING_REACH), blots(page.mask)
    ink = page.mask.view(bool)
    kept = np.bincount(labels[ink], near[ink] - LEAST_NEAR, len(stats)) > 0
    least_width = np.maximum(LONGEST_DASH * page.x_height, 3 * stats[:, cv2.CC_STAT_HEIGHT])
    for mark in np.flatnonzero(kept & (stats[:, cv2.CC_STAT_WIDTH] > least_width)):
        # Where a page curls, its ruling is too short and bent to have been taken out.
        left, top, width, height, _ = stats[mark]
        y, x = np.nonzero(labels[top : top + height, left : left + width] == mark)
        kept[mark] = np.std(y - np.polyval(np.polyfit(x, y, 2), x)) > RULE_SPREAD * page.x_height
    return replace(page, mask=kept.view(np.uint8)[labels])


def _piece(track: Track, seen: Seen) -> Piece:
    best = seen.labels.argmax(1)
    starts = geometry.runs(best)[0]
    chances = np.exp(np.maximum.reduceat(seen.labels.max(1), starts))[_ALPHANUMERIC[best[starts]]]
    return Piece(track, len(chances), float(np.square(chances).sum()))


def _beside(track: Track, other: Track) -> bool:
    gap, middle = max(track.x[0] - other.x[-1], other.x[0] - track.x[-1]), len(track.x) // 2
    step = abs(np.interp(track.x[middle], other.x, other.y) - track.y[middle])
    return bool(gap < BESIDE * other.x_height and step < LEAST_PITCH * other.x_height)
