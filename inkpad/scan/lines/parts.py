"""Reads all of a picture, though its parts be written different ways up or at different sizes, as on a postcard."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from inkpad.errors import InkError
from inkpad.ink.ink import Array
from inkpad.runtime.models import Models
from inkpad.scan.lines.bearings import Attempt, best_attempt, crosswise_attempt
from inkpad.scan.lines.page import ScannedPage, check_legible, marks_of, page_of
from inkpad.scan.lines.written_lines import Piece, near_lines
from inkpad.scan.paper.cleaning import Marks, blots
from inkpad.scan.paper.ground import shrunk
from inkpad.scan.pictures import Picture

# Lengths are in x-heights.
SETTLED, SETTLED_LETTERS = 0.7, 2.5  # A piece with less of its page's sureness, or fewer sure letters, may be chance.
LINE_REACH = (1.0, 1.2)  # Across and down from a line: a mark with `ON_LINE` of its ink there is part of it.
ON_LINE = 0.3
CLAIM = (2.0, 3.0)  # Across and down from a further part's lines, where the main part's must give way to them.
CLUSTER_GAP = 3.0  # Marks that are nearer to each other are read together.
LEAST_STROKE, LEAST_MARKS = 50.0, 5  # The length of line, and the separate marks, in something worth reading.
MOST_CLUSTERS = 5
LARGE_CLUSTER = 0.25  # Of the picture's ink. So much is not given up before it has been tried crosswise.
# A further part must read this well: as a share of the main one's sureness, within these bounds; and in letters.
OF_THE_MAIN, SURENESS_BOUNDS, LEAST_SURE_LETTERS = 0.8, (0.42, 0.55), 5.0
ALIKE_MARGIN = 4.0  # Times as many sure letters as it displaces, if it is only more of the same page.
SAME_TURN, SAME_SIZE = 8.0, 1.5  # Degrees, and a ratio, within which a part is only more of the same page.


def read_parts(picture: Picture, models: Models) -> list[ScannedPage]:
    """A page for each way that writing runs, in reading order; or an `InkError` that says what is wrong."""
    marks = marks_of(picture)
    main, others = best_attempt(marks, models), []
    for cluster in _unexplained(main, marks) if main.pieces else ():
        least = float(np.clip(OF_THE_MAIN * main.sureness, *SURENESS_BOUNDS))
        other = best_attempt(cluster, models, least)
        rivals = _displaced(main, other, marks, least)
        if rivals is None and cluster.mask.sum() > LARGE_CLUSTER * marks.mask.sum():
            # Print in it may have read best the main way, and hidden a message that runs across.
            other = crosswise_attempt(cluster, models, main.degrees, least)
            rivals = _displaced(main, other, marks, least)
        if rivals is not None:
            main = replace(main, pieces=[piece for piece in main.pieces if piece not in rivals])
            others.append(other)
    pages = []
    for part in _in_order([main, *others]):
        # The main part says what is wrong with the picture, unless another can be read.
        with contextlib.suppress(InkError) if others else contextlib.nullcontext():
            check_legible(part, picture)
            pages.append(page_of(part, picture, marks.light_ink, models))
    if pages[1:]:
        return [replace(page, whole=False) for page in pages]
    return pages or [page_of(check_legible(main, picture), picture, marks.light_ink, models)]


def _displaced(main: Attempt, other: Attempt, marks: Marks, least_sureness: float) -> list[Piece] | None:
    """The main part's pieces that give way to a further one; or None if that is not worth having."""
    if other.sureness < least_sureness or (gained := _sure(other.pieces)) < LEAST_SURE_LETTERS:
        return None
    claimed = near_lines(other.tracks, marks.mask.shape, other.levelled.to(marks), CLAIM)
    rivals = [piece for piece in main.pieces if _within(piece, claimed, main.levelled.to(marks))]
    return rivals if gained > _sure(rivals) * (ALIKE_MARGIN if _alike(main, other) else 1) else None


def _sure(pieces: Sequence[Piece]) -> float:
    return sum(piece.sure for piece in pieces)


def _unexplained(main: Attempt, marks: Marks) -> Iterator[Marks]:
    """The larger clusters of marks that are on no line that reads well."""
    least = SETTLED * main.sureness
    settled = [piece.track for piece in main.pieces if piece.sureness > least and piece.sure > SETTLED_LETTERS]
    to_marks = main.levelled.to(marks)
    # Ruling was taken out of the levelled page, and is not to be read either.
    unruled = cv2.warpAffine(main.levelled.mask, to_marks, marks.mask.shape[::-1], flags=cv2.INTER_NEAREST)
    left = marks.mask & unruled
    labels, stats = blots(left)
    near, ink = near_lines(settled, left.shape, to_marks, LINE_REACH), left.view(bool)
    loose = np.bincount(labels[ink], near[ink] - ON_LINE, len(stats)) < 0
    left, x_height = loose.view(np.uint8)[labels], main.x_height * marks.scale / main.levelled.scale
    coarse = (shrunk(255 * left, 2 / x_height) > 20).view(np.uint8)
    clusters = blots(cv2.dilate(coarse, np.ones((int(2 * CLUSTER_GAP) + 1,) * 2, np.uint8)))[0]
    middles = (stats[:, :2] + stats[:, 2:4] / 2) * np.divide(coarse.shape, left.shape)[::-1]
    cluster = clusters[middles[:, 1].astype(int), middles[:, 0].astype(int)] * loose
    # A long flourish or a border counts for no more than a word.
    stroke = np.minimum(stats[:, cv2.CC_STAT_AREA] / marks.pen / x_height, LEAST_STROKE / LEAST_MARKS)
    lengths = np.bincount(cluster, stroke * (stroke > 1) * (cluster > 0))
    for number in np.argsort(-lengths)[:MOST_CLUSTERS]:
        if lengths[number] >= LEAST_STROKE:
            yield marks.only(_with_those_among(cluster == number, middles, stats).view(np.uint8)[labels])


def _with_those_among(chosen: Array, middles: Array, stats: Array) -> Array:
    """A row of sideways words can pass for a line, and would leave a stripe missing from the cluster."""
    hull = cv2.convexHull(middles[chosen].astype(np.float32))
    among = np.array([False, *(cv2.pointPolygonTest(hull, middle, False) >= 0 for middle in middles[1:].tolist())])
    area = stats[:, cv2.CC_STAT_AREA]
    return chosen | among if area[chosen].sum() > 2 * area[among & ~chosen].sum() else chosen


def _within(piece: Piece, mask: Array, matrix: Array) -> bool:
    xy = np.column_stack([piece.track.x, piece.track.y, np.ones(len(piece.track.x))]) @ matrix.T
    x, y = np.clip(xy, 0, np.subtract(mask.shape[::-1], 1)).astype(int).T
    return bool(mask[y, x].mean() > 0.5)


def _alike(first: Attempt, second: Attempt) -> bool:
    turn = abs((first.degrees - second.degrees + 180) % 360 - 180)
    size = first.x_height / first.levelled.scale / (second.x_height / second.levelled.scale)
    return turn < SAME_TURN and 1 / SAME_SIZE < size < SAME_SIZE


def _in_order(parts: list[Attempt]) -> list[Attempt]:
    """From the top left of the first, which is the main one."""
    upright = parts[0].levelled.matrix

    def place(part: Attempt) -> float:
        middles = np.array([(track.x.mean(), track.y.mean(), 1) for track in part.tracks]).reshape(-1, 3)
        x, y = upright @ [*part.levelled.to_picture @ middles.mean(0), 1] if len(middles) else (0, 0)
        return float(x / 2 + y)

    return sorted(parts, key=place)
