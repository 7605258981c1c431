"""Reads the output of evemu-record and evtest."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from inkpad.storage import files
from inkpad.tablet import hardware as hw
from inkpad.tablet.hardware import Axis, Description, Event, TabletError
from inkpad.userfiles.encodings import decode

MOST_BYTES = 100 * files.MEGABYTE  # About ten minutes of the fastest pen.

_TIME, _NUMBER, _HEX = r"(\d{1,12}\.\d{1,9})", r"(-?\d{1,10})", "([0-9a-fA-F]{1,4})"
_EVEMU_EVENT = re.compile(rf"E:\s+{_TIME}\s+{_HEX}\s+{_HEX}\s+{_NUMBER}(?:\s|$)")
# evtest prints MSC_SCAN and MSC_RAW in hexadecimal. No MSC value is used.
_EVTEST_EVENT = re.compile(
    rf"Event: time {_TIME}, "
    rf"(?:type {_NUMBER} \S+ code {_NUMBER} \S+ value (?:{_NUMBER}|[0-9a-f]+)$|\W+ (\w[\w ]+) \W+$)"
)
_BANNERS = {"SYN_REPORT": hw.SYN_REPORT, "Report Sync": hw.SYN_REPORT, "SYN_DROPPED": hw.SYN_DROPPED}
_OTHER_SYN = 1
_LISTED = re.compile(rf"[#\s]*(Event type|Event code|Property +type|Value|Min|Max|Resolution) +{_NUMBER}")
_EVTEST_ID = re.compile(rf"Input device ID: bus 0x{_HEX} vendor 0x{_HEX} product 0x{_HEX}")
_AXIS_FIELDS = {"Value": "value", "Min": "minimum", "Max": "maximum", "Resolution": "resolution"}
_EVENT_STARTS = ("E:", "Event:")


@dataclass(frozen=True)
class Recording:
    description: Description
    events: list[Event]  # Timed from the first.


def read_recording(path: Path) -> Recording:
    """Bare evemu events take their description from the `.desc` file beside them whose name starts theirs."""
    lines = _lines(path)
    try:
        events = _events(lines)
        header = [line for line in lines if not line.startswith(_EVENT_STARTS)]
        description = _description(header) or _description(_lines_of_desc(path))
    except ValueError as error:
        raise TabletError(f"cannot replay {path}: {error}") from None
    if description is None:
        raise TabletError(f"cannot replay {path}: it describes no device; put its .desc file beside it, named alike")
    return Recording(description, events)


def _lines(path: Path) -> list[str]:
    return [line.strip() for line in decode(files.read_bytes(path, MOST_BYTES), str(path)).splitlines()]


def _lines_of_desc(path: Path) -> list[str]:
    named_alike = [desc for desc in path.parent.glob("*.desc") if path.name.startswith(desc.stem)]
    return _lines(max(named_alike, key=lambda desc: len(desc.name))) if named_alike else []


def _events(lines: list[str]) -> list[Event]:
    events = []
    for number, line in enumerate(lines, 1):
        if found := _EVEMU_EVENT.match(line):
            events.append((float(found[1]), int(found[2], 16), int(found[3], 16), int(found[4])))
        elif found := _EVTEST_EVENT.match(line):
            kind, code = (hw.EV_SYN, _BANNERS.get(found[5], _OTHER_SYN)) if found[5] else map(int, found.group(2, 3))
            events.append((float(found[1]), kind, code, int(found[4] or 0)))
        elif line.startswith("R:"):
            raise ValueError("it holds raw USB reports; record the pen with evemu-record or evtest")
        elif line.startswith(_EVENT_STARTS) and number < len(lines):  # Stopping a recorder can cut its last line.
            raise ValueError(f"line {number} is not an event: {line[:60]!r}")
    if not events:
        raise ValueError("it holds no events from evemu-record or evtest")
    return [(round((seconds - events[0][0]) * 1000, 3), kind, code, value) for seconds, kind, code, value in events]


def _description(header: list[str]) -> Description | None:
    listed = _evtest_description(header)
    if not any(line.startswith(("A:", "B:")) for line in header):
        return listed if listed.keys or listed.axes else None
    described = _evemu_description(header)
    # evemu keeps the axes' first values only in comments, which it lays out as evtest does.
    axes = {code: replace(axis, value=listed.axes.get(code, axis).value) for code, axis in described.axes.items()}
    return replace(described, axes=axes)


def _evemu_description(header: list[str]) -> Description:
    name, ids, axes = "Recorded pen", (0, 0, 0), {}
    keys = properties = b""
    for line in header:
        tag, fields = line[:2], line[2:].partition("#")[0].split()
        try:
            if tag == "N:":
                name = line[2:].strip()
            elif tag == "I:":
                ids = int(fields[0], 16), int(fields[1], 16), int(fields[2], 16)
            elif tag == "P:":
                properties += bytes.fromhex("".join(fields))
            elif tag == "B:" and int(fields[0], 16) == hw.EV_KEY:
                keys += bytes.fromhex("".join(fields[1:]))
            elif tag == "A:":
                minimum, maximum, _, _, *resolution = (int(field[:11]) for field in fields[1:])
                axes[int(fields[0], 16)] = Axis(minimum, maximum, sum(resolution[:1]))
        except (ValueError, IndexError):
            raise ValueError(f"its description has the broken line {line[:60]!r}") from None
    direct = hw.INPUT_PROP_DIRECT in hw.bits_of(int.from_bytes(properties, "little"))
    return Description(name, *ids, hw.bits_of(int.from_bytes(keys, "little")), axes, direct)


def _evtest_description(header: list[str]) -> Description:
    name, ids, direct = "Recorded pen", (0, 0, 0), False
    codes: dict[int, dict[int, dict[str, int]]] = defaultdict(dict)
    kind, fields = hw.EV_SYN, dict[str, int]()
    for line in header:
        if line.startswith("Input device name:"):
            name = line.partition(":")[2].strip(' "')
        elif found := _EVTEST_ID.match(line):
            ids = int(found[1], 16), int(found[2], 16), int(found[3], 16)
        elif found := _LISTED.match(line):
            label, number = found[1], int(found[2])
            if label == "Event type":
                kind = number
            elif label == "Event code":
                fields = codes[kind].setdefault(number, {})
            elif label in _AXIS_FIELDS:
                fields[_AXIS_FIELDS[label]] = number
            else:
                direct |= number == hw.INPUT_PROP_DIRECT
    axes = {code: Axis(**given) for code, given in codes[hw.EV_ABS].items()}
    return Description(name, *ids, frozenset(codes[hw.EV_KEY]), axes, direct)
