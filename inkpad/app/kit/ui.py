"""The widgets. A screen declares them afresh for every frame, and every way of working the app acts on the result."""

import math
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypeVar

import pygame

from inkpad.app.kit import handwriting
from inkpad.app.kit.box import Box
from inkpad.app.kit.canvas import Align, Canvas
from inkpad.app.kit.theme import BODY, CONTROL, GAP, RADIUS, SMALL
from inkpad.hand.hand import Hand
from inkpad.page.settings import Page
from inkpad.tablet.samples import PenSample
from inkpad.text.buffer import TextBuffer

T = TypeVar("T")
Action = Callable[[], object]
Kind = Literal["plain", "primary", "chosen", "key", "hint"]
FRAME_S = 1 / 60
PADDING = 16


@dataclass(eq=False)
class Target:
    """Something that can be pressed. Neighbours on one row are scanned as a group."""

    key: str  # Its place among its scope's widgets. Focus stays on that, whatever words it shows.
    name: str  # What a person would call it.
    box: Box
    press: Action
    point: Callable[[float, float, bool], object] | None = None  # A pointer at x, y; true while it drags.
    typing: TextBuffer | None = None  # Takes the keys while it has focus.
    repeats: bool = False  # Pressing it again soon is normal, so dwell and scanning stay on it.
    always_dwell: bool = False
    on_keyboard: bool = False
    group: int = 0  # Parts a row into smaller groups for scanning.
    secret: bool = False  # A screen reader is not given its text.
    on: bool | None = None  # For a screen reader: whether it is chosen or switched on, if it can be.


class Paper(Protocol):
    """What a pointer writes on."""

    def feed(self, sample: PenSample, box: Box, points_per_mm: float) -> None: ...

    def abandon(self) -> None: ...


@dataclass
class Pages:
    """Which page of a list is showing."""

    number: int = 0


class Ui(Canvas):
    def __init__(self, surface: pygame.Surface) -> None:
        super().__init__(surface)
        self.targets: list[Target] = []
        self.writing: tuple[Box, Paper] | None = None
        self.typing: TextBuffer | None = None  # Where typed text goes.
        self.caret: Box | None = None
        self.pointed = self.composing = ""  # The key under the pointer; text that an input method is making.
        self.still = self.dwelling = False
        self.shown: list[tuple[Box, str]] = []  # The words of labels, for a screen reader.
        self.wording: Mapping[str, str] = {}  # Replacements for the app's own English.
        self.next_frame_at = math.inf
        self.scope = ""  # Whose widgets are being declared: a screen, its header, a row of keys.
        self._declared = Counter[str]()

    def reset(self) -> None:
        self.targets, self.writing, self.caret, self.next_frame_at = [], None, None, math.inf
        self._declared.clear()
        self.shown = []

    def again_in(self, seconds: float = FRAME_S) -> None:
        self.next_frame_at = min(self.next_frame_at, time.monotonic() + seconds)

    def worded(self, text: str) -> str:
        return self.wording.get(text, text)

    def target(self, box: Box, name: str, press: Action, *, enabled: bool = True) -> Target:
        """A pressable area that the caller draws. A disabled one keeps its place, and cannot be reached."""
        self._declared[self.scope] += 1
        target = Target(f"{self.scope} {self._declared[self.scope]}", name, box, press)
        self.targets += [target] * enabled
        return target

    def label(self, box: Box, text: str, size: float = BODY, align: Align = "left", *, quiet: bool = False) -> None:
        self.shown.append((box.inset(0), self.worded(text)))
        self.text(box, self.worded(text), size, self.theme.quiet if quiet else None, align)

    def button(
        self,
        box: Box,
        label: str,
        press: Action,
        kind: Kind = "plain",
        *,
        icon: str = "",
        name: str = "",
        enabled: bool = True,
        repeats: bool = False,
        size: float = BODY,
        align: Align = "centre",
    ) -> Target:
        """With an icon and no label, it needs a `name`."""
        theme, target = self.theme, self.target(box, name or label, press, enabled=enabled)
        target.repeats, target.on = repeats, kind == "chosen" or None
        pointed, strong = enabled and self.pointed == target.key, enabled and kind == "primary"
        fill = theme.accent if strong else theme.tint if pointed or kind in ("chosen", "hint") else theme.surface
        colour = theme.on_accent if strong else theme.text if enabled else "#8b8b8b"
        radius = RADIUS * (0.7 if kind in ("key", "hint") else 1)
        self.panel(box, fill if enabled else theme.background, theme.accent if strong or pointed else None, radius)
        if kind == "chosen":
            self.fill(box, theme.accent, radius, 3)
        inner, label = box.inset(min(PADDING, box.width / 12), 3), self.worded(label)
        if icon and label and align == "centre":
            inner = inner.middle(self.text_width(label, size, bold=True) + 36)
        if icon:
            self.icon(inner.cut_left(24, 8) if label else box, icon, colour)
        if label:
            self.text(inner, label, size, colour, align, bold=kind not in ("key", "hint"))
        return target

    def buttons(self, box: Box, *buttons: tuple[str, Action | None], primary: int | None = None) -> None:
        """A row, shared out by the labels' lengths. One with no action is disabled. `primary` is an index."""
        shares = [self.text_width(self.worded(label), bold=True) + 3 * PADDING for label, _ in buttons]
        for index, (cell, (label, press)) in enumerate(zip(box.columns(*shares), buttons, strict=True)):
            kind: Kind = "primary" if primary in (index, index - len(buttons)) else "plain"
            self.button(cell, label, press or _nothing, kind, enabled=bool(press))

    def tile(self, box: Box, name: str, press: Action, *, chosen: bool = False, paper: bool = True) -> Box:
        """A large button whose face the caller draws, in the box returned."""
        target = self.target(box, name, press)
        lit, target.on = target.key == self.pointed or chosen, chosen or None
        self.panel(box, self.theme.paper if paper else None)
        if lit:
            self.fill(box, self.theme.accent, RADIUS, 4 if chosen else 2)
        return box.inset(GAP)

    def toggle(self, box: Box, label: str, on: bool, change: Callable[[bool], object]) -> None:
        self.button(box, "", lambda: change(not on), name=label).on = on
        inner = box.inset(PADDING, 3)
        track = inner.cut_right(52).middle(52, 30)
        self.label(inner, label)
        self.fill(track, self.theme.accent if on else self.theme.quiet, 15, 0 if on else 2)
        knob = (track.cut_right if on else track.cut_left)(30).inset(4 if on else 7)
        self.fill(knob, self.theme.on_accent if on else self.theme.quiet, 15)

    def choices(self, box: Box, options: Mapping[str, T], value: T, change: Callable[[T], object]) -> None:
        """A row of buttons, one of which is chosen."""
        for cell, (label, option) in zip(box.columns(*[1] * len(options), gap=8), options.items(), strict=True):
            self.button(cell, label, bind(change, option), "chosen" if option == value else "plain")

    def stepper(
        self,
        box: Box,
        label: str,
        value: float,
        steps: Sequence[float],
        change: Callable[[float], object],
        shown: str,
    ) -> None:
        """A slider that needs no drag: a button at each end, and a track that takes a click."""
        box, at = box.inset(0), min(range(len(steps)), key=lambda index: abs(steps[index] - value))
        for cell, icon, step in ((box.cut_left(box.height, 8), "minus", -1), (box.cut_right(box.height, 8), "plus", 1)):
            to = steps[max(0, min(at + step, len(steps) - 1))]
            self.button(cell, "", bind(change, to), icon=icon, name=f"{label} {icon}", repeats=True)
        box = box.inset(6, 0)
        track = box.inset(0).cut_bottom(box.height * 0.4).middle(box.width, 6)
        words = box.inset(0).cut_top(box.height * 0.6)
        self.label(words.cut_right(self.text_width(self.worded(shown)) + 4), shown, align="right")
        self.label(words, label)
        done = track.width * at / max(1, len(steps) - 1)
        self.fill(track, self.theme.edge, 3)
        self.fill(Box(track.x, track.y, done, track.height), self.theme.accent, 3)
        self.fill(Box(track.x + done - 8, track.y - 5, 16, 16), self.theme.accent, 8)

        def slide(x: float, y: float, dragging: bool) -> None:
            to = steps[max(0, min(round((x - track.x) / track.width * (len(steps) - 1)), len(steps) - 1))]
            if to != value:
                change(to)

        self.pointer_area(box, f"{label} track", slide)

    def pointer_area(self, box: Box, name: str, point: Callable[[float, float, bool], object]) -> Target:
        """A shortcut for pointers. Keys and switches pass over it, so offer them buttons that do the same."""
        target = self.target(box, name, _nothing)
        target.point = point
        return target

    def meter(self, box: Box, share: float) -> None:
        track = box.middle(box.width, 10)
        self.fill(track, self.theme.edge, 5, self.theme.edge_width)
        if share > 0:
            self.fill(track.cut_left(max(10, track.width * min(share, 1))), self.theme.accent, 5)

    def paged(
        self, box: Box, items: Sequence[T], pages: Pages, columns: int = 1, height: float = CONTROL
    ) -> list[tuple[Box, T]]:
        """Cells for the items on the present page, with buttons to turn it where they do not all fit."""
        box = box.inset(0)
        paged = math.ceil(len(items) / columns) * (height + GAP) - GAP > box.height + 0.5
        side = box.cut_right(CONTROL + 8) if paged else None
        rows = max(1, int((box.height + GAP) / (height + GAP) + 0.01))
        count = math.ceil(len(items) / (rows * columns))
        pages.number = max(0, min(pages.number, count - 1))
        if side and count > 1:

            def turn(step: int) -> None:
                pages.number = (pages.number + step) % count

            up, down = side.middle(side.width, 300).rows(2, 36)
            self.button(up, "", lambda: turn(-1), icon="up", name="Earlier", repeats=True)
            self.button(down, "", lambda: turn(1), icon="down", name="Later", repeats=True)
            self.label(side.middle(side.width, 30), f"{pages.number + 1}/{count}", SMALL, "centre", quiet=True)
        cells = box.cut_top(min(box.height, rows * (height + GAP) - GAP)).grid(columns, rows)
        return list(zip(cells, items[pages.number * rows * columns :], strict=False))

    def hand_sample(
        self, box: Box, hand: Hand, text: str, x_height: float = 22, *, since: float = -math.inf, seed: int = 0
    ) -> None:
        """A text in a hand, for a paper-coloured ground. It writes itself from the `time.monotonic` time `since`."""
        age_s = math.inf if self.still else time.monotonic() - since
        ink = handwriting.written(self, hand, text, seed)
        if handwriting.show_ink(self, box, ink, Page.size_mm, x_height=x_height, age_s=age_s):
            self.again_in()


def bind(function: Callable[[T], object], argument: T) -> Action:
    return lambda: function(argument)


def takes_presses(target: Target) -> bool:
    return target.press is not _nothing


def _nothing() -> None:
    pass
