"""The accents and strokes that can be added to a letter. `glyphs.drawings` says how a path is written."""

from typing import NamedTuple


class Mark(NamedTuple):
    """Drawn about a point of its letter's ink: `height` from bottom (0) to top (1), `side` from left to right."""

    path: str
    height: float = 1.0
    side: float = 0.5
    stacks: bool = True  # It stands clear above or below, and the next mark there stands beyond it.
    spans: bool = False  # Its path is in shares of the letter's box, from the box's middle.

    @property
    def detached(self) -> bool:
        """Whether people write it clear above its letter or hanging below, where it can be told from the letter."""
        return not self.spans and (self.stacks or not self.height)


def _touching(path: str, height: float, side: float = 0.5) -> Mark:
    return Mark(path, height, side, stacks=False)


# Keyed by the combining character of that meaning.
MARKS = {
    "\u0300": Mark("-.22,.72 -.02,.5 .14,.3"),  # grave
    "\u0301": Mark("-.1,.3 .06,.52 .26,.74"),  # acute
    "\u0302": Mark("-.3,.3 0,.68 0,.68 .3,.3"),  # circumflex
    "\u0303": Mark("-.42,.34 -.2,.56 .16,.36 .42,.58"),  # tilde
    "\u0304": Mark("-.38,.38 0,.41 .38,.42"),  # macron
    "\u0306": Mark("-.3,.66 -.18,.38 .16,.37 .3,.66"),  # breve
    "\u0307": Mark("-.02,.47 .02,.41"),  # dot above
    "\u0308": Mark("-.24,.49 -.22,.39 | .22,.5 .24,.4"),  # diaeresis
    "\u0309": Mark("-.16,.7 .04,.82 .18,.66 .02,.48 0,.3"),  # hook above
    "\u030a": Mark(".04,.72 -.17,.62 -.17,.36 .04,.27 .21,.48 .04,.72"),  # ring
    "\u030b": Mark("-.24,.3 -.04,.74 | .14,.3 .36,.74"),  # double acute
    "\u030c": Mark("-.28,.68 0,.3 0,.3 .3,.7"),  # caron
    "\u0312": Mark(".1,.76 -.04,.56 -.03,.32"),  # turned comma above
    "\u0315": _touching(".3,.34 .32,.1 .22,-.14", 1, 1),  # comma above right
    "\u031b": _touching("-.04,-.1 .22,0 .32,.2 .24,.4", 1, 1),  # horn
    "\u0323": Mark("-.02,-.34 .02,-.4", 0),  # dot below
    "\u0326": Mark(".06,-.26 .05,-.46 -.1,-.68", 0),  # comma below
    "\u0327": _touching(".02,0 -.02,-.2 -.02,-.2 .2,-.34 .1,-.56 -.2,-.58", 0),  # cedilla
    "\u0328": _touching("0,.04 -.2,-.26 -.1,-.5 .18,-.48", 0, 0.85),  # ogonek
    "\u0321": _touching("0,.15 0,-.4 -.14,-.75 -.46,-.72", 0, 0.95),  # the hook of an eng
    "\u0329": _touching("0,0 0,-.9 -.04,-1.7", 0.85, 0),  # the tail of a micro sign
    "\u0331": Mark("-.45,-.28 .45,-.26", 0),  # bar below
    "\u0335": _touching("-.36,-.02 .4,.03", 0.76, 0.6),  # bar through an ascender
    "\u0336": _touching("-.3,-.02 .46,.02", 0.48, 0),  # bar through a stem
    "\u0334": _touching("-.34,-.02 .38,.02", 0.3, 0.4),  # low bar through a t
    "\u0337": _touching("-.46,-.2 .5,.26", 0.52, 0.5),  # stroke through an l
    "\u0338": Mark(".55,.72 -.55,-.72", spans=True),  # stroke through an o
    "\u0305": Mark("-.68,.26 .68,.28", spans=True),  # bar through an H
    "\u0333": Mark("-.72,.1 .22,.11 | -.72,-.1 .16,-.09", spans=True),  # the bars of a euro sign
    "\u033f": Mark("-.4,-.06 .42,-.05 | -.4,-.26 .42,-.25", spans=True),  # the bars of a yen sign
    "\u20d2": Mark(".06,.85 0,-.85", spans=True),  # the line of a cent sign
    "\u20dd": Mark(".1,.92 -.72,.62 -.98,-.1 -.5,-.82 .4,-.84 1,-.1 .72,.66 .1,.92", spans=True),  # enclosing circle
}
