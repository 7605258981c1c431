"""Row and item scanning, for one or two switches."""

from collections.abc import Sequence
from itertools import groupby

from inkpad.app.kit.ui import Target, takes_presses
from inkpad.text.buffer import TextBuffer

FIRST_STEP = 1.5  # The first of a run is held longer: the person has only just pressed.


class Scanner:
    """The highlight passes over rows. Choosing a row passes it along that row, and then back out."""

    def __init__(self) -> None:
        self._rows: list[list[Target]] = []
        self._row = self._keyboard = 0
        self._item: int | None = None
        self._pressed: Target | None = None
        self._fresh = True
        self.moved_at = 0.0

    def restart(self, now: float) -> None:
        self._rows, self._row, self._item, self._pressed, self._fresh, self.moved_at = [], 0, None, None, True, now

    def see(self, targets: Sequence[Target], typing: TextBuffer | None) -> None:
        """Take a new frame's targets. A text that already has the keys needs no choosing."""
        begins, pressed, self._pressed = not self._rows, self._pressed, None
        lit = self.lit[:1]
        stops = (target for target in targets if takes_presses(target) and not (typing and target.typing is typing))
        rows = groupby(stops, key=lambda target: (round(target.box.centre[1]), target.group))
        self._rows = [list(row) for _, row in rows]
        places = {t.key: (row, item) for row, own in enumerate(self._rows) for item, t in enumerate(own)}
        keyboard = next((index for index, row in enumerate(self._rows) if row[0].on_keyboard), None)
        self._keyboard = keyboard or 0
        if pressed and pressed.repeats and pressed.key in places:
            self._row, self._item = places[pressed.key]
        elif keyboard is not None and (begins or (pressed and (pressed.on_keyboard or pressed.typing))):
            self._row = keyboard
        elif lit and lit[0].key in places:  # Rows may have come or gone above it.
            self._row, self._item = places[lit[0].key][0], None if self._item is None else places[lit[0].key][1]
        elif self._row >= len(self._rows) or (self._item or 0) >= len(self._rows[self._row]):
            self._row, self._item = 0, None

    @property
    def lit(self) -> list[Target]:
        if not self._rows:
            return []
        return self._rows[self._row] if self._item is None else [self._rows[self._row][self._item]]

    def due_at(self, step_s: float) -> float:
        return self.moved_at + step_s * (FIRST_STEP if self._fresh else 1)

    def advance(self, now: float) -> None:
        self.moved_at, self._fresh = now, False
        if self._item is None:
            self._row = (self._row + 1) % max(1, len(self._rows))
        else:
            self._item += 1
            if self._item == len(row := self._rows[self._row]):
                # A row that was entered by mistake was most likely entered late, so the one meant is behind.
                self._row, self._item = self._keyboard if row[0].on_keyboard else max(0, self._row - 1), None

    def choose(self, now: float) -> Target | None:
        """The target to press, unless this only entered a row."""
        self.moved_at, self._fresh = now, True
        if len(lit := self.lit) != 1:
            self._item = 0 if lit else None
            return None
        self._item, self._pressed = None, lit[0]
        return lit[0]
