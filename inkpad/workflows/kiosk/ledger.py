"""What the kiosk remembers of its own running. None of it is about anyone."""

import contextlib
import logging
from collections import Counter
from datetime import date
from pathlib import Path
from typing import Literal, get_args

import msgspec

from inkpad.errors import FileError
from inkpad.storage.settings import Settings

Event = Literal[
    "visits", "hands", "prints", "failed prints", "kept", "claimed", "erased", "walked away", "study sessions"
]
EVENTS: tuple[Event, ...] = get_args(Event)
log = logging.getLogger(__name__)


class _Saved(msgspec.Struct):
    format: Literal[1] = 1
    days: dict[str, dict[str, int]] = {}


class Ledger:
    """It goes on counting in memory when it cannot be saved."""

    def __init__(self, folder: Path) -> None:
        self._stored, self._saved = Settings(folder / "counts.json", _Saved), _Saved()
        self._unsaved: list[tuple[str, Event]] = []
        try:
            self._saved = self._stored.load()
        except FileError as error:
            log.warning("%s", error)

    @property
    def days(self) -> dict[str, Counter[str]]:
        return {day: Counter(counts) for day, counts in self._saved.days.items()}

    @property
    def today(self) -> Counter[str]:
        return Counter(self._saved.days.get(str(date.today()), {}))

    def count(self, event: Event) -> None:
        self._unsaved.append(counted := (str(date.today()), event))
        self._saved = _with(self._saved, [counted])
        with contextlib.suppress(FileError):
            self._saved = self._stored.change(lambda stored: _with(stored, self._unsaved))
            self._unsaved.clear()


def _with(saved: _Saved, events: list[tuple[str, Event]]) -> _Saved:
    days = {day: Counter(counts) for day, counts in saved.days.items()}
    for day, event in events:
        days.setdefault(day, Counter())[event] += 1
    return _Saved(days={day: dict(counts) for day, counts in days.items()})
