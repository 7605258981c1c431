"""Reads a PDF's named fields."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace
from pypdf.constants import AnnotationFlag
from pypdf.constants import FieldDictionaryAttributes as Attributes
from pypdf.generic import DictionaryObject, NullObject

from inkpad.workflows.filling.blanks import YES, Blank, Option, Spot
from inkpad.workflows.filling.pages import Leaf

Flags = Attributes.FfBits
DEEPEST, OFF = 32, "/Off"
LEAST_MM = 1.0  # Smaller widgets hold data for scripts.


@dataclass(frozen=True)
class Widget:
    """One showing of a field."""

    own: Any

    @property
    def lineage(self) -> list[Any]:
        """Itself, and the fields above it."""
        nodes = [self.own]
        while len(nodes) < DEEPEST and isinstance(parent := entry(nodes[-1], "/Parent"), DictionaryObject):
            nodes.append(parent)
        return nodes

    def inherited(self, key: str, default: Any = "") -> Any:
        return next((entry(node, key) for node in self.lineage if entry(node, key)), default)

    @property
    def name(self) -> str:
        return ".".join(str(node["/T"]) for node in reversed(self.lineage) if entry(node, "/T"))

    @property
    def rect(self) -> list[float]:
        return [float(side.get_object()) for side in entry(self.own, "/Rect") or [0, 0, 0, 0]]

    @property
    def is_button(self) -> bool:
        return self.inherited("/FT") == "/Btn"

    def has(self, flag: int) -> bool:
        return bool(int(self.inherited("/Ff", 0)) & flag)

    @property
    def cells(self) -> int:
        """Of a comb."""
        return max(0, int(self.inherited("/MaxLen", 0))) if self.has(Flags.Comb) else 0

    @property
    def on_state(self) -> str:
        looks = entry(self.own, "/AP", "/N")
        return next((state[1:] for state in looks or () if state != OFF), "Yes")

    @property
    def takes_answer(self) -> bool:
        unseen = int(entry(self.own, "/F") or 0) & (AnnotationFlag.HIDDEN | AnnotationFlag.NO_VIEW)
        signed = self.inherited("/FT") == "/Sig" and self.inherited("/V")
        return bool(self.name) and not (unseen or signed or self.has(Flags.ReadOnly | Flags.Pushbutton))


def entry(node: Any, *keys: str) -> Any:
    """What lies at that path through dictionaries, or None."""
    for key in keys:
        node = node[key] if isinstance(node, DictionaryObject) and key in node else None
    return None if isinstance(node, NullObject) else node


def widgets(page: Any) -> Iterator[Widget]:
    notes = (note.get_object() for note in entry(page, "/Annots") or ())
    return (Widget(note) for note in notes if entry(note, "/Subtype") == "/Widget")


def upright_for_fields(page: Any, leaf: Leaf) -> Leaf:
    """Turned, if its one-line fields would otherwise stand on end."""
    lines = [own for own in widgets(page) if own.inherited("/FT") == "/Tx" and not own.has(Flags.Multiline)]
    on_end = [own for own in lines if (spot := leaf.spot(own.rect)).height > 2 * spot.width]
    if 2 * len(on_end) <= len(lines):
        return leaf
    asked = int(entry(on_end[0].own, "/MK", "/R") or 0) // 90 % 4
    return replace(leaf, turns=asked if (asked - leaf.turns) % 2 else (leaf.turns + 1) % 4)


def read_fields(pages: Sequence[Any], leaves: Sequence[Leaf]) -> list[Blank]:
    named: dict[str, list[tuple[Widget, Spot]]] = {}
    for page, leaf in zip(pages, leaves, strict=True):
        for widget in widgets(page):
            spot = leaf.spot(widget.rect)
            if widget.takes_answer and leaf.whole.holds(spot) and min(spot.width, spot.height) >= LEAST_MM:
                named.setdefault(widget.name, []).append((widget, spot))
    return [_blank(*zip(*shown, strict=True)) for shown in named.values()]


def _blank(shown: Sequence[Widget], spots: tuple[Spot, ...]) -> Blank:
    first, value = shown[0], shown[0].inherited("/V")
    listed = [own.get_object() for own in first.inherited("/Opt", [])]
    blank = Blank(
        first.name,
        "text",
        spots,
        tooltip=" ".join(str(first.inherited("/TU")).split()),
        multiline=first.has(Flags.Multiline),
        align=min(int(first.inherited("/Q", 0)), 2) / 2,
        value=str(value) if isinstance(value, str) and value != OFF else "",
        is_field=True,
    )
    if first.is_button:
        states = [own.on_state for own in shown]
        if len(set(states)) == 1:
            return replace(blank, kind="tick", options=(Option(states[0]),), value=blank.value and YES)
        values = [str(own) for own in listed] if len(listed) == len(states) else states
        chosen = dict(zip(states, values, strict=True)).get(blank.value[1:], "")
        return replace(blank, kind="choice", options=tuple(map(Option, values)), value=chosen)
    if first.inherited("/FT") == "/Ch":
        options = (Option(*map(str, own[:2])) if isinstance(own, list) else Option(str(own)) for own in listed)
        named = tuple(own for own in options if str(own).strip())
        return replace(blank, kind="list", options=named, open_ended=first.has(Flags.Edit) or not named)
    return replace(blank, kind="comb", cells=first.cells) if first.cells else blank
