"""Picks the one finger that is meant from all that touch the screen."""

import math
from dataclasses import dataclass

MOVED = 20  # Points. A contact that has gone this far is writing, not resting.
RESTING_S = 1.0
PALM_CONTACTS = 3


@dataclass
class _Contact:
    start: tuple[float, float]
    since: float
    moved: bool = False
    crowded: bool = False


class Touches:
    """The latest finger leads, unless the leader is already writing. So a palm may land before or after it."""

    def __init__(self) -> None:
        self._contacts: dict[int, _Contact] = {}
        self.leader: int | None = None

    @property
    def palm(self) -> bool:
        return len(self._contacts) >= PALM_CONTACTS

    def land(self, finger: int, place: tuple[float, float], now: float) -> None:
        self._contacts[finger] = _Contact(place, now)
        for contact in self._contacts.values():
            contact.crowded |= self.palm
        if self.leader is None or not self._contacts[self.leader].moved:
            self.leader = finger

    def move(self, finger: int, place: tuple[float, float]) -> None:
        if contact := self._contacts.get(finger):
            contact.moved |= math.dist(place, contact.start) > MOVED

    def unmeant(self, finger: int, now: float, on_paper: bool) -> bool:
        """Whether it is part of a palm. A long press is meant on a button, but not on paper."""
        contact = self._contacts.get(finger)
        return bool(
            contact and not contact.moved and (contact.crowded or (on_paper and now - contact.since > RESTING_S))
        )

    def lift(self, finger: int) -> None:
        self._contacts.pop(finger, None)
        if self.leader == finger:
            self.leader = None
