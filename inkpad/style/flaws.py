"""Bad cuts that are so common in the corpus that the networks learned to accept them."""

import string
from dataclasses import replace

import numpy as np

from inkpad.glyphs.codec import PIECE_OF_POINT, POINTS, Glyphs, Shapes, sample_pieces
from inkpad.glyphs.drawings import draw
from inkpad.glyphs.tails import find_tails, without_links
from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.text import alphabet
from inkpad.text.alphabet import BARRED, token_mask
from inkpad.text.marks import MARKS

# Lengths are in x-heights.
SHORTEST_BRIDGE, SHORTEST_BAR = 0.12, 0.3  # The flat stroke that leaves b, v or w, and the bar of a t.
SPECK, SPECK_CLEARANCE = 0.6, 0.4  # A piece this small, and this far from the rest, is another letter's dot.
DOT_ASIDE, WIDEST_DOT, BAR_REACH = 0.35, 0.45, 0.95  # Dots and bars are drawn in to these limits about their stems.
LEAST_DOWNSTROKE, MOST_SAG = 0.2, 0.4  # A join that comes from above falls a little before the letter begins.
STEMMED, SHORTEST_STEM, MOST_RAISE, STEM_REACH = token_mask("hd"), 1.4, 0.35, 0.3
ASCENDER_TOP = 1.4  # A downstroke that starts above this is an ascender.
# A join that is cut in the wrong place gives one letter a downstroke of the next, and then "n" reads as "m".
DOWNSTROKES = {"eijlt": (1, 1), "crvo": (1, 2), "nuhy": (2, 2), "ad": (2, 4), "w": (2, 3), "m": (3, 3)}
BRIDGED = token_mask("bvw")  # Cut before the flat stroke that leaves them, they read as l, i and u.
ONE_DOT, ONE_ASCENDER, DOT_ABOVE = token_mask("ij"), token_mask("bhk"), "\u0307"
NO_DOT = token_mask(string.ascii_lowercase + string.digits) & ~ONE_DOT & ~BARRED
STANDING, AFLOAT = token_mask(string.ascii_letters + string.digits), 0.6  # Above it: a superscript, or a fragment.
UNBROKEN, IN_TWO = token_mask("|/\\-_().,'"), token_mask('!?:;="')


def flawed(shapes: Shapes) -> Array:
    """Those that are likely to be misread."""
    bridgeless = BRIDGED[shapes.token] & shapes.joined_out & (find_tails(shapes).exit_length < SHORTEST_BRIDGE)
    narrow_mark = np.ptp(shapes.points[:, POINTS // 2 :, 0], axis=1) < SHORTEST_BAR
    floating = shapes.points[:, POINTS // 2 :, 1].min(1) > 0.7  # Some write the bar first, and the stem is narrow too.
    return bridgeless | (BARRED[shapes.token] & (shapes.pieces == 2) & narrow_mark & floating) | _wrong_humps(shapes)


def _wrong_humps(shapes: Shapes) -> Array:
    limits = np.tile([0, POINTS], (alphabet.TOKENS, 1))
    for letters, span in DOWNSTROKES.items():
        limits[alphabet.tokens(letters)] = span
    (count, tall), (least, most) = _downstrokes(shapes), limits[shapes.token].T
    # A bar that was written first, or that loops from the stem, may fall too.
    most = most + (BARRED[shapes.token] & (shapes.pieces == 1))
    wrong = (count < least) | (count > most) | (ONE_ASCENDER[shapes.token] & (tall > 1))
    return wrong & (shapes.joined_in | shapes.joined_out)


def _downstrokes(shapes: Shapes) -> list[Array]:
    """(glyphs,) twice: how many downstrokes each body has, and how many of them are ascenders."""
    y, piece = shapes.points[..., 1], PIECE_OF_POINT[shapes.pieces]
    body = (np.diff(piece, axis=1, append=-1) == 0) & ~((ONE_DOT | BARRED)[shapes.token, None] & (piece > 0))
    falls = (np.maximum(-np.diff(y, axis=1, append=y[:, -1:]), 0) * body).ravel()
    starts, _ = geometry.runs(falls > 0)
    downstroke = np.add.reduceat(falls, starts) > np.where(starts % POINTS, LEAST_DOWNSTROKE, MOST_SAG)
    ascender = downstroke & (y.ravel()[starts] > ASCENDER_TOP) & (piece.ravel()[starts] == 0)
    return [np.bincount(starts // POINTS, counted, len(shapes)) for counted in (downstroke, ascender)]


def broken(shapes: Shapes) -> Array:
    """An i without one dot, a t with no bar, a sign in too many or few parts, or a letter with a speck or afloat."""
    (above, specks), step = _loose_pieces(shapes), np.abs(np.diff(shapes.points, axis=1))
    across = (step[..., 0] * (step[..., 0] > step[..., 1]) * (shapes.points[:, 1:, 1] > 0.45)).sum(1)
    return (
        (ONE_DOT[shapes.token] & (above != 1))
        | (NO_DOT[shapes.token] & (specks > 0))
        | (STANDING[shapes.token] & (shapes.points[..., 1].min(1) > AFLOAT))
        | (IN_TWO[shapes.token] & (shapes.pieces != 2))
        | (UNBROKEN[shapes.token] & (shapes.pieces > 1))
        | (BARRED[shapes.token] & (shapes.pieces == 1) & (across < SHORTEST_BAR))
    )


def _loose_pieces(shapes: Shapes) -> tuple[Array, Array]:
    """(glyphs,) twice: how many pieces lie above the body, and how many are specks away from the rest."""
    piece, y = PIECE_OF_POINT[shapes.pieces], shapes.points[..., 1]
    above, specks = np.zeros((2, len(shapes)), np.int64)
    for number in range(shapes.pieces.max()):
        rows = np.flatnonzero(shapes.pieces > max(number, 1))
        points, own = shapes.points[rows], piece[rows] == number
        low, high = points.min(1, where=own[..., None], initial=99), points.max(1, where=own[..., None], initial=-99)
        above[rows] += low[:, 1] > np.max(y[rows], 1, where=piece[rows] == (number == 0), initial=-99) - 0.1
        apart = np.min(np.linalg.norm(points - (low + high)[:, None] / 2, axis=2), 1, where=~own, initial=99)
        specks[rows] += ((high - low).max(1) < SPECK) & (apart > SPECK_CLEARANCE)
    return above, specks


def mended(glyphs: Glyphs) -> Glyphs:
    """With each dot and bar in place. One that was flung over the old neighbours would strike through the new ones."""
    glyphs, half = _raised(_dotted(glyphs)), POINTS // 2
    points, (stem, mark) = glyphs.points, np.split(glyphs.points, 2, axis=1)
    loose = (glyphs.pieces == 2) & (glyphs.exit_piece < 1)
    nearest = np.abs(stem[..., 1] - mark[..., 1].mean(1, keepdims=True)).argmin(1)
    aside = mark[..., 0] - stem[np.arange(len(stem)), nearest, :1]
    left, right = aside.min(1, keepdims=True), aside.max(1, keepdims=True)
    dots = loose & ONE_DOT[glyphs.token] & (mark[..., 1].min(1) > stem[..., 1].max(1))
    bars = loose & BARRED[glyphs.token] & (np.ptp(mark[..., 0], axis=1) > np.ptp(mark[..., 1], axis=1))
    middle = (left + right) / 2
    dot = middle.clip(-DOT_ASIDE, DOT_ASIDE) + (aside - middle) * WIDEST_DOT / np.maximum(right - left, WIDEST_DOT)
    bar = aside * BAR_REACH / np.maximum(np.where(aside < 0, -left, right), BAR_REACH)
    points[:, half:, 0] += np.select([dots[:, None], bars[:, None]], [dot - aside, bar - aside])
    return glyphs


def _raised(glyphs: Glyphs) -> Glyphs:
    """With the stem of each h and d clear of the small letters, or they would read as n and a."""
    points, rows = glyphs.points.copy(), np.flatnonzero(STEMMED[glyphs.token])
    x, y = np.moveaxis(points[rows], -1, 0)
    top = y.argmax(1)[:, None]
    stem_x, height = np.take_along_axis(x, top, 1), np.take_along_axis(y, top, 1)
    along = np.clip(2 * y / np.maximum(height, 0.5) - 1, 0, 1) * np.exp(-(((x - stem_x) / STEM_REACH) ** 2))
    points[rows, :, 1] += np.clip(SHORTEST_STEM - height, 0, MOST_RAISE) * along
    return replace(glyphs, points=points)


def _dotted(glyphs: Glyphs) -> Glyphs:
    """With a dot over each i and j that has none."""
    points, bare = glyphs.points.copy(), ONE_DOT[glyphs.token] & (glyphs.pieces == 1)
    for index, kept in zip(np.flatnonzero(bare), without_links(glyphs[bare]), strict=True):
        x, y = points[index, np.where(kept, points[index, :, 1], -np.inf).argmax()]
        dot = draw(MARKS[DOT_ABOVE].path).points[0] + [x, max(y, 1)]
        points[index] = sample_pieces(np.vstack([points[index], dot]), np.repeat([0, 1], POINTS), np.array([2]))[0]
    inking = np.where(
        bare[:, None, None], np.pad(glyphs.inking[:, ::2], ((0, 0), (0, POINTS // 2), (0, 0))), glyphs.inking
    )
    return replace(glyphs, points=points, pieces=glyphs.pieces + bare, inking=inking)
