"""Reads UNIPEN 1.0."""

import re
from dataclasses import dataclass, field

import numpy as np

from inkpad.errors import InkError
from inkpad.ink.ink import Ink, Sample
from inkpad.ink.segments import UNLABELLED, Segment, Span, samples_of

_KEYWORD = re.compile(r"(?:^|[\r\n])[ \t]*\.([A-Za-z][A-Za-z_0-9]+)")
_SEGMENT = re.compile(r'\s*\S+\s+([\d:,\s?-]*)[^"]*(?:"((?:[^"\\]|\\.)*)")?', re.DOTALL)
_RANGE = re.compile(r"(\d{1,12})(?::(\d{1,12}))?(?:-(\d{1,12})(?::(\d{1,12}))?)?")
CHANNEL_NAMES = {"P": "F"}  # To InkML's names.
RESOLUTIONS = {f"{axis}_POINTS_PER_{unit}": (axis, mm) for axis in "XY" for unit, mm in (("MM", 1.0), ("INCH", 25.4))}
MOST_SPANS = 1_000_000
OWN_SOURCE = "inkpad"


@dataclass
class _Reader:
    columns: list[str] = field(default_factory=lambda: ["X", "Y"])
    mm_per_point: dict[str, float] = field(default_factory=dict)
    ms_per_point: float | None = None
    clock_ms: float = 0.0
    ours: bool = False
    strokes: list[Ink] = field(default_factory=list)
    # For each component of the current set: its stroke, or None where the pen was up.
    components: list[int | None] = field(default_factory=list)
    waiting: list[tuple[str, str, bool]] = field(default_factory=list)
    segments: list[Segment] = field(default_factory=list)
    spans_left: int = MOST_SPANS
    writers: set[str] = field(default_factory=set)

    def take(self, keyword: str, body: str) -> None:
        if keyword in ("PEN_DOWN", "PEN_UP"):
            self._component(body, down=keyword == "PEN_DOWN")
        elif keyword == "COORD":
            self.columns = body.upper().split()
            if not {"X", "Y"} <= set(self.columns):
                raise InkError(".COORD names no X and Y")
        elif keyword in RESOLUTIONS and (points := _positive(body)):
            axis, mm = RESOLUTIONS[keyword]
            self.mm_per_point[axis] = mm / points
        elif keyword == "POINTS_PER_SECOND" and (rate := _positive(body)):
            self.ms_per_point = 1000 / rate
        elif keyword == "SEGMENT" and (found := _SEGMENT.match(body)):
            label = re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nt" else escape[1], found[2] or "")
            self.waiting.append((label, found[1], body.split()[0] == UNLABELLED))
        elif keyword == "START_SET":
            self.end_set()
        elif keyword == "DATA_SOURCE":
            self.ours = body.strip() == OWN_SOURCE
        elif keyword == "WRITER_ID":
            self.writers.add(body.strip())

    def end_set(self) -> None:
        """A segment may come before its ink, so segments are resolved when their set ends."""
        self.segments += [Segment(label, self._spans(ranges), mark) for label, ranges, mark in self.waiting]
        self.components, self.waiting = [], []

    def _component(self, body: str, down: bool) -> None:
        if not (values := body.split()):
            return
        try:
            rows = np.array(values, np.float64).reshape(-1, len(self.columns))
        except ValueError:
            raise InkError(f"a stroke's values are not rows of the numbers {' '.join(self.columns)}") from None
        channels = {CHANNEL_NAMES.get(name, name): column for name, column in zip(self.columns, rows.T, strict=True)}
        if self.ms_per_point and not self.ours:
            if len(ticks := np.diff(channels.get("T", [0]))) and np.median(ticks) > 300 * self.ms_per_point:
                channels["T"] = channels["T"] / 1000  # Some tools write microseconds.
            channels.setdefault("T", self.clock_ms + self.ms_per_point * np.arange(len(rows)))
            self.clock_ms += self.ms_per_point * len(rows)
        self.components.append(len(self.strokes) if down else None)
        if down:
            either = next(iter(self.mm_per_point.values()), 1.0)
            x, y = (channels.pop(axis) * self.mm_per_point.get(axis, either) for axis in "XY")
            self.strokes.append(Ink.from_strokes([np.column_stack([x, -y, *channels.values()])], list(channels)))

    def _spans(self, ranges: str) -> list[Span]:
        spans = []
        for found in _RANGE.finditer("".join(ranges.split())):
            first, last = int(found[1]), int(found[3] or found[1])
            if not first <= last < len(self.components):
                raise InkError(
                    f"a segment names strokes {found[0]}, but there are {len(self.components)}; is the file cut short?"
                )
            self.spans_left -= last - first + 1
            if self.spans_left < 0:
                raise InkError("its segments name the same strokes too many times")
            for number in range(first, last + 1):
                if (stroke := self.components[number]) is not None:
                    points = len(self.strokes[stroke].xy)
                    start = int(found[2] or 0) if number == first else 0
                    stop = min(int(found[4] or points) + 1, points) if number == last else points
                    spans += [(stroke, start, stop)] if start < stop else []
        return spans


def _positive(body: str) -> float | None:
    """A header's number; None where it is "?" or otherwise no use."""
    found = re.match(r"\s*(\d*\.?\d+)", body)
    return float(found[1]) or None if found else None


def parse_unipen(text: str) -> list[Sample]:
    reader, parts = _Reader(), _KEYWORD.split(text)
    if "PEN_DOWN" not in map(str.upper, parts[1::2]):
        raise InkError("it is neither InkML nor UNIPEN" if text.strip() else "it is empty")
    for keyword, body in zip(parts[1::2], parts[2::2], strict=True):
        reader.take(keyword.upper(), body)
    reader.end_set()
    if len(reader.writers) > 1:
        raise InkError(f"it holds {len(reader.writers)} writers; put each in a file of their own")
    return samples_of(reader.strokes, reader.segments)
