"""The chance in each line of a page. It drifts, since a person writes each line under the last."""

import math
from collections.abc import Iterable
from random import Random
from typing import NamedTuple

WILDEST = 2.0  # Standard deviations. A page keeps room for this.
# How much of each draw is carried on to the next line.
MEMORY = {"margin": 0.45, "size": 0.6, "drop": 0.6, "slope": 0.65, "bow": 0.6, "gaps": 0.5}


class Sway(NamedTuple):
    """Drafts store it. Those in `MEMORY` are in standard deviations; `depth` aside, the rest run from 0 to 1."""

    late: float
    first_phase: float
    second_phase: float
    stop: float = 1.0
    depth: float = 0.0  # Lines since the last blank one.
    margin: float = 0.0
    size: float = 0.0
    drop: float = 0.0
    slope: float = 0.0
    bow: float = 0.0
    gaps: float = 0.0


class Swayer:
    """Draws each line's sway, once any that are `kept` have been used."""

    def __init__(self, random: Random, kept: Iterable[Sway] = ()) -> None:
        self._draw, self._kept = random.random, iter(kept)

    def after(self, above: Sway | None, *, blank: bool) -> Sway:
        """For the line below one with this sway, which may be `blank`."""
        if kept := next(self._kept, None):
            return kept
        draw, drifting = self._draw, {}
        for name, memory in MEMORY.items():
            fresh = (draw() - draw()) * math.sqrt(6)
            # The top of the paper steadies the first line.
            value = memory * (getattr(above, name) if above else 0) + math.sqrt(1 - memory**2) * fresh
            drifting[name] = max(-WILDEST, min(value, WILDEST))
        return Sway(draw(), draw(), draw(), draw(), above.depth + 1 if above and not blank else 0, **drifting)
