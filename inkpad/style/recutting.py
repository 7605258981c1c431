"""Moves the cut between two letters where one of them plainly holds part of the other."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from inkpad.align.cutting import Letter
from inkpad.align.extraction import glyphs_of
from inkpad.align.guidelines import Zones, fit_guidelines, measure_slant
from inkpad.glyphs import codec
from inkpad.ink.ink import Array
from inkpad.runtime.models import Models
from inkpad.style.flaws import broken, flawed
from inkpad.style.quality import FLAW_COST, LEGIBILITY_WEIGHT, legibility, pictures_of
from inkpad.text.alphabet import LETTERS, OTHER

# Scores are log odds, 0 for a plain letter.
SUSPECT = -2.0  # A pair that scores less is tried with other cuts.
PLAIN = -1.2  # A letter gives up ink only if it then scores more.
LEAST_GAIN, MOST_LOSS = 1.8, 0.3  # For the pair, and for the letter that takes the ink.
NO_INK, FOUND = -12.0, -3.0  # A letter that has none; and the least that it must score with the ink that it is given.
# In a trace's points.
LEAST_PIECE, LEAST_MOVE, FURTHEST_MOVE = 8, 8, 110

Pair = tuple[Letter, Letter]


def recut(letters: list[Letter], follows: Array, xy: Array, zones: Zones, models: Models) -> None:
    """Change `letters` in place. `follows` is true for each whose cut from the one before may move."""
    xy = _upright(letters, xy, zones)
    scores = _scores(letters, xy, models)
    for parity in (1, 0, 1):
        ways = [
            (index, pair)
            for index in np.flatnonzero(follows).tolist()
            if index % 2 == parity and scores[index - 1] + scores[index] < SUSPECT
            for pair in _other_cuts(letters[index - 1], letters[index], xy)
        ]
        tried = _scores([letter for _, pair in ways for letter in pair], xy, models).reshape(-1, 2)
        best: dict[int, tuple[Pair, Array]] = {}
        for (index, pair), new in zip(ways, tried, strict=True):
            old, giver = scores[index - 1 : index + 1], int(_points(pair[0]) > _points(letters[index - 1]))
            sound = new[giver] > PLAIN and new[1 - giver] > min(old[1 - giver] - MOST_LOSS, PLAIN)
            sound &= old[1 - giver] > NO_INK or (new[1 - giver] > FOUND and LETTERS[pair[1 - giver].token])
            if sound and new.sum() > (best[index][1].sum() if index in best else old.sum() + LEAST_GAIN):
                best[index] = pair, new
        for index, (pair, new) in best.items():
            letters[index - 1 : index + 1], scores[index - 1 : index + 1] = pair, new


def _upright(letters: Sequence[Letter], xy: Array, zones: Zones) -> Array:
    """The trace on its own guidelines, as the reader expects glyphs."""
    bodies = [xy[letter.body] for letter in letters if letter.has_ink()]
    x, heights = np.split(
        np.array([(body[:, 0].mean(), body[:, 1].min(), body[:, 1].max()) for body in bodies]), [1], 1
    )
    tokens = np.array([letter.token for letter in letters if letter.has_ink()])
    level = fit_guidelines(x[:, 0], heights, tokens, zones, 1.0).normalise(xy)
    steps = np.concatenate(
        [np.diff(level[piece], axis=0) for letter in letters for piece in letter.pieces + letter.marks]
    )
    return codec.upright(level, measure_slant(steps))


def _scores(letters: Sequence[Letter], xy: Array, models: Models) -> Array:
    """(letters,) 0 for one that the reader does not know."""
    scores = np.array([0.0 if letter.has_ink() else NO_INK for letter in letters])
    if rows := [index for index, letter in enumerate(letters) if letter.has_ink() and letter.token != OTHER]:
        nothing = np.zeros(len(rows), np.int64)
        glyphs = glyphs_of([letters[index] for index in rows], xy, nothing, nothing, nothing, 0)
        faults = FLAW_COST * (flawed(glyphs) | broken(glyphs))
        scores[rows] = LEGIBILITY_WEIGHT * legibility(pictures_of(glyphs), glyphs.token, models) - faults
    return scores


def _points(letter: Letter) -> int:
    return sum(map(len, letter.pieces + letter.marks))


def _other_cuts(left: Letter, right: Letter, xy: Array) -> Iterator[Pair]:
    """With a loose stroke handed over, or with the cut at another place where the pen moves on to the right."""
    if OTHER in (left.token, right.token):
        return
    for stroke in left.spare_strokes():
        yield _without(left, stroke), _with(right, stroke)
    for stroke in right.spare_strokes():
        yield _with(left, stroke), _without(right, stroke)
    if left.joined_out and right.joined_in:
        shared = np.concatenate([left.pieces[-1][:-1], right.pieces[0]])
        yield from _cuts_of(
            shared, len(left.pieces[-1]) - 1, _without(left, left.pieces[-1]), _without(right, right.pieces[0]), xy
        )
    elif not (left.joined_out or right.joined_in):
        for last in left.pieces[-1:]:
            yield from _cuts_of(last, len(last) - 1, _without(left, last), right, xy)
        for first in right.pieces[:1]:
            yield from _cuts_of(first, 0, left, _without(right, first), xy)


def _cuts_of(stroke: Array, now: int, left: Letter, right: Letter, xy: Array) -> Iterator[Pair]:
    """Ways to share a stroke between letters that have none of it: in the middle of each rise to the right."""
    step = np.diff(xy[stroke], axis=0)
    linking = (step[:, 0] > 0) & (step[:, 1] > -0.3 * step[:, 0]) & (xy[stroke[1:], 1] < 1.2)
    edges = np.flatnonzero(np.diff(linking, prepend=False, append=False)).reshape(-1, 2)
    for cut in edges[np.ptp(edges, axis=1) > 2].mean(1).astype(int).tolist():
        if LEAST_PIECE <= cut < len(stroke) - LEAST_PIECE and LEAST_MOVE <= abs(cut - now) <= FURTHEST_MOVE:
            yield (
                replace(left, pieces=[*left.pieces, stroke[: cut + 1]], joined_out=True),
                replace(right, pieces=[stroke[cut:], *right.pieces], joined_in=True),
            )
    if left.pieces and now > 0:
        yield replace(left, joined_out=False), replace(right, pieces=[stroke, *right.pieces], joined_in=False)
    if right.pieces and now < len(stroke) - 1:
        yield replace(left, pieces=[*left.pieces, stroke], joined_out=False), replace(right, joined_in=False)


def _without(letter: Letter, stroke: Array) -> Letter:
    (less := replace(letter)).give_up(stroke)
    return less


def _with(letter: Letter, stroke: Array) -> Letter:
    return replace(letter, marks=[*letter.marks, stroke]) if letter.pieces else replace(letter, pieces=[stroke])
