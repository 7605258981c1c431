"""A style that can be given away without giving away what was written."""

from dataclasses import replace

import numpy as np

from inkpad.style.keeping import MOST_OWN, best_of_each, kind_of
from inkpad.style.style import NO_RUN, Style
from inkpad.text.alphabet import EDGE, OTHER

SHIFT, SHEAR = 0.03, 0.03  # x-heights, and slope: enough that the two ends of a join no longer match only each other.


def without_words(style: Style) -> Style:
    """With its best loose letters only: no runs, neighbours, gaps or order from which the text could be rebuilt."""
    every, random = style.templates, np.random.default_rng()  # Unseeded, so that nobody can undo the shifts.
    loose = np.flatnonzero(every.sound & (every.token != OTHER))
    best = loose[best_of_each(kind_of(every)[loose], every.quality[loose], MOST_OWN)]
    rows = random.permutation(np.append(best, np.flatnonzero(~every.own | (every.token == OTHER))))
    kept = every[rows[np.argsort(every.token[rows], kind="stable")]]
    points, joins = kept.points.copy(), kept.own & (kept.joined_in | kept.joined_out)
    shift, shear = random.uniform(-1, 1, (2, len(kept), 1)) * joins[:, None]
    points[..., 1] += SHIFT * shift + SHEAR * shear * points[..., 0]
    nothing = np.zeros(len(kept))
    parted = replace(
        kept,
        points=points,
        before=np.where(kept.before == EDGE, EDGE, -1),
        after=np.where(kept.after == EDGE, EDGE, -1),
        serial=np.full(len(kept), NO_RUN),
        regained_before=nothing,
        regained_after=nothing,
        gap_before=kept.gap_before.round(1),
        gap_after=nothing * np.nan,
    )
    return replace(style, templates=parted)
