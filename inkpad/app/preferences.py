"""What a person has chosen about working the app."""

import contextlib
from collections.abc import Callable
from typing import Annotated, Any, Literal

import msgspec

from inkpad.errors import FileError, NewerError
from inkpad.hand.traces import PREFERENCES
from inkpad.storage import files
from inkpad.storage.settings import Settings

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
    switch_keys: tuple[str, ...] = ()  # As `input.switch_keys` names them. Without any, the usual ones serve.
    likely_letters: bool = True  # While scanning, a row of the letters that are likeliest next.
    hand: str = ""  # The one last used.

    @property
    def needs_keyboard(self) -> bool:
        return self.keyboard or bool(self.switches or self.dwell_s)


def _stored() -> Settings[Preferences]:
    return Settings(files.home() / PREFERENCES, Preferences)


def load_preferences(warn: Callable[[str], object] = bool) -> Preferences:
    """The app must start whatever has become of them, so `warn` is told of any fault."""
    try:
        return _stored().load(warn)
    except NewerError:
        warn("Your preferences are from a newer inkpad, so changes to them last only until you quit.")
        with contextlib.suppress(FileError, msgspec.MsgspecError):  # Someone may need their switch to get any further.
            return msgspec.json.decode(files.read_bytes(_stored().path, files.MEGABYTE), type=Preferences)
    except FileError:
        warn("Your preferences could not be read, so they are back as they began.")
    return Preferences()


def change_preferences(**changes: Any) -> None:
    """What another window has changed meanwhile stays."""
    with contextlib.suppress(NewerError):
        _stored().change(lambda stored: msgspec.structs.replace(stored, **changes))
