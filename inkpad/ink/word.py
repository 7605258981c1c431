"""One written word, as layout takes it from any writer."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inkpad.ink.ink import Array, Ink

BOXED_BEARING = 0.22  # Capitals, digits and signs stand further apart within words, so they must between words too.
SIDE_BEARING = 0.5  # How much less a stroke counts towards a word's width for each x-height outside the small letters.


@dataclass(frozen=True, eq=False)
class Word:
    """Lengths are in x-heights, with y down. The word starts at x = 0 on the baseline, and loops may overhang."""

    ink: Ink
    width: float
    left: float  # Furthest ink.
    right: float
    space: float  # The gap that the writer would leave before it.

    @cached_property
    def span(self) -> tuple[float, float]:
        """The y of its highest ink, and of its lowest."""
        return float(self.ink.xy[:, 1].min()), float(self.ink.xy[:, 1].max())


def overhang(height: Array) -> Array:
    """How far ink at these heights above the baseline may reach past its word's edges."""
    return SIDE_BEARING * np.maximum(np.abs(height - 0.5) - 0.5, 0)
