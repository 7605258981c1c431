"""From a device's units to upright millimetres, degrees and shares of full pressure."""

import math

import numpy as np

from inkpad.tablet import hardware as hw
from inkpad.tablet.hardware import Axis, Description, Reading
from inkpad.tablet.profiles import LARGEST_MM, SMALLEST_MM, Overrides, Profile
from inkpad.tablet.samples import PenSample, Surface

MM_PER_INCH = 25.4
USUAL_SIZE_MM = (200.0, 125.0)  # For a tablet that gives no clue. Learning a hand does not depend on size.
FINE_TILT_SPAN = 1000  # A tilt axis with more steps counts hundredths of a degree.


class Calibration:
    def __init__(self, description: Description, profile: Profile) -> None:
        self._axes, self._orientation = description.axes, profile.orientation
        if not description.is_pen or min(self._axes[hw.ABS_X].span, self._axes[hw.ABS_Y].span) <= 1:
            raise hw.not_a_pen(description)
        self._curve = np.array(profile.pressure.curve).T
        width, height = _size_mm(description, profile.overrides)
        if self._orientation.rotation % 180:
            width, height = height, width
        direct = description.direct if profile.overrides.direct is None else profile.overrides.direct
        self.surface = Surface(description.name, width, height, direct)

    def sample(self, reading: Reading, left_handed: bool) -> PenSample:
        """A left-hander turns a tablet round, but not a screen."""
        turned = left_handed and not self.surface.direct
        across, along = _share(reading.x, self._axes[hw.ABS_X]), _share(reading.y, self._axes[hw.ABS_Y])
        across, along = self._upright(across - 0.5, along - 0.5, turned)
        tilt_x = _degrees(reading.tilt_x, self._axes.get(hw.ABS_TILT_X))
        tilt_y = _degrees(reading.tilt_y, self._axes.get(hw.ABS_TILT_Y))
        return PenSample(
            reading.time_ms,
            (across + 0.5) * self.surface.width_mm,
            (along + 0.5) * self.surface.height_mm,
            reading.down,
            self._pressure(reading),
            *self._upright(tilt_x, tilt_y, turned),
            eraser=reading.eraser,
            near=reading.near,
        )

    def _upright(self, x: float, y: float, turned: bool) -> tuple[float, float]:
        if self._orientation.mirror:
            x = -x
        for _ in range(self._orientation.rotation // 90 + 2 * turned):
            x, y = -y, x
        return x, y

    def _pressure(self, reading: Reading) -> float:
        axis = self._axes.get(hw.ABS_PRESSURE)
        if axis is None or axis.span <= 0:
            return math.nan
        return float(np.interp(_share(reading.pressure, axis), *self._curve)) if reading.down else 0.0


def _share(value: int, axis: Axis) -> float:
    """Not clamped: screens sense a little beyond their declared edge."""
    return (value - axis.minimum) / axis.span


def _size_mm(description: Description, overrides: Overrides) -> tuple[float, float]:
    if overrides.size_mm:
        return overrides.size_mm
    x, y = description.axes[hw.ABS_X], description.axes[hw.ABS_Y]
    fallback = overrides.fallback_units_per_mm or 0
    # The kernel's protocol IV driver declares lines an inch.
    per_inch = (x.resolution / MM_PER_INCH, y.resolution / MM_PER_INCH) if description.bus == hw.BUS_RS232 else (0, 0)
    for per_x, per_y in ((x.resolution, y.resolution), per_inch, (fallback, fallback)):
        if all(per > 0 and SMALLEST_MM <= axis.span / per <= LARGEST_MM for axis, per in ((x, per_x), (y, per_y))):
            return x.span / per_x, y.span / per_y
    if x.span == y.span:  # Both axes are stretched to one range, so the units are not square.
        return USUAL_SIZE_MM
    mm_per_unit = USUAL_SIZE_MM[0] / max(x.span, y.span)
    return x.span * mm_per_unit, y.span * mm_per_unit


def _degrees(value: int | None, axis: Axis | None) -> float:
    if axis is None or axis.span <= 0:
        return math.nan
    upright = 0 if axis.minimum < 0 else (axis.minimum + axis.maximum + 1) // 2
    steps = 0 if value is None else value - upright
    if axis.resolution > 0:
        return math.degrees(steps / axis.resolution)
    return steps / 100 if axis.span > FINE_TILT_SPAN else float(steps)
