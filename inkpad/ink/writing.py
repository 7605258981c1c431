"""Writes samples with all their channels, as InkML or UNIPEN.

Positions are kept to a micrometre, and other channels to four decimals. `about` holds notes on the whole file, such as
`writer`, `device`, `rate` (in Hz), `date` and `consent`.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from pathlib import Path

import numpy as np

from inkpad.errors import FileError
from inkpad.ink.ink import Array, Ink, Sample
from inkpad.ink.segments import UNLABELLED
from inkpad.ink.unipen import CHANNEL_NAMES, OWN_SOURCE

INKML_NAMES = {"OTX": "OTx", "OTY": "OTy"}  # The readers put every name in capitals.
INKML_UNITS = {"X": "mm", "Y": "mm", "T": "ms", "OTX": "deg", "OTY": "deg"}
INKML_BRUSH = '<brushProperty name="color" value="{}"/><brushProperty name="width" value="{:g}" units="mm"/>'
UNIPEN_NAMES = {ours: theirs for theirs, ours in CHANNEL_NAMES.items()}
UNIPEN_KEYWORDS = {"writer": "WRITER_ID", "device": "PAD", "rate": "POINTS_PER_SECOND"}
POINTS_PER_MM = 1000

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")

Writer = Callable[[Sequence[Sample], Mapping[str, str]], bytes]


def inkml_bytes(samples: Sequence[Sample], about: Mapping[str, str], brush: tuple[str, float] | None = None) -> bytes:
    """`brush` is the pen's colour, and its width in mm."""
    pen = f"<brush>{INKML_BRUSH.format(*brush)}</brush>" if brush else ""
    contexts = {names: f"c{n}" for n, names in enumerate(dict.fromkeys(tuple(s.ink.channels) for s in samples))}
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<ink xmlns="http://www.w3.org/2003/InkML">', "<definitions>"]
    for names, context in contexts.items():
        channels = "".join(map(_channel, ("X", "Y", *names)))
        lines.append(f'<context xml:id="{context}"><traceFormat>{channels}</traceFormat>{pen}</context>')
    lines += ["</definitions>", *(_annotation(kind, note) for kind, note in about.items())]
    for sample in samples:
        label = _annotation("truth" if _one_line(sample.text) else UNLABELLED, sample.text)
        lines += [f'<traceGroup contextRef="#{contexts[tuple(sample.ink.channels)]}">', label]
        strokes = _points(sample.ink, sample.ink.xy.round(3))
        lines += [f"<trace>{', '.join(points).replace('nan', '?')}</trace>" for points in strokes]
        lines.append("</traceGroup>")
    return "\n".join([*lines, "</ink>", ""]).encode("ascii", "xmlcharrefreplace")  # Leaves no encoding to guess.


def unipen_bytes(samples: Sequence[Sample], about: Mapping[str, str]) -> bytes:
    lines = [".VERSION 1.0", f".DATA_SOURCE {OWN_SOURCE}", f".HIERARCHY TEXT {UNLABELLED}"]
    for kind, note in about.items():
        lines.append(_one_line(f".{UNIPEN_KEYWORDS.get(kind) or f'COMMENT {kind}:'} {note}"))
    lines += [f".{axis}_POINTS_PER_MM {POINTS_PER_MM}" for axis in "XY"]
    first, declared = 0, None
    for sample in samples:
        if not (strokes := _points(sample.ink, (sample.ink.xy * [POINTS_PER_MM, -POINTS_PER_MM]).round())):
            continue
        if (names := [UNIPEN_NAMES.get(name) or "_".join(name.split()) for name in sample.ink.channels]) != declared:
            lines.append(" ".join([".COORD X Y", *(declared := names)]))
        label = re.sub(r'["\\]', r"\\\g<0>", _one_line(sample.text))
        lines.append(f'.SEGMENT {"TEXT" if label else UNLABELLED} {first}-{first + len(strokes) - 1} ? "{label}"')
        lines += ["\n".join([".PEN_DOWN", *points, ".PEN_UP"]) for points in strokes]
        first += len(strokes)
    return "\n".join([*lines, ""]).encode()


WRITERS: dict[str, Writer] = {
    **dict.fromkeys((".inkml", ".ink", ".xml"), inkml_bytes),
    **dict.fromkeys((".unipen", ".unp", ".dat"), unipen_bytes),
}


def writer_for(path: Path) -> Writer:
    if path.suffix.lower() not in WRITERS:
        raise FileError(f"cannot tell the format of {path}; end its name with .inkml or .unipen")
    return WRITERS[path.suffix.lower()]


def _points(ink: Ink, xy: Array) -> list[list[str]]:
    """Each point's values as text, stroke by stroke."""
    rows = np.column_stack([xy, *(np.round(values.astype(float), 4) for values in ink.channels.values())]) + 0.0
    pattern = " ".join(["%.15g"] * rows.shape[1])
    points = [pattern % tuple(row) for row in np.where(np.isfinite(rows), rows, np.nan).tolist()]
    return [points[start:stop] for start, stop in zip([0, *ink.ends], ink.ends, strict=False)]


def _one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def _annotation(kind: str, note: str) -> str:
    return f'<annotation type="{escape(_one_line(kind))}">{escape(_one_line(note))}</annotation>'


def _channel(name: str) -> str:
    units = f' units="{INKML_UNITS[name]}"' if name in INKML_UNITS else ""
    return f'<channel name="{escape(INKML_NAMES.get(name, name))}" type="decimal"{units}/>'
