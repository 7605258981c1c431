"""What a person has chosen about working the app."""

import contextlib
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from inkpad.errors import FileError
from inkpad.storage import files

SCALES = (0.8, 1.0, 1.25, 1.5)
SCAN_STEPS_S = (0.4, 0.6, 0.8, 1.0, 1.3, 1.6, 2.0, 2.5, 3.0, 4.0, 6.0)
DWELL_STEPS_S = (0.0, 0.6, 0.9, 1.2, 1.6, 2.0, 3.0, 4.0)
REPEAT_STEPS_S = (0.0, 0.3, 0.6, 1.0, 2.0)

Seconds = Annotated[float, msgspec.Meta(ge=0, le=10)]


class Preferences(msgspec.Struct, frozen=True):
    version: int = 1
    switches: Literal[0, 1, 2] = 0
    scan_s: Annotated[float, msgspec.Meta(ge=0.02, le=10)] = 1.6
    dwell_s: Seconds = 0.0  # 0 is off.
    repeat_s: Seconds = 0.0  # A key or button pressed again within this time is ignored.
    keyboard: bool = False  # On screen. Switches and dwell always bring it.
    contrast: bool = False
    scale: Annotated[float, msgspec.Meta(ge=0.5, le=1.5)] = 1.0
    still: bool = False  # Reduced motion.
    left_handed: bool = False
    hand: str = ""  # The one last used.

    @property
    def needs_keyboard(self) -> bool:
        return self.keyboard or bool(self.switches or self.dwell_s)


def _path() -> Path:
    return files.home() / "preferences.json"


def load_preferences() -> Preferences:
    """The defaults if there are none, or they are damaged: the app must start, and they are quickly set again."""
    with contextlib.suppress(FileError, msgspec.MsgspecError):
        return msgspec.json.decode(files.read_bytes(_path(), files.MEGABYTE), type=Preferences)
    return Preferences()


def save_preferences(preferences: Preferences) -> None:
    files.private_folder(files.home())
    files.save_file(_path(), msgspec.json.format(msgspec.json.encode(preferences)), overwrite=True)
