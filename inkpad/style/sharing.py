"""A style that can be given away without giving away what was written."""

from dataclasses import replace

import numpy as np

from inkpad.glyphs.codec import PIECE_OF_POINT, POINTS
from inkpad.ink.ink import Array
from inkpad.style.style import NO_RUN, Style, Templates
from inkpad.style.template_choice import MOST_OWN, best_of_each, kind_of
from inkpad.text.alphabet import EDGE, OTHER

# Enough that the two ends of a join no longer match only each other.
SHIFT, SHEAR, TAIL_SHIFT = 0.04, 0.04, 0.05  # x-heights; slope; x-heights, at the tip of a tail.
TAIL_POINTS, FADE_POINTS = 8, 15  # From a joined end: those that are bent, and those whose width and tone fade.


def without_words(style: Style) -> Style:
    """With its best loose letters only: no runs, neighbours, gaps or order from which the text could be rebuilt."""
    every, random = style.templates, np.random.default_rng()  # Unseeded, so that nobody can undo the shifts.
    loose = np.flatnonzero(every.sound & (every.token != OTHER))
    best = loose[best_of_each(kind_of(every)[loose], every.quality[loose], MOST_OWN)]
    rows = random.permutation(np.append(best, np.flatnonzero(~every.own | (every.token == OTHER))))
    kept = every[rows[np.argsort(every.token[rows], kind="stable")]]
    points, joins = kept.points.copy(), kept.own & (kept.joined_in | kept.joined_out)
    shift, shear, entry, leaving = random.uniform(-1, 1, (4, len(kept), 1)) * joins[:, None]
    along = _from_joined_ends(kept)
    bends = (np.stack([entry, leaving]) * np.maximum(1 - along / TAIL_POINTS, 0) ** 2).sum(0)
    points[..., 1] += SHIFT * shift + SHEAR * shear * points[..., 0] + TAIL_SHIFT * bends
    # A pen's weight runs on through a word, so it would tell which letters belong together.
    fade = np.clip(2 * along.min(0) / FADE_POINTS - 1, 0, 1)[..., None]
    inking = (kept.inking - kept.inking.mean(1, keepdims=True)) * fade
    nothing = np.zeros(len(kept))
    parted = replace(
        kept,
        points=points,
        inking=inking.astype(kept.inking.dtype),
        before=np.where(kept.before == EDGE, EDGE, -1),
        after=np.where(kept.after == EDGE, EDGE, -1),
        serial=np.full(len(kept), NO_RUN),
        regained_before=nothing,
        regained_after=nothing,
        gap_before=kept.gap_before.round(1),
        gap_after=nothing * np.nan,
    )
    return replace(style, templates=parted)


def _from_joined_ends(own: Templates) -> Array:
    """(2, glyphs, POINTS) how many points each lies from the joined entry of its stroke, and from its joined exit."""
    place, piece = np.arange(POINTS), PIECE_OF_POINT[own.pieces]
    entering = own.joined_in[:, None] & (piece == 0)
    leaving = piece == own.exit_piece[:, None]
    return np.stack([np.where(entering, place, np.inf), np.where(leaving, own.exit_point[:, None] - place, np.inf)])
