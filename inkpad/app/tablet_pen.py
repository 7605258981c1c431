"""Places a tablet's samples in the window."""

import math
import statistics
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from inkpad.tablet.samples import PenSample
from inkpad.tablet.stream import PenStream

Size = tuple[float, float]
SIGHTINGS = 41


class TabletPen:
    """A separate tablet covers the whole window, at one scale both ways, so it reaches the box and the buttons.

    A pen on a screen must stay under its tip. The desktop already puts its pointer there, which shows where the
    window lies; so that pen is never grabbed. A window that fills the screen needs no such sighting.
    """

    def __init__(self, wake: Callable[[], None], **source: Any) -> None:
        """`source` is as for `PenStream`."""
        self._waiting: deque[PenSample] = deque()
        self._wake, self._replays = wake, bool(source.get("replay"))
        self.stream = PenStream(self._deliver, changed=wake, **source)
        self._wanted = False
        self._last: PenSample | None = None
        self._offsets: deque[Size] = deque(maxlen=SIGHTINGS)
        self.points_per_mm = 1.0
        self._fills_screen = False

    @property
    def on_screen(self) -> bool:
        return bool(self.stream.surface and self.stream.surface.direct and not self._replays)

    @property
    def has_samples(self) -> bool:
        return bool(self._waiting)

    @property
    def in_use(self) -> bool:
        """Whether it is moving the pointer, so that the desktop's echo of it and any palm must be ignored."""
        return bool(self._last and self._last.near and self._heeded)

    @property
    def _heeded(self) -> bool:
        return self._replays or (self._wanted and (bool(self._offsets) or self._fills_screen or not self.on_screen))

    def want(self, wanted: bool) -> None:
        """Where it is not wanted, it is the desktop's pointer like any mouse."""
        self._wanted = wanted
        self.stream.set_grab(wanted and not self.on_screen)

    def sighted(self, x: float, y: float) -> None:
        """The desktop's pointer is here."""
        if self.on_screen and (last := self._last) and last.near and not last.down:
            self._offsets.append((x - last.x_mm * self.points_per_mm, y - last.y_mm * self.points_per_mm))

    def take(self, window: Size, desktop: Size) -> Iterator[PenSample]:
        """What has arrived, in points."""
        self._fills_screen = math.dist(window, desktop) < 1
        while self._waiting:
            sample = self._last = self._waiting.popleft()
            if surface := self.stream.surface:
                covering = max(window[0] / surface.width_mm, window[1] / surface.height_mm)
                self.points_per_mm = desktop[0] / surface.width_mm if self.on_screen else covering
            scale, left, top = self.points_per_mm, 0.0, 0.0
            if self.on_screen and self._offsets:
                left, top = map(statistics.median, zip(*self._offsets, strict=True))
            elif surface:
                left, top = (window[0] - surface.width_mm * scale) / 2, (window[1] - surface.height_mm * scale) / 2
            if self._heeded or not sample.near:
                yield replace(sample, x_mm=left + sample.x_mm * scale, y_mm=top + sample.y_mm * scale)

    def _deliver(self, samples: list[PenSample]) -> None:
        self._waiting.extend(samples)
        self._wake()
