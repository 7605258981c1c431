"""An editor's sheets, one below another. Only what is in view is drawn, and each word only once."""

import math
import time
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from inkpad.app.kit.box import Box
from inkpad.app.kit.handwriting import Sprite, clipping_sprite, ink_sprite, put
from inkpad.app.kit.signs import show_sign
from inkpad.app.kit.ui import Ui
from inkpad.ink.ink import Ink
from inkpad.ink.word import Word
from inkpad.page.phrases import Phrase
from inkpad.page.poses import Pose, coloured, posed
from inkpad.page.underlining import emphasis_strokes
from inkpad.workflows.editor.editor import Editor
from inkpad.workflows.editor.manuscript import Item, TextRow

SHEET_GAP_MM = 6
X_HEIGHTS = (11.0, 26.0)  # In points. A sheet is shown whole if its writing is then no smaller than the first.
STROKE_S = 0.11  # A typed letter takes this long to appear.
FIRST_SHARE = 0.3  # Of it, shown in the very first frame.
RESHAPING_S = 0.002  # Once a frame's inking has taken this, words that only lie a little differently wait for the next.


@dataclass(frozen=True)
class _Wet:
    """The word that is being written, and what it was before its last letter."""

    word: Word
    before: Word | None
    since: float


class _Shape(NamedTuple):
    """All that a word's sprite depends on, but for the look of the page."""

    word: Word
    colour: str
    pose: Pose  # At the origin.


class PageView:
    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.top_mm = -SHEET_GAP_MM / 2
        self._box, self._scale = Box(0, 0, 1, 1), 1.0  # The sheets' column, and its points in a millimetre.
        self._followed: object = None
        self._typed: Item | None = None
        self._wet: _Wet | None = None
        self._shapes: dict[Word, _Shape] = {}  # As each word in view was last drawn.
        self._underlines: dict[int, tuple[tuple[TextRow, object], list[Sprite]]] = {}  # Likewise, by row.
        self._reshaping_s = 0.0  # What is left for this frame.

    @property
    def sheet_number(self) -> int:
        """Of the sheet at the middle of the view, from 1."""
        return min(self.editor.manuscript.sheet_count, int((self.top_mm + self._view_mm / 2) // self._sheet_pitch) + 1)

    @property
    def scrolls(self) -> bool:
        return self.editor.manuscript.sheet_count * self._sheet_pitch > self._view_mm + 0.1

    def scroll(self, views: float) -> None:
        self.top_mm += views * self._view_mm

    def draw(self, ui: Ui, box: Box, *, editable: bool = True, marked: str = "") -> None:
        """`marked` characters are shown as typed, over their ink."""
        editor, manuscript = self.editor, self.editor.manuscript
        (width, height), size = manuscript.paper_mm, manuscript.page.size_mm
        whole = box.height / (height + SHEET_GAP_MM)
        self._scale = min(box.width / width, float(np.clip(whole, *np.divide(X_HEIGHTS, size))))
        self._box = box.middle(width * self._scale)
        self._follow_caret()
        self._notice_typing(ui.still)
        self.top_mm = max(
            -SHEET_GAP_MM / 2,
            min(self.top_mm, manuscript.sheet_count * self._sheet_pitch - self._view_mm - SHEET_GAP_MM / 2),
        )
        with ui.clipped(box):
            for sheet in range(max(0, int(self.top_mm // self._sheet_pitch)), manuscript.sheet_count):
                if (y := self._y(sheet * self._sheet_pitch)) > box.bottom:
                    break
                ui.panel(Box(self._box.x, y, self._box.width, height * self._scale), ui.theme.paper, radius=2)
            reach = 4 * manuscript.frame.pitch_mm
            rows = range(self._row_below(self.top_mm - reach), self._row_below(self.top_mm + self._view_mm + reach))
            for index in rows:
                self._draw_selection(ui, index)
            self._underlines = {index: own for index, own in self._underlines.items() if index in rows}
            self._reshaping_s = RESHAPING_S
            self._shapes = {shape.word: shape for index in rows for shape in self._draw_row(ui, index)}
            for index in rows if marked else ():
                self._mark(ui, index, marked)
            if not editable:
                return
            x, index = editor.carets.x_of(editor.caret), manuscript.row_at(editor.caret)
            ui.caret = self._strip(index, x, x)
            ui.caret.x, ui.caret.width = ui.caret.x + 2, 2.5
            ui.fill(ui.caret, "#c2500a")
        target = ui.target(self._box, "Page", lambda: None)
        target.point, target.typing = self._point, editor

    @property
    def _sheet_pitch(self) -> float:
        return self.editor.manuscript.paper_mm[1] + SHEET_GAP_MM

    @property
    def _view_mm(self) -> float:
        return self._box.height / self._scale

    def _baseline(self, index: int) -> float:
        sheet, baseline = self.editor.manuscript.places[index]
        return sheet * self._sheet_pitch + baseline

    def _baseline_at(self, index: int, x_mm: float) -> float:
        """Where the row really runs."""
        return self._baseline(index) + self.editor.carets.drop(index, x_mm)

    def _row_below(self, y_mm: float) -> int:
        return bisect_left(range(len(self.editor.manuscript.rows)), y_mm, key=self._baseline)

    def _y(self, y_mm: float) -> float:
        return self._box.y + (y_mm - self.top_mm) * self._scale

    def _strip(self, index: int, left_mm: float, right_mm: float) -> Box:
        size, scale = self.editor.manuscript.page.size_mm, self._scale
        return Box(
            self._box.x + left_mm * scale,
            self._y(self._baseline_at(index, (left_mm + right_mm) / 2) - 2 * size),
            (right_mm - left_mm) * scale,
            2.8 * size * scale,
        )

    def _follow_caret(self) -> None:
        editor, manuscript = self.editor, self.editor.manuscript
        if (now := (manuscript, editor.caret, self._box.height)) != self._followed:
            self._followed, baseline = now, self._baseline(manuscript.row_at(editor.caret))
            margin = min(manuscript.frame.pitch_mm, self._view_mm / 2)
            self.top_mm = max(baseline + 0.7 * margin - self._view_mm, min(self.top_mm, baseline - 1.3 * margin))

    def _notice_typing(self, still: bool) -> None:
        editor, before = self.editor, self._typed
        spans = editor.manuscript.spans(editor.manuscript.row_at(editor.caret))
        item = self._typed = next(
            (item for at, item in spans if item.word and at + len(item.text) == editor.caret), None
        )
        if item and item.word and item is not before and not still:
            if before and before.word and before.key == item.key and item.token.text[:-1] == before.token.text:
                self._wet = _Wet(item.word, before.word, time.monotonic())
            elif len(item.token.text) == 1 and before is None:
                self._wet = _Wet(item.word, None, time.monotonic())

    def _draw_selection(self, ui: Ui, index: int) -> None:
        editor = self.editor
        start, stop = (position - editor.manuscript.offsets[index] for position in editor.selection)
        if start < stop and stop > 0 and start < len(editor.manuscript.rows[index].text):
            stops = editor.carets.stops(index)
            ui.fill(self._strip(index, stops[max(start, 0)], stops[min(stop, len(stops) - 1)]), ui.theme.selection)

    def _mark(self, ui: Ui, index: int, characters: str) -> None:
        text = self.editor.manuscript.rows[index].text
        if places := [at for at, own in enumerate(text) if own in characters]:
            stops = self.editor.carets.stops(index)
            for at in places:
                box = self._strip(index, stops[at], stops[at + 1])
                show_sign(ui, box.inset(min(-2, box.width / 2 - box.height * 0.3), 0), text[at])

    def _draw_row(self, ui: Ui, index: int) -> list[_Shape]:
        manuscript, scale = self.editor.manuscript, self._scale
        row, baseline, drawn = manuscript.rows[index], self._baseline(index), []
        look = ui.cached(("look", scale, manuscript.page, self.editor.draft.hand), object)  # Quicker to hash.
        for shape, x_mm, y_mm in ui.cached(("shapes", row, look), partial(self._shapes_of, index)):
            x, y = self._box.x + x_mm * scale, self._y(baseline + y_mm)
            old = self._shapes.get(shape.word)
            if old and old.pose != shape.pose and old.colour == shape.colour and self._reshaping_s <= 0:
                shape = old if math.isclose(old.pose.tall_mm, shape.pose.tall_mm, rel_tol=0.2) else shape
                ui.again_in()
            wet = self._wet if self._wet and self._wet.word is shape.word else None
            if wet and (share := FIRST_SHARE + (time.monotonic() - wet.since) / STROKE_S) < 1:
                self._draw_wet(ui, shape, wet.before, share, x, y, look)
            else:
                put(ui, ui.cached((shape, look), partial(self._sprite, shape, ui.unit)), x, y)
            drawn.append(shape)
        if any(token.emphasis.underlined or token.emphasis.crossed_out for token, _ in row.row.words):
            self._draw_emphasis(ui, index, look)
        return drawn

    def _draw_emphasis(self, ui: Ui, index: int, look: object) -> None:
        wanted, last = (self.editor.manuscript.rows[index], look), self._underlines.get(index)
        if not last or (last[0] != wanted and (last[0][1] is not look or self._reshaping_s > 0)):
            last = self._underlines[index] = wanted, self._emphasis_sprites(index, ui.unit)
        if last[0] != wanted:
            ui.again_in()
        for sprite in last[1]:
            put(ui, sprite, self._box.x, self._y(self._baseline(index)))

    def _shapes_of(self, index: int) -> list[tuple[_Shape, float, float]]:
        """Each word of a row, and its origin."""
        manuscript = self.editor.manuscript
        return [
            (_Shape(word, token.emphasis.colour, pose._replace(x_mm=0, y_mm=0)), pose.x_mm, pose.y_mm)
            for (token, word), pose in zip(manuscript.rows[index].row.words, manuscript.poses(index), strict=True)
        ]

    def _emphasis_sprites(self, index: int, unit: float) -> list[Sprite]:
        manuscript = self.editor.manuscript
        row = manuscript.rows[index]
        strokes = emphasis_strokes(row.row, manuscript.poses(index), row.sway, manuscript.frame)
        return [self._inked(ink, unit) for ink in strokes]

    def _draw_wet(
        self, ui: Ui, shape: _Shape, before: Word | None, share: float, x: float, y: float, look: object
    ) -> None:
        """The old letters as they were, and to their right the first `share` of the new one's path."""
        word, first, edge = shape.word, 0, 0.0
        if before:
            first = int(np.argmax(np.append(word.ink.xy[:-1, 0], math.inf) > before.width))
            edge, old = x + before.width * shape.pose.wide_mm * self._scale, shape._replace(word=before)
            with ui.clipped(Box(0, 0, edge, self._box.bottom)):
                put(ui, ui.cached((old, look), partial(self._sprite, old, ui.unit)), x, y)
        with ui.clipped(Box(edge, 0, self._box.right, self._box.bottom)):
            put(ui, self._sprite(shape, ui.unit, first + 1 + int(share * (len(word.ink.xy) - first - 1))), x, y)
        ui.again_in()

    def _sprite(self, shape: _Shape, unit: float, points: int | None = None) -> Sprite:
        page, scale, word = self.editor.manuscript.page, self._scale * unit, shape.word
        if isinstance(word, Phrase) and word.clipping and not shape.colour:
            return clipping_sprite(word.clipping, page.size_mm * scale)
        ink = coloured(word.ink if points is None else word.ink.cut(0, points), shape.colour)
        return self._inked(replace(ink, xy=posed(ink.xy, shape.pose)), unit)

    def _inked(self, ink: Ink, unit: float) -> Sprite:
        began, draft = time.monotonic(), self.editor.draft
        sprite = ink_sprite(ink, draft.manuscript.page, self._scale * unit, draft.hand.dynamics)
        self._reshaping_s -= time.monotonic() - began
        return sprite

    def _point(self, x: float, y: float, dragging: bool) -> None:
        manuscript = self.editor.manuscript
        y_mm = self.top_mm + (y - self._box.y) / self._scale + manuscript.page.size_mm / 2
        below = self._row_below(y_mm)
        near, x_mm = range(max(0, below - 2), min(below + 2, len(manuscript.rows))), (x - self._box.x) / self._scale
        index = min(near, key=lambda index: abs(self._baseline_at(index, x_mm) - y_mm))
        self.editor.place(self.editor.carets.nearest(index, x_mm), select=dragging)
