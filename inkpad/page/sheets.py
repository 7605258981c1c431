"""Finished writing, as the exporters take it. Lengths are in millimetres from a sheet's top left corner."""

from dataclasses import dataclass

from inkpad.ink.ink import Clipping, Ink


@dataclass(frozen=True)
class PlacedWord:
    text: str
    left_mm: float
    right_mm: float
    spaced: bool  # False where it carries on from the word before.


@dataclass(frozen=True)
class Pasted:
    """Real ink from paper. Formats that hold pictures show it in place of these strokes of its line."""

    clipping: Clipping
    strokes: range


@dataclass(frozen=True, eq=False)
class Line:
    text: str
    ink: Ink
    baseline_mm: float
    words: tuple[PlacedWord, ...]
    pasted: tuple[Pasted, ...] = ()


@dataclass(frozen=True, eq=False)
class Sheet:
    width_mm: float
    height_mm: float
    lines: tuple[Line, ...]
