"""A device in its own units: what it declares, what it reports, and what reading it takes."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from inkpad.errors import InkpadError

# From linux/input-event-codes.h. Recordings are replayed on systems that have no evdev module.
EV_SYN, EV_KEY, EV_ABS = 0, 1, 3
SYN_REPORT, SYN_DROPPED = 0, 3
ABS_X, ABS_Y, ABS_PRESSURE, ABS_TILT_X, ABS_TILT_Y = 0, 1, 24, 26, 27
BTN_TOOL_PEN, BTN_TOOL_RUBBER, BTN_TOUCH, BTN_STYLUS = 320, 321, 330, 331
PEN_TOOLS = frozenset(range(320, 325))  # Pen, rubber, brush, pencil, airbrush.
OTHER_TOOLS = frozenset(range(325, 328))  # Finger, mouse, lens.
INPUT_PROP_DIRECT = 1
BUS_RS232 = 0x13

WAIT_S = 0.1  # The longest that a read blocks, and so how soon a grab or a close takes effect.

Event = tuple[float, int, int, int]  # Time in ms, type, code, value.


class TabletError(InkpadError):
    """A tablet, a recording of one or a profile that cannot be used."""

    def __init__(self, problem: str, remedy: str = "") -> None:
        super().__init__(f"{problem}\n{remedy}".strip())
        self.problem, self.remedy = problem, remedy


@dataclass(frozen=True)
class Axis:
    minimum: int = 0
    maximum: int = 0
    resolution: float = 0  # Units a millimetre, or a radian. 0 is unknown.
    value: int | None = None  # When the device was opened.

    @property
    def span(self) -> int:
        return self.maximum - self.minimum


@dataclass(frozen=True)
class Description:
    name: str
    bus: int = 0
    vendor: int = 0
    product: int = 0
    keys: Set[int] = frozenset()
    axes: Mapping[int, Axis] = field(default_factory=dict)
    direct: bool = False

    @property
    def id(self) -> str:
        return f"{self.vendor:04x}:{self.product:04x}"

    @property
    def is_pen(self) -> bool:
        """Some pens lack BTN_TOOL_PEN. Pads have BTN_STYLUS too, but no pressure."""
        stylus = BTN_TOOL_PEN in self.keys or (BTN_STYLUS in self.keys and ABS_PRESSURE in self.axes)
        return stylus and ABS_X in self.axes and ABS_Y in self.axes


class Reading(NamedTuple):
    """One report of the pen, in the device's units."""

    time_ms: float
    x: int
    y: int
    down: bool
    near: bool
    eraser: bool = False
    pressure: int = 0
    tilt_x: int | None = None
    tilt_y: int | None = None


class Source(Protocol):
    """An open device, used by one thread."""

    description: Description

    def read(self) -> list[Reading]:
        """What has arrived, after at most `WAIT_S`. Raises OSError once unplugged, or EOFError at a replay's end."""

    def grab(self, wanted: bool) -> None:
        """Hide the pen from the desktop, or give it back."""

    def close(self) -> None: ...


def bits_of(mask: int) -> frozenset[int]:
    return frozenset(bit for bit, digit in enumerate(reversed(f"{mask:b}")) if digit == "1")


def not_a_pen(description: Description) -> TabletError:
    return TabletError(f"{description.name} is not a pen: it may be a tablet's buttons or its touch surface.")
