"""One pointer, whether a mouse, pen or finger moves it: clicks, drags, dwelling and writing."""

import math
from collections.abc import Callable

from inkpad.app.input.dwell import Dwell
from inkpad.app.kit.ui import Action, Target, Ui
from inkpad.tablet.samples import PenSample

DRAG_REACH = 14


class Pointer:
    """Samples are placed in the window's points. A press counts where it began, however the hand slips after."""

    def __init__(self, ui: Ui, press: Callable[[Target, Action], None]) -> None:
        self.ui, self._press = ui, press
        self.place: tuple[float, float] | None = None
        self.writing = False
        self._down_at: tuple[float, float] | None = None
        self._held: Target | None = None
        self._dragging = False
        self.dwell = Dwell()

    @property
    def target(self) -> Target | None:
        place = self.place
        return next((target for target in reversed(self.ui.targets) if place and target.box.holds(*place)), None)

    @property
    def pressed(self) -> bool:
        return self._down_at is not None

    def feed(self, sample: PenSample, points_per_mm: float) -> None:
        place, writing = (sample.x_mm, sample.y_mm), self.ui.writing
        self.place = place if sample.near else None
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
        if not sample.down and self._down_at is not None:
            held = self._held
            self._down_at, self._held, self.writing = None, None, False
            if held and not held.point and any(target.key == held.key for target in self.ui.targets):
                self._click(held)

    def cancel(self) -> None:
        """The contact was not meant, or the screen has changed under it."""
        if self.writing and self.ui.writing:
            self.ui.writing[1].abandon()
        self._held, self.writing = None, False
        self.dwell.forget()

    def lift(self) -> None:
        self.cancel()
        self._down_at = self.place = None

    def rest(self, dwell_s: float, now: float) -> None:
        if target := self.dwell.tick(None if self.pressed else self.place, self.ui.targets, dwell_s, now):
            self._press(target, target.press)

    def _click(self, target: Target) -> None:
        point, place = target.point, self.place
        self.dwell.spend(target, place or target.box.centre)
        self._press(target, (lambda: point(*place, False)) if point and place else target.press)
