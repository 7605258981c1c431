"""Pressing by resting on a target, with a pointer as unsteady as an eye tracker's."""

import math
import statistics
from collections import deque
from collections.abc import Sequence

from inkpad.app.kit.box import Box
from inkpad.app.kit.ui import Target

STEADYING_S = 0.4  # The gaze is the median place over this long. Longer is steadier, and slower to follow.
BLINK_S = 0.6  # A target keeps its progress through an absence this long.
LONGEST_TICK_S = 0.1  # A stalled frame is not time spent looking.
SNAP = 14  # Points by which a gaze may miss a target, if it is on no other.
LEAVING, SPENT_REACH = (
    12,
    90,
)  # Points: how far past a pressed target, or from the press, the gaze must go to press again.
OFFERED_DWELL_S = 2.0  # On the button that turns dwell on.

Place = tuple[float, float]


class Dwell:
    def __init__(self) -> None:
        self.target: Target | None = None  # The one that is being rested on.
        self.share = 0.0  # Of the way to a press.
        self.moving = False  # Whether time alone will change anything.
        self._places: deque[tuple[float, float, float]] = deque()
        self._rests: dict[str, tuple[float, float]] = {}  # By target: seconds so far, and when it was last looked at.
        self._spent: Box | None = None
        self._at = -math.inf

    def forget(self) -> None:
        self._rests.clear()

    def tick(self, place: Place | None, targets: Sequence[Target], dwell_s: float, now: float) -> Target | None:
        """The target to press, if its time has come. With no `dwell_s`, only those that always dwell count."""
        passed_s, self._at = min(now - self._at, LONGEST_TICK_S), now
        gaze = self._gaze(place, now)
        self.moving = bool(gaze and place and (dwell_s or any(own.always_dwell for own in targets)) and gaze != place)
        if gaze and self._spent and not self._spent.holds(*gaze):
            self._spent = None
        self._rests = {key: rest for key, rest in self._rests.items() if now - rest[1] < BLINK_S}
        target = _looked_at(gaze, targets) if gaze and not self._spent else None
        self.target = target = target if target and (dwell_s or target.always_dwell) else None
        if not (target and gaze):
            return None
        rested_s = self._rests.get(target.key, (0.0, now))[0] + passed_s
        self._rests[target.key], self.share, self.moving = (
            (rested_s, now),
            rested_s / (dwell_s or OFFERED_DWELL_S),
            True,
        )
        if self.share < 1:
            return None
        self.spend(target, gaze)
        return target

    def spend(self, target: Target, place: Place) -> None:
        """It has been pressed. Whatever is there next must be looked at afresh."""
        self.target, self._rests = None, {}
        if not target.repeats:
            box, (x, y) = target.box.inset(-LEAVING), place
            left, top = max(box.x, x - SPENT_REACH), max(box.y, y - SPENT_REACH)
            right, bottom = min(box.right, x + SPENT_REACH), min(box.bottom, y + SPENT_REACH)
            self._spent = Box(left, top, right - left, bottom - top)

    def _gaze(self, place: Place | None, now: float) -> Place | None:
        while self._places and self._places[0][0] < now - STEADYING_S:
            self._places.popleft()
        if not place:
            return None
        self._places.append((now, *place))
        _, across, down = zip(*self._places, strict=True)
        return statistics.median(across), statistics.median(down)


def _looked_at(gaze: Place, targets: Sequence[Target]) -> Target | None:
    """Text and sliders take a pointer's place, so a gaze would change them just by reading."""
    for reach in (0, SNAP):
        if found := next((own for own in reversed(targets) if own.box.inset(-reach).holds(*gaze)), None):
            return None if found.point else found
    return None
