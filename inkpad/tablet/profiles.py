"""`firmware_profiles/`: what a family of devices does not say about itself, or says wrongly."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from inkpad.storage import files
from inkpad.tablet.hardware import Description, TabletError
from inkpad.userfiles.encodings import decode

FOLDER = "firmware_profiles"
SMALLEST_MM, LARGEST_MM = 20, 2500  # From a signature pad to a wall display.

Transport = Literal["evdev", "wacom-iv", "isdv4"]
Share = Annotated[float, Meta(ge=0, le=1)]
Length = Annotated[float, Meta(ge=SMALLEST_MM, le=LARGEST_MM)]
Density = Annotated[float, Meta(ge=0.1, le=10_000)]


class Match(Struct, frozen=True, forbid_unknown_fields=True):
    """A device must fit each of `ids` and `names` that is given. Patterns take * and ?, in any letter case."""

    ids: tuple[Annotated[str, Meta(pattern=r"^[0-9a-fA-F*?]{1,4}:[0-9a-fA-F*?]{1,4}$")], ...] = ()
    names: tuple[str, ...] = ()
    ports: tuple[str, ...] = ()  # Serial ports that may be opened unasked.
    pnp_ids: tuple[str, ...] = ()  # The same, by what the computer's firmware says is on the port.


class Overrides(Struct, frozen=True, forbid_unknown_fields=True):
    size_mm: tuple[Length, Length] | None = None  # Along the device's own X and Y.
    fallback_units_per_mm: Density | None = None
    direct: bool | None = None


class Pressure(Struct, frozen=True, forbid_unknown_fields=True):
    curve: Annotated[tuple[tuple[Share, Share], ...], Meta(min_length=2)] = ((0, 0), (1, 1))

    def __post_init__(self) -> None:
        if any(a[0] >= b[0] or a[1] > b[1] for a, b in zip(self.curve, self.curve[1:], strict=False)):
            raise ValueError("the points of the curve must rise from left to right")


class Orientation(Struct, frozen=True, forbid_unknown_fields=True):
    mirror: bool = False  # Left to right, before the rotation.
    rotation: Literal[0, 90, 180, 270] = 0  # Clockwise.


class Profile(Struct, frozen=True, forbid_unknown_fields=True):
    format: Literal[1]
    name: Annotated[str, Meta(min_length=1)]
    transport: Transport = "evdev"
    match: Match = Match()
    overrides: Overrides = Overrides()
    pressure: Pressure = Pressure()
    orientation: Orientation = Orientation()

    def __post_init__(self) -> None:
        if self.transport == "evdev" and (self.match.ports or self.match.pnp_ids):
            raise ValueError('ports and pnp_ids need transport = "wacom-iv" or "isdv4"')


def user_folder() -> Path:
    return files.home() / FOLDER


def load_profiles() -> list[Profile]:
    """In the order in which they are tried: the user's before the shipped ones, and in each the narrowest first."""
    package = Path(__file__).parents[1]
    shipped = package / FOLDER if (package / FOLDER).is_dir() else package.parent / FOLDER
    return [*_load_folder(user_folder()), *_load_folder(shipped)]


def profile_for(description: Description, transport: Transport, profiles: Sequence[Profile]) -> Profile:
    """The first that fits. Each transport has a shipped profile that fits every device."""
    return next(
        profile
        for profile in profiles
        if profile.transport == transport
        and not profile.match.ports
        and (not profile.match.ids or fits(description.id, profile.match.ids))
        and (not profile.match.names or fits(description.name, profile.match.names))
    )


def fits(text: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(text.casefold(), pattern.casefold()) for pattern in patterns)


def _load_folder(folder: Path) -> list[Profile]:
    profiles = [_load(path) for path in sorted(folder.glob("[!.]*.[tT][oO][mM][lL]"))]
    return sorted(profiles, key=lambda p: (not p.match.names, not p.match.ids, "*" in "".join(p.match.ids)))


def _load(path: Path) -> Profile:
    try:
        return msgspec.toml.decode(decode(files.read_bytes(path, files.MEGABYTE), str(path)), type=Profile)
    except msgspec.DecodeError as error:
        raise TabletError(f"cannot use the tablet profile {path}: {error}") from None
