"""Ruled paper to write on with a pen, finger or mouse."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from inkpad.app.kit.box import Box
from inkpad.app.kit.handwriting import Sprite, ink_sprite, put
from inkpad.app.kit.theme import RADIUS
from inkpad.app.kit.ui import Action, Ui
from inkpad.ink.ink import Array, Guides, Ink, Sample
from inkpad.page.settings import Page
from inkpad.tablet.samples import PenSample, ink_of

# Lengths are in x-heights from the box's top left, so ink stays on its rules if the window changes size.
PITCH, FIRST_BASELINE = 5.0, 3.2
ERASER_REACH = 0.45
LINE_WIDTH = 0.1
CHUNK = 150  # Points drawn at a time, so that a long stroke costs no more for each frame.
MOST_POINTS = 60_000  # Ten minutes of ink.


@dataclass(eq=False)
class _Stroke:
    samples: list[PenSample] = field(default_factory=list)

    @cached_property
    def xy(self) -> Array:
        """Only for a finished stroke."""
        return np.array([(sample.x_mm, sample.y_mm) for sample in self.samples])


class WritingBox:
    def __init__(self, rows: int = 2, width: float = 44.0) -> None:
        """It has `rows` rules, and room for at least `width` x-heights on each."""
        self.rows, self.width = rows, width
        self.erasing = False  # A plain pen or mouse acts as an eraser.
        self._strokes: tuple[_Stroke, ...] = ()
        self._history: list[tuple[_Stroke, ...]] = []
        self._live: _Stroke | None = None
        self._x_height = 1.0  # In points.
        self._x_height_mm = 1.0

    @property
    def empty(self) -> bool:
        return not self._strokes

    @property
    def inking(self) -> bool:
        return self._live is not None

    def sample(self, text: str) -> Sample:
        """The ink in millimetres of the surface that it was written on."""
        ink, scale = ink_of(s for stroke in self._strokes for s in _lifted(stroke)), self._x_height_mm
        rows = np.clip(np.rint((np.percentile(ink.xy[:, 1], [15, 85]) + 0.5 - FIRST_BASELINE) / PITCH), 0, None)
        guides = Guides(float(FIRST_BASELINE + rows[0] * PITCH) * scale, scale) if rows[0] == rows[1] else None
        return Sample(text, replace(ink, xy=ink.xy * scale), guides=guides)

    def undo(self) -> None:
        self._strokes = self._history.pop()

    def clear(self) -> None:
        """It can be undone."""
        self._change(())
        self.erasing = False

    def tools(self) -> list[tuple[str, Action | None]]:
        """For `Ui.buttons`."""

        def swap() -> None:
            self.erasing = not self.erasing

        return [
            ("Undo", self.undo if self._history else None),
            ("Pen" if self.erasing else "Eraser", swap if self._strokes or self.erasing else None),
            ("Start again", self.clear if self._strokes else None),
        ]

    def feed(self, sample: PenSample, box: Box, points_per_mm: float) -> None:
        """`sample` is placed in the window's points."""
        x, y = (sample.x_mm - box.x) / self._x_height, (sample.y_mm - box.y) / self._x_height
        if sample.down and (sample.eraser or self.erasing):
            kept = tuple(s for s in self._strokes if np.hypot(*(s.xy - (x, y)).T).min() > ERASER_REACH)
            if len(kept) < len(self._strokes):
                self._change(kept)
        elif sample.down:
            self._x_height_mm, self._live = self._x_height / points_per_mm, self._live or _Stroke()
            if len(self._live.samples) + sum(len(stroke.samples) for stroke in self._strokes) < MOST_POINTS:
                self._live.samples.append(replace(sample, x_mm=x, y_mm=y))
        elif self._live:
            if self._live.samples:
                self._change((*self._strokes, self._live))
            self._live = None

    def abandon(self) -> None:
        """Drop the stroke in progress: it was a palm."""
        self._live = None

    def draw(self, ui: Ui, box: Box) -> None:
        self._x_height = scale = max(1.0, min(box.width / self.width, box.height / (PITCH * self.rows)))
        ui.writing = (box, self)
        ui.panel(box, ui.theme.paper)
        for row in range(self.rows):
            y, left, width = box.y + (FIRST_BASELINE + row * PITCH) * scale, box.x + 2 * RADIUS, box.width - 4 * RADIUS
            ui.fill(Box(left, y - scale, width, 1), ui.theme.faint_rule)
            ui.fill(Box(left, y, width, 2), ui.theme.rule)
        page = Page("none", size_mm=1, pen_mm=LINE_WIDTH, colour=ui.theme.pen)

        with ui.clipped(box.inset(2)):
            for stroke in (*self._strokes, *filter(None, [self._live])):
                for start in range(0, len(stroke.samples), CHUNK):
                    own = stroke.samples[max(0, start - CHUNK // 10) : start + CHUNK]
                    key = ("stroke", stroke, start, len(own), scale, page.colour)
                    put(ui, ui.cached(key, partial(_sprite, own, page, scale * ui.unit)), box.x, box.y)

    def _change(self, strokes: tuple[_Stroke, ...]) -> None:
        self._history.append(self._strokes)
        self._strokes = strokes


def _sprite(samples: list[PenSample], page: Page, scale: float) -> Sprite:
    return ink_sprite(Ink.from_strokes([[(sample.x_mm, sample.y_mm) for sample in samples]]), page, scale)


def _lifted(stroke: _Stroke) -> list[PenSample]:
    return [*stroke.samples, stroke.samples[-1].gone()]
