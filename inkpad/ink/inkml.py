"""Reads W3C InkML, with or without its namespace."""

from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np

from inkpad.errors import InkError
from inkpad.ink.ink import Ink, Sample
from inkpad.ink.inkml_values import decode_trace
from inkpad.ink.segments import UNLABELLED, Segment, Span, samples_of

# To millimetres and milliseconds. Ink in other units keeps its numbers: enrolment does not depend on size.
UNITS = {"m": 1000.0, "cm": 10.0, "mm": 1.0, "in": 25.4, "pt": 25.4 / 72, "pc": 25.4 / 6, "himetric": 0.01, "s": 1000.0}
LABEL_TYPES = ("truth", "transcription", "label", "text")
HEADINGS = ("Segmentation", "From ITF", "Closest Strk")  # CROHME-style tools label the outer group so.
INK_TAGS = ("trace", "traceGroup", "traceView")
MOST_STEPS = 1_000_000  # References can multiply without end; no real file comes near this.
MOST_CHANNELS = 64
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"

# What an element selects: a run of one stroke's points, or a list of selections.
Selection = Span | list["Selection"]


@dataclass(frozen=True)
class _Format:
    names: tuple[str, ...] = ("X", "Y")
    scales: tuple[float, ...] = (1.0, 1.0)
    intermittent: int = 0


def read_inkml(root: Element) -> list[Sample]:
    if root.tag != "ink":
        raise InkError(f"it is XML, but not InkML: it starts with <{root.tag[:40]}>, not <ink>")
    try:
        return _Reader(root).samples()
    except RecursionError:
        raise InkError("its references lead back to themselves") from None


class _Reader:
    def __init__(self, root: Element) -> None:
        self.root = root
        self.named = {name: element for element in root.iter() if (name := element.get(XML_ID) or element.get("id"))}
        self.sources = {source.find("traceFormat"): source for source in root.iter("inkSource")}
        self.formats = {form: self._read_format(form) for form in root.iter("traceFormat")}
        self.strokes: list[Ink] = []
        self.spans: dict[Element, Span] = {}
        self.steps = 0

    def samples(self) -> list[Sample]:
        # Many tools declare one format and never refer to it.
        self._read_traces(self.root, next(iter(self.formats.values())) if len(self.formats) == 1 else _Format())
        groups = [element for element in self.root.iter() if element.tag in ("ink", *INK_TAGS)]
        marks = [(_label(group), group.find(f"annotation[@type='{UNLABELLED}']") is not None) for group in groups]
        segments = [
            Segment(text, self._flatten(self._select(group)), unlabelled)
            for group, (text, unlabelled) in zip(groups, marks, strict=True)
            if text or unlabelled
        ]
        return samples_of(self.strokes, segments)

    def _step(self, children: int = 0) -> None:
        self.steps += 1 + children // 16  # Passing over a child costs far less than visiting it.
        if self.steps > MOST_STEPS:
            raise InkError("it refers to the same traces too many times")

    def _target(self, reference: str) -> Element:
        if (element := self.named.get(reference.removeprefix("#"))) is None:
            raise InkError(f"it refers to {reference[:60]!r}, which is not in the file")
        return element

    def _read_format(self, form: Element) -> _Format:
        channels, source = list(form.iter("channel")), self.sources.get(form, form)
        if len(channels) > MOST_CHANNELS:
            raise InkError(f"a trace format has more than {MOST_CHANNELS} channels")
        names = tuple(channel.get("name", "").upper() for channel in channels)
        resolutions = {
            p.get("channel", "").upper(): p for p in source.iter("channelProperty") if p.get("name") == "resolution"
        }
        scales = tuple(_scale(channel, resolutions.get(name)) for channel, name in zip(channels, names, strict=True))
        return _Format(names, scales, len(form.findall("intermittentChannels/channel")))

    def _format_of(self, element: Element, current: _Format) -> _Format:
        """The format that an element sets, holds or refers to."""
        self._step(len(element))
        if element.tag == "traceFormat":
            return self.formats[element]
        for tag in ("traceFormat", "inkSource", "context"):
            if element.tag in ("context", "inkSource") and (child := element.find(tag)) is not None:
                return self._format_of(child, current)
            if reference := element.get(f"{tag}Ref"):
                default = reference.startswith("#Default") and reference[1:] not in self.named
                return _Format() if default else self._format_of(self._target(reference), current)
        return current

    def _read_traces(self, parent: Element, current: _Format) -> None:
        for element in parent:
            if element.tag in ("traceFormat", "context") and parent.tag != "definitions":
                current = self._format_of(element, current)
            elif element.tag in ("traceGroup", "definitions"):
                self._read_traces(element, self._format_of(element, current))
            elif element.tag == "trace" and element.get("type") != "penUp":
                self._read_trace(element, self._format_of(element, current))

    def _read_trace(self, trace: Element, form: _Format) -> None:
        if not {"X", "Y"} <= set(form.names):
            raise InkError("a trace format has no X and Y channels")
        rows = decode_trace(trace.text or "", len(form.names) - form.intermittent, form.intermittent) * form.scales
        if not len(rows):
            return
        others = list(dict.fromkeys(name for name in form.names if name not in ("X", "Y")))
        ink = Ink.from_strokes([rows[:, [form.names.index(name) for name in ("X", "Y", *others)]]], others)
        self.spans[trace] = (len(self.strokes), 0, len(rows))
        self.strokes.append(ink)

    def _select(self, element: Element) -> Selection:
        self._step(len(element))
        if element.tag == "trace":
            return self.spans.get(element, [])
        if reference := element.get("traceDataRef"):
            return _between(
                self._select(self._target(reference)), _indices(element.get("from")), _indices(element.get("to"))
            )
        return [self._select(child) for child in element if child.tag in INK_TAGS]

    def _flatten(self, selection: Selection) -> list[Span]:
        self._step()
        if isinstance(selection, tuple):
            return [selection] if selection[1] < selection[2] else []
        return [span for part in selection for span in self._flatten(part)]


def _scale(channel: Element, resolution: Element | None) -> float:
    sign, units = -1.0 if channel.get("orientation") == "-ve" else 1.0, channel.get("units", "")
    if resolution is not None and (per := resolution.get("units", f"1/{units}").removeprefix("1/")) in UNITS:
        [[steps]] = decode_trace(resolution.get("value", "").partition(",")[0].strip() or "0", 1)
        if np.isfinite(steps) and steps > 0:
            return sign * UNITS[per] / float(steps)
    return sign * UNITS.get(units, 1.0)


def _label(element: Element) -> str:
    """An annotation, or a label in the XML annotations of research corpora and of Microsoft Office."""
    notes = [note for note in element.findall("annotation") if note.get("type", "").lower() in LABEL_TYPES]
    notes += element.findall("annotationXML//label") + element.findall("annotationXML//literal")
    text = next((text for note in notes if (text := (note.text or "").strip())), "")
    return "" if text in HEADINGS and element.find("traceGroup") is not None else text


def _indices(path: str | None) -> list[int]:
    """A traceView's `from` or `to`, counted from 0."""
    parts = path.split(":") if path else []
    if not all(part.strip().isdecimal() and len(part) < 10 and int(part) > 0 for part in parts):
        raise InkError(f"a traceView has the range {str(path)[:40]!r}, which is not numbers from 1 up")
    return [int(part) - 1 for part in parts]


def _between(selection: Selection, first: list[int], last: list[int]) -> Selection:
    """The part from one index path to another, both included."""
    if not first and not last:
        return selection
    if isinstance(selection, tuple):
        stroke, start, stop = selection
        return stroke, start + (first[0] if first else 0), min(stop, start + last[0] + 1) if last else stop
    parts = selection[first[0] if first else 0 : last[0] + 1 if last else None]
    return [
        _between(part, first[1:] if index == 0 else [], last[1:] if index == len(parts) - 1 else [])
        for index, part in enumerate(parts)
    ]
