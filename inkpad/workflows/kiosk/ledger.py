"""What the kiosk remembers of its own running. None of it is about anyone."""

import contextlib
from collections import Counter
from datetime import date
from pathlib import Path
from typing import Literal, get_args

import msgspec

from inkpad.errors import FileError
from inkpad.storage import files

Event = Literal[
    "visits", "hands", "prints", "failed prints", "kept", "claimed", "erased", "walked away", "study sessions"
]
EVENTS: tuple[Event, ...] = get_args(Event)


class _Saved(msgspec.Struct):
    format: Literal[1] = 1
    days: dict[str, dict[str, int]] = {}


class Ledger:
    """It goes on counting in memory when it cannot be saved."""

    def __init__(self, folder: Path) -> None:
        self._path, self._saved = folder / "counts.json", _Saved()
        with contextlib.suppress(FileError, msgspec.MsgspecError):
            self._saved = msgspec.json.decode(files.read_bytes(self._path, 10 * files.MEGABYTE), type=_Saved)

    @property
    def days(self) -> dict[str, Counter[str]]:
        return {day: Counter(counts) for day, counts in self._saved.days.items()}

    @property
    def today(self) -> Counter[str]:
        return Counter(self._saved.days.get(str(date.today()), {}))

    def count(self, event: Event) -> None:
        self._saved.days[str(date.today())] = dict(self.today + Counter([event]))
        self._save()

    def _save(self) -> None:
        with contextlib.suppress(FileError):
            files.save_file(self._path, msgspec.json.encode(self._saved), overwrite=True)
