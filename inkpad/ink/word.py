"""One written word, as layout takes it from any writer."""

from dataclasses import dataclass

from inkpad.ink.ink import Ink


@dataclass(frozen=True, eq=False)
class Word:
    """Lengths are in x-heights, with y down. The word starts at x = 0 on the baseline, and loops may overhang."""

    ink: Ink
    width: float
    left: float  # Furthest ink.
    right: float
    space: float  # The gap that the writer would leave before it.
