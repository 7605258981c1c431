"""Turns evdev events, live or recorded, into readings."""

from collections.abc import Iterable, Mapping

from inkpad.tablet import hardware as hw
from inkpad.tablet.hardware import Description, Event, Reading

# Shares of the pressure range at which the tip goes down and comes up, where BTN_TOUCH cannot be asked.
PRESS, RELEASE = 0.05, 0.01
CORNER = 0.05  # Of each axis. A pen that reaches 0, 0 from farther away in one frame has really left.


class Decoder:
    """Only changes are sent, so this keeps the state of every key and axis."""

    def __init__(self, description: Description) -> None:
        self._description = description
        self._values = {code: axis.value for code, axis in description.axes.items() if axis.value is not None}
        self._keys: set[int] = set()
        self._frame: list[Event] = []
        self._last = Reading(0, 0, 0, down=False, near=False)
        self._skipping = self._zeroed = False
        self._touch_is_known = hw.BTN_TOUCH in description.keys
        self.out_of_step = False  # Events were dropped: call `seed` if the device can be asked.

    def seed(self, keys: Iterable[int], values: Mapping[int, int]) -> None:
        self._keys, self._values = set(keys), dict(values)
        self._touch_is_known, self.out_of_step = hw.BTN_TOUCH in self._description.keys, False

    def feed(self, events: Iterable[Event]) -> list[Reading]:
        readings = []
        for event in events:
            time_ms, kind, code, _ = event
            if kind != hw.EV_SYN:
                self._frame.append(event)
            elif code == hw.SYN_DROPPED:
                readings += self._forget()
            elif code == hw.SYN_REPORT:
                if not self._skipping:
                    readings += self._close_frame(time_ms)
                self._frame, self._skipping = [], False
        return readings

    def leave(self) -> list[Reading]:
        """Take a hovering pen to have left."""
        if self._last.down or not self._last.near:
            return []
        self._last = self._last._replace(near=False)
        return [self._last]

    def _forget(self) -> list[Reading]:
        """End the stroke, and trust no position or contact until it is sent again: a stale one would draw a line."""
        self._skipping = self.out_of_step = True
        self._touch_is_known = False
        for code in (hw.ABS_X, hw.ABS_Y, hw.ABS_PRESSURE):
            self._values.pop(code, None)
        was_down, self._last = self._last.down, self._last._replace(down=False)
        return [self._last] if was_down else []

    def _close_frame(self, time_ms: float) -> list[Reading]:
        moved = released_tool = False
        for _, kind, code, value in self._frame:
            if kind == hw.EV_ABS:
                self._values[code] = value
                moved |= code in (hw.ABS_X, hw.ABS_Y)
            elif kind == hw.EV_KEY:
                (self._keys.add if value else self._keys.discard)(code)
                self._touch_is_known |= code == hw.BTN_TOUCH
                released_tool |= code in hw.PEN_TOOLS and not value
        x, y, last = self._values.get(hw.ABS_X), self._values.get(hw.ABS_Y), self._last
        touching = self._touching()
        # Some pens never announce themselves, and a recording may start after the announcement.
        unannounced = (moved or touching or last.near) and not (released_tool or self._keys & hw.OTHER_TOOLS)
        near = bool(self._keys & hw.PEN_TOOLS) or unannounced
        self._zeroed = x == y == 0 and (self._zeroed or (last.near and not self._in_corner(last)) or not near)
        if not near or self._zeroed:
            self._last = last._replace(time_ms=time_ms, down=False, near=False)
            return [self._last] if last.near else []
        if x is None or y is None:
            return []
        eraser = last.eraser if last.down and touching else hw.BTN_TOOL_RUBBER in self._keys
        tilts = self._values.get(hw.ABS_TILT_X), self._values.get(hw.ABS_TILT_Y)
        self._last = Reading(time_ms, x, y, touching, True, eraser, self._values.get(hw.ABS_PRESSURE, 0), *tilts)
        return [self._last]

    def _touching(self) -> bool:
        if self._touch_is_known:
            return hw.BTN_TOUCH in self._keys
        axis = self._description.axes.get(hw.ABS_PRESSURE)
        if axis is None or hw.ABS_PRESSURE not in self._values:
            return False
        return self._values[hw.ABS_PRESSURE] - axis.minimum > (RELEASE if self._last.down else PRESS) * axis.span

    def _in_corner(self, reading: Reading) -> bool:
        axes = self._description.axes
        return abs(reading.x) <= CORNER * axes[hw.ABS_X].span and abs(reading.y) <= CORNER * axes[hw.ABS_Y].span
