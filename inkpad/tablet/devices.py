"""Finds pens without opening anything, opens them, and says why when there is none to use."""

import errno
import os
import re
import struct
import sys
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from inkpad.tablet import hardware as hw
from inkpad.tablet.calibration import Calibration
from inkpad.tablet.event_node import EventNode
from inkpad.tablet.hardware import Axis, Description, Source, TabletError
from inkpad.tablet.profiles import Profile, Transport, fits, load_profiles, profile_for
from inkpad.tablet.serial_port import SerialPort

# Anyone may read this list, so it shows pens whose nodes are closed to us.
INPUT_LIST = Path("/proc/bus/input/devices")
PNP_FOLDER = Path("/sys/bus/pnp/devices")
DEV_FOLDER = Path("/dev")
WORD_BITS = 8 * struct.calcsize("l")

NO_TABLET = (
    "No pen tablet was found."
    if sys.platform == "linux"
    else "On this system a USB or built-in pen works as a pointer, without pressure. No serial tablet is set up."
)
EVENT_RULE = 'SUBSYSTEM=="input", KERNEL=="event*", ENV{ID_INPUT_TABLET}=="1", TAG+="uaccess"'
SERIAL_TRANSPORTS: tuple[Transport, ...] = ("isdv4", "wacom-iv")


@dataclass(frozen=True)
class Device:
    path: str
    name: str
    profile: Profile | None  # None for a serial port whose protocol the handshake will tell.
    id: str = ""  # vendor:product

    @property
    def is_serial(self) -> bool:
        return self.profile is None or self.profile.transport != "evdev"

    @property
    def permitted(self) -> bool:
        needed = os.R_OK | os.W_OK if self.is_serial else os.R_OK
        return not os.path.exists(self.path) or os.access(self.path, needed)


@dataclass(frozen=True)
class Survey:
    devices: list[Device]
    problem: str = ""  # Empty when there is a pen, and every pen may be read.
    remedy: str = ""


def survey() -> Survey:
    """The pens that are attached, with their profiles, and what stands in the way of reading them."""
    devices = find_devices(load_profiles())
    if refused := [no_permission(device) for device in devices if not device.permitted]:
        return Survey(devices, refused[0].problem, refused[0].remedy)
    return Survey(devices, "" if devices else NO_TABLET)


def measure(device: Device) -> str:
    """Open a device for a moment, and say what it offers or what is wrong."""
    if not device.permitted:
        return "No permission."
    try:
        source, profile = open_device(device, load_profiles(), threading.Event())
        source.close()
        surface = Calibration(source.description, profile).surface
    except TabletError as error:
        return str(error)
    extras = {
        "pressure": hw.ABS_PRESSURE in source.description.axes,
        "tilt": hw.ABS_TILT_X in source.description.axes,
        "eraser": hw.BTN_TOOL_RUBBER in source.description.keys,
    }
    size = f"{surface.width_mm:.0f} x {surface.height_mm:.0f} mm {'screen' if surface.direct else 'tablet'}"
    return ", ".join([size, *(name for name, present in extras.items() if present)])


def find_devices(profiles: Sequence[Profile]) -> list[Device]:
    """Pen nodes, then the serial ports that a profile names or that the computer's firmware calls a digitiser."""
    pens = {path: description for path, description in _event_nodes() if description.is_pen}
    devices = {path: Device(path, pen.name, profile_for(pen, "evdev", profiles), pen.id) for path, pen in pens.items()}
    kernel_has_the_port = any(pen.bus == hw.BUS_RS232 for pen in pens.values())
    for profile in profiles:
        built_in = [] if kernel_has_the_port else _pnp_ports(profile.match.pnp_ids)
        for path in (*profile.match.ports, *built_in):
            if os.name == "nt" or os.path.exists(path):
                devices.setdefault(os.path.realpath(path), Device(path, profile.name, profile))
    return list(devices.values())


def named_device(path: str, profiles: Sequence[Profile]) -> Device:
    """What the user means by a path: an event node, or else a serial port."""
    real = os.path.realpath(path)
    for device in find_devices(profiles):
        if os.path.realpath(device.path) == real:
            return device
    if other := dict(_event_nodes()).get(real):
        raise hw.not_a_pen(other)
    if os.name != "nt" and not Path(path).is_char_device():
        raise TabletError(f"{path} is not a device." if os.path.exists(path) else f"There is no tablet at {path}.")
    return Device(path, "the serial port", None)


def open_device(device: Device, profiles: Sequence[Profile], closing: threading.Event) -> tuple[Source, Profile]:
    """A serial handshake takes seconds; it gives up with EOFError when `closing` is set."""
    try:
        if device.profile and not device.is_serial:
            return EventNode(device.path), device.profile
        port = SerialPort(device.path, [device.profile.transport] if device.profile else SERIAL_TRANSPORTS, closing)
    except OSError as error:
        if error.errno in (errno.EACCES, errno.EPERM):
            raise no_permission(device) from None
        if error.errno in (errno.EAGAIN, errno.EBUSY):
            raise TabletError(f"Another program is holding {device.path}.", "Close that program.") from None
        raise TabletError(f"Cannot open {device.path}: {os.strerror(error.errno) if error.errno else error}.") from None
    return port, device.profile or profile_for(port.description, port.transport, profiles)


def no_permission(device: Device) -> TabletError:
    problem = f"A tablet is attached, but inkpad has no permission to read {device.name} ({device.path})."
    port = re.sub(r"[^\w.-]", "?", Path(device.path).resolve().name)
    rule = f'SUBSYSTEM=="tty", KERNEL=="{port}", TAG+="uaccess"' if device.is_serial else EVENT_RULE
    opened = "that port" if device.is_serial else "tablets"
    return TabletError(
        problem,
        f"Run these two commands in a terminal, once. They let whoever is at this computer use {opened}.\n"
        f"echo '{rule}' | sudo tee -a /etc/udev/rules.d/70-inkpad.rules\n"
        "sudo udevadm control --reload && sudo udevadm trigger",
    )


def _event_nodes() -> Iterator[tuple[str, Description]]:
    """Axes are listed without their ranges."""
    for block in INPUT_LIST.read_text(errors="replace").split("\n\n") if INPUT_LIST.exists() else []:
        ids = re.search(r"^I: Bus=(\w+) Vendor=(\w+) Product=(\w+)", block, re.MULTILINE)
        name = re.search(r'^N: Name="(.*)"', block, re.MULTILINE)
        node = re.search(r"^H: .*\b(event\d+)", block, re.MULTILINE)
        if ids and name and node:
            axes = _mask(block, "ABS")
            bus, vendor, product = (int(number, 16) for number in ids.groups())
            description = Description(name[1], bus, vendor, product, _mask(block, "KEY"), dict.fromkeys(axes, Axis()))
            yield str(DEV_FOLDER / "input" / node[1]), description


def _mask(block: str, kind: str) -> frozenset[int]:
    """Machine words in hexadecimal, the highest first."""
    found = re.search(rf"^B: {kind}=(.*)", block, re.MULTILINE)
    words = found[1].split() if found else []
    return hw.bits_of(sum(int(word, 16) << WORD_BITS * place for place, word in enumerate(reversed(words))))


def _pnp_ports(patterns: Sequence[str]) -> Iterator[str]:
    for listing in PNP_FOLDER.glob("*/id") if patterns else []:
        if any(fits(pnp_id, patterns) for pnp_id in listing.read_text().split()):
            for depth in ("", "*:*/*:*/"):  # Newer kernels put a controller and a port in between.
                yield from (str(DEV_FOLDER / tty.name) for tty in listing.parent.glob(f"{depth}tty/tty*"))
