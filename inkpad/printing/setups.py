"""What is known of each printer, from its test page and its colour target."""

from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote

import msgspec
from msgspec import Meta, Struct

from inkpad.errors import SettingError
from inkpad.storage import files
from inkpad.storage.settings import Settings

Shift = Annotated[float, Meta(ge=-30, le=30)]
Colour = tuple[float, float, float]


class Setup(Struct, frozen=True, forbid_unknown_fields=True):
    """Lengths are in mm, on the paper held tall."""

    format: Literal[1] = 1
    right: Shift = 0.0  # How far to move everything.
    down: Shift = 0.0
    margin: Annotated[float, Meta(ge=0, le=30)] = 4.2  # What the printer cannot reach; 1/6 inch is usual.
    face: Literal["up", "down"] | None = None  # How the side to be printed lies in the tray.
    first: Literal["top", "bottom"] = "top"  # The edge of the page that goes in first.
    duplex: Literal["auto", "manual"] | None = None  # If not known, the printer is asked.
    backs_turned: bool = False  # Put back by hand, the paper comes through the other way up,
    backs_reversed: bool = False  # or last sheet first.
    colours: tuple[tuple[Colour, Colour], ...] = ()  # What was sent, and what a scanner saw.

    def changed(self, **settings: object) -> "Setup":
        try:
            return msgspec.convert(msgspec.to_builtins(self) | settings, Setup)
        except msgspec.ValidationError as error:
            raise SettingError(f"that cannot be right for a printer: {error}") from None

    def loading(self, width: float = 0, height: float = 0) -> str:
        """How stationery goes in, if the test page has shown it."""
        edge = {"top": "left", "bottom": "right"}[self.first] if width > height else self.first
        return f"Load it with the side to be printed face {self.face}, {edge} edge first." if self.face else ""


def load_setup(printer: str | None) -> Setup:
    """`printer` is a name that the system knows it by."""
    return Settings(_path(printer), Setup).load()


def save_setup(printer: str | None, setup: Setup) -> None:
    Settings(_path(printer), Setup).save(setup)


def _path(printer: str | None) -> Path:
    return files.home() / "printers" / f"{quote((printer or 'default').lower(), safe='')}.json"
