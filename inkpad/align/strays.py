"""Finds the owner of a dot or bar that was cut with the wrong letter, and drops ink that is no letter's."""

import string
from collections.abc import Sequence

import numpy as np

from inkpad.align.cutting import Letter, crosses, dots
from inkpad.ink.ink import Array
from inkpad.text.alphabet import BARRED, LOWER_CASE, token_mask

# Lengths are in a trace's units, which are about an x-height.
SPECK, LONGEST_BAR = 0.6, 2.5
CLEARANCE = 0.25  # A piece that stays this far from the rest of its letter is not part of it.
NEIGHBOURS = 2  # How many letters away a dot or bar may have been put.
ONE_DOT, ALPHANUMERIC = token_mask("ij"), token_mask(string.ascii_letters + string.digits)


def return_marks(letters: Sequence[Letter], xy: Array) -> None:
    """Give each bare i, j and t the mark that a neighbour holds. A picture does not show when the pen made it."""
    for index, stem in enumerate(letters):
        if len(stem.pieces) != 1 or stem.marks or not (ONE_DOT | BARRED)[stem.token]:
            continue
        belongs = dots if ONE_DOT[stem.token] else crosses
        found = [
            (abs(xy[stroke, 0].mean() - xy[stem.body, 0].mean()), other, stroke)
            for other in letters[max(0, index - NEIGHBOURS) : index + NEIGHBOURS + 1]
            if LOWER_CASE[other.token] and len(other.pieces + other.marks) > 1 + (ONE_DOT | BARRED)[other.token]
            for stroke in other.spare_strokes()
            if np.ptp(xy[stroke], axis=0).max() < LONGEST_BAR and belongs(stroke, stem, xy)
        ]
        if found:
            _, other, stroke = min(found, key=lambda candidate: candidate[0])
            other.give_up(stroke)
            stem.marks.append(stroke)


def drop_strays(letters: Sequence[Letter], xy: Array) -> None:
    """Dirt, another letter's dot and the tip of a loop from the next line should not cost a letter its place."""
    for letter in letters:
        if not (ALPHANUMERIC[letter.token] and (spare := letter.spare_strokes())):
            continue
        main = max(letter.pieces, key=len)
        strays = [stroke for stroke in spare if stroke is not main and _is_stray(stroke, main, letter, xy)]
        if ONE_DOT[letter.token]:
            top = xy[main[xy[main, 1].argmax()]]
            above = [stroke for stroke in strays if xy[stroke, 1].min() > top[1]]
            dot = min(above, key=lambda stroke: np.hypot(*(xy[stroke].mean(0) - top)), default=None)
            strays = [stroke for stroke in strays if stroke is not dot]
        for stroke in strays:
            letter.give_up(stroke)


def _is_stray(stroke: Array, main: Array, letter: Letter, xy: Array) -> bool:
    own, rest = xy[stroke], xy[np.concatenate([s for s in letter.pieces + letter.marks if s is not stroke])]
    if np.abs(own[::2, None] - xy[main[::2]]).max(2).min() < CLEARANCE:
        return False
    if np.ptp(own, axis=0).max() < SPECK:
        middle, inside = own.mean(0), rest if not LOWER_CASE[letter.token] else xy[main]
        return bool(((middle < inside.min(0)) | (middle > inside.max(0))).any()) and not (
            BARRED[letter.token] and len(letter.pieces + letter.marks) == 2
        )
    beyond = max(own[:, 1].min() - rest[:, 1].max(), rest[:, 1].min() - own[:, 1].max())
    return bool(LOWER_CASE[letter.token] and not BARRED[letter.token] and beyond > CLEARANCE)
