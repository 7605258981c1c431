"""What every kind of pen reports, in the same units."""

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from inkpad.ink.erasing import without_erased
from inkpad.ink.ink import Ink

CHANNELS = ("T", "F", "OTX", "OTY")


@dataclass(frozen=True, slots=True)
class PenSample:
    """The pen at one moment, from the upright top left of the surface, with y down. NaN is "not measured"."""

    time_ms: float  # Only differences mean anything.
    x_mm: float
    y_mm: float
    down: bool
    pressure: float = math.nan  # 0 to 1
    tilt_x_deg: float = math.nan  # The top of the pen leans right.
    tilt_y_deg: float = math.nan  # It leans towards the writer.
    eraser: bool = False
    near: bool = True  # False once the pen has left, or the tablet is unplugged.

    def gone(self) -> "PenSample":
        """The pen leaving from here."""
        return replace(self, down=False, near=False, pressure=self.pressure * 0)


@dataclass(frozen=True)
class Surface:
    """A tablet's active area, upright."""

    name: str
    width_mm: float
    height_mm: float
    direct: bool  # The pen writes on a screen.


def ink_of(samples: Iterable[PenSample]) -> Ink:
    """The strokes that were not erased. `T` counts from the first point; unmeasured channels are left out."""
    passes = (
        (np.array([(s.x_mm, s.y_mm, s.time_ms, s.pressure, s.tilt_x_deg, s.tilt_y_deg) for s in stroke]), erasing)
        for (down, erasing), stroke in itertools.groupby(samples, lambda s: (s.down, s.eraser))
        if down
    )
    ink = Ink.from_strokes(without_erased(passes), CHANNELS)
    measured = {name: values for name, values in ink.channels.items() if np.isfinite(values).all()}
    return Ink(ink.xy, ink.ends, {**measured, "T": ink.channels["T"] - ink.channels["T"][:1]})
