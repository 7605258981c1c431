"""Accents and signs that no corpus has enough of, as points that a smooth line passes through.

Units are x-heights, y up. "|" lifts the pen; a point given twice is a corner.
"""

import functools

import numpy as np

from inkpad.glyphs.codec import Shapes, sample_pieces
from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.text.alphabet import OTHER

SIGNS = {
    "ß": "-.42,-.35 -.42,.6 -.36,1.5 0,1.88 .32,1.6 .16,1.2 -.1,1.05 -.1,1.05 .38,.84 .48,.36 .18,.02 -.14,.08",
    "£": ".5,1.55 .2,1.82 -.16,1.55 -.18,.8 -.26,.28 -.52,0 -.52,0 -.1,.07 .3,0 .6,.08 | -.52,.88 .26,.92",
    "þ": "-.36,1.8 -.37,.5 -.38,-.85 | -.36,.7 0,1 .38,.7 .26,.16 -.36,.08",
    "Þ": "-.42,1.8 -.43,.9 -.44,0 | -.42,1.38 .16,1.38 .48,.95 .16,.5 -.42,.44",
    "ð": "-.26,1.8 .2,1.36 .42,.66 .24,.1 -.16,.02 -.42,.42 -.16,.9 .36,.78 | -.26,1.26 .42,1.68",
    "\u017f": ".44,1.66 .16,1.86 -.08,1.5 -.1,.7 -.1,0",
    "§": ".3,1.66 0,1.8 -.28,1.5 .06,1.14 .36,.76 .1,.44 | -.06,1.2 -.36,.86 -.04,.5 .28,.1 0,-.2 -.32,-.06",
    "¶": ".5,1.8 -.1,1.8 -.48,1.42 -.24,1 .06,.94 | .06,1.8 .05,-.2 | .42,1.8 .41,-.2",
    "¬": "-.45,.85 .45,.87 .45,.87 .45,.4",
    "¤": "0,1.1 -.3,.8 0,.5 .3,.8 0,1.1 | -.5,1.3 -.22,1 | .5,1.3 .22,1 | -.5,.3 -.22,.6 | .5,.3 .22,.6",
    "¦": "0,1.85 0,1.05 | 0,.6 0,-.25",
    "♡": "0,1.12 -.3,1.56 -.72,1.44 -.74,.9 -.34,.38 0,0 0,0 .38,.42 .76,.96 .72,1.48 .3,1.58 0,1.12",
}


@functools.cache
def draw(path: str) -> Shapes:
    """One glyph, shared between callers: do not change it in place."""
    strokes = [np.array([point.split(",") for point in stroke.split()], float) for stroke in path.split("|")]
    xy: Array = np.concatenate(strokes)
    piece = np.repeat(np.arange(len(strokes)), [len(stroke) for stroke in strokes])
    run = piece + np.cumsum(geometry.step_lengths(xy, np.zeros_like(piece)) == 0)
    for _ in range(3):
        xy, run, source = geometry.subdivide(xy, run)
        piece = piece[source]
    pieces = np.array([len(strokes)])
    return Shapes(sample_pieces(xy, piece, pieces), np.array([OTHER]), pieces, np.array([False]), np.array([-1]))
