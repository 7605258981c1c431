"""One pointer, whether a mouse, pen or finger moves it: clicks, drags, dwelling and writing."""

import math
from collections.abc import Callable

from inkpad.app.kit.ui import Action, Target, Ui
from inkpad.tablet.samples import PenSample

DWELL_REACH = 28  # Points by which a resting pointer may shake.
DRAG_REACH = 14
OFFERED_DWELL_S = 2.0  # On the button that turns dwell on.


class Pointer:
    """Samples are placed in the window's points. A press counts where it began, however the hand slips after."""

    def __init__(self, ui: Ui, press: Callable[[Target, Action], None]) -> None:
        self.ui, self._press = ui, press
        self.place: tuple[float, float] | None = None
        self.writing = False
        self._down_at: tuple[float, float] | None = None
        self._held: Target | None = None
        self._dragging = False
        self._rest: tuple[float, float] = (math.inf, math.inf)
        self._resting_since = math.inf  # Infinite once this rest has clicked.

    @property
    def target(self) -> Target | None:
        place = self.place
        return next((target for target in reversed(self.ui.targets) if place and target.box.holds(*place)), None)

    @property
    def pressed(self) -> bool:
        return self._down_at is not None

    def feed(self, sample: PenSample, points_per_mm: float, now: float) -> None:
        place, writing = (sample.x_mm, sample.y_mm), self.ui.writing
        self.place = place if sample.near else None
        if math.dist(place, self._rest) > DWELL_REACH:
            self._rest, self._resting_since = place, now
        if sample.down and self._down_at is None:
            self._down_at, self._held, self._dragging = place, self.target, False
            self.writing = bool(writing and writing[0].holds(*place))
            if self._held and self._held.point:
                self._click(self._held)
        if self.writing and writing:
            writing[1].feed(sample, writing[0], points_per_mm)
        elif sample.down and self._held and self._held.point and self._down_at:
            self._dragging |= math.dist(place, self._down_at) > DRAG_REACH
            if self._dragging:
                self._held.point(*place, True)
        if self._down_at is not None:
            self._resting_since = math.inf
        if not sample.down and self._down_at is not None:
            held = self._held
            self._down_at, self._held, self.writing = None, None, False
            if held and not held.point and any(target.key == held.key for target in self.ui.targets):
                self._click(held)

    def cancel(self) -> None:
        """The contact was not meant, or the screen has changed under it."""
        if self.writing and self.ui.writing:
            self.ui.writing[1].abandon()
        self._held, self.writing, self._resting_since = None, False, math.inf

    def lift(self) -> None:
        self.cancel()
        self._down_at = self.place = None

    def dwelt(self, dwell_s: float, now: float) -> float:
        """How far a rest on a target has got towards a click; 0 if none is under way."""
        target = self.target
        wait_s = dwell_s or (OFFERED_DWELL_S if target and target.always_dwell else 0)
        return (
            max(1e-3, (now - self._resting_since) / wait_s) if target and wait_s and self._resting_since <= now else 0
        )

    def dwell(self, dwell_s: float, now: float) -> None:
        if self.dwelt(dwell_s, now) >= 1 and (target := self.target):
            self._resting_since = now if target.repeats else math.inf
            self._click(target)

    def _click(self, target: Target) -> None:
        point, place = target.point, self.place
        self._press(target, (lambda: point(*place, False)) if point and place else target.press)
