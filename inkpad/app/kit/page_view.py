"""An editor's sheets, one below another. Only what is in view is drawn, and each word only once."""

import math
import time
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from inkpad.app.kit.box import Box
from inkpad.app.kit.handwriting import Sprite, clipping_sprite, ink_sprite, put
from inkpad.app.kit.ui import Ui
from inkpad.ink.word import Word
from inkpad.page.phrases import Phrase
from inkpad.page.stacking import pitch_mm
from inkpad.workflows.editor.editor import Editor
from inkpad.workflows.editor.manuscript import Item

SHEET_GAP_MM = 6
X_HEIGHTS = (11.0, 26.0)  # In points. A sheet is shown whole if its writing is then no smaller than the first.
STROKE_S = 0.11  # A typed letter takes this long to appear.
FIRST_SHARE = 0.3  # Of it, shown in the very first frame.


@dataclass(frozen=True)
class _Wet:
    """The word that is being written, and what it was before its last letter."""

    word: Word
    before: Word | None
    since: float


class PageView:
    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.top_mm = -SHEET_GAP_MM / 2
        self._box, self._scale = Box(0, 0, 1, 1), 1.0  # The sheets' column, and its points in a millimetre.
        self._followed: object = None
        self._typed: Item | None = None
        self._wet: _Wet | None = None

    @property
    def sheet_number(self) -> int:
        """Of the sheet at the middle of the view, from 1."""
        return min(self.editor.manuscript.sheet_count, int((self.top_mm + self._view_mm / 2) // self._sheet_pitch) + 1)

    @property
    def scrolls(self) -> bool:
        return self.editor.manuscript.sheet_count * self._sheet_pitch > self._view_mm + 0.1

    def scroll(self, views: float) -> None:
        self.top_mm += views * self._view_mm

    def draw(self, ui: Ui, box: Box, *, editable: bool = True) -> None:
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
            reach = 4 * pitch_mm(manuscript.ruling, manuscript.page)
            rows = range(self._row_below(self.top_mm - reach), self._row_below(self.top_mm + self._view_mm + reach))
            for index in rows:
                self._draw_selection(ui, index)
            for index in rows:
                self._draw_row(ui, index)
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

    def _row_below(self, y_mm: float) -> int:
        return bisect_left(range(len(self.editor.manuscript.rows)), y_mm, key=self._baseline)

    def _y(self, y_mm: float) -> float:
        return self._box.y + (y_mm - self.top_mm) * self._scale

    def _strip(self, index: int, left_mm: float, right_mm: float) -> Box:
        size, scale = self.editor.manuscript.page.size_mm, self._scale
        return Box(
            self._box.x + left_mm * scale,
            self._y(self._baseline(index) - 2 * size),
            (right_mm - left_mm) * scale,
            2.8 * size * scale,
        )

    def _follow_caret(self) -> None:
        editor, manuscript = self.editor, self.editor.manuscript
        if (now := (manuscript, editor.caret, self._box.height)) != self._followed:
            self._followed, baseline = now, self._baseline(manuscript.row_at(editor.caret))
            margin = min(pitch_mm(manuscript.ruling, manuscript.page), self._view_mm / 2)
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

    def _draw_row(self, ui: Ui, index: int) -> None:
        manuscript, scale = self.editor.manuscript, self._scale
        row, baseline = manuscript.rows[index], self._baseline(index)
        origins = ui.cached(("origins", row, manuscript.page), lambda: manuscript.origins(index).tolist())
        look = ui.cached(("look", scale, manuscript.page, self.editor.draft.hand), object)  # Quicker to hash.
        for (_, word), (x_mm, y_mm) in zip(row.row.words, origins, strict=True):
            x, y = self._box.x + x_mm * scale, self._y(baseline + y_mm)
            wet = self._wet if self._wet and self._wet.word is word else None
            if wet and (share := FIRST_SHARE + (time.monotonic() - wet.since) / STROKE_S) < 1:
                self._draw_wet(ui, wet, share, x, y, look)
            else:
                put(ui, ui.cached((word, look), partial(self._sprite, word, ui.unit)), x, y)

    def _draw_wet(self, ui: Ui, wet: _Wet, share: float, x: float, y: float, look: object) -> None:
        """The old letters as they were, and to their right the first `share` of the new one's path."""
        word, first, edge = wet.word, 0, 0.0
        if before := wet.before:
            first = int(np.argmax(np.append(word.ink.xy[:-1, 0], math.inf) > before.width))
            edge = x + before.width * self.editor.manuscript.page.size_mm * self._scale
            with ui.clipped(Box(0, 0, edge, self._box.bottom)):
                put(ui, ui.cached((before, look), partial(self._sprite, before, ui.unit)), x, y)
        with ui.clipped(Box(edge, 0, self._box.right, self._box.bottom)):
            put(ui, self._sprite(word, ui.unit, first + 1 + int(share * (len(word.ink.xy) - first - 1))), x, y)
        ui.again_in()

    def _sprite(self, word: Word, unit: float, points: int | None = None) -> Sprite:
        page, scale = self.editor.manuscript.page, self._scale * unit
        if isinstance(word, Phrase) and word.clipping:
            return clipping_sprite(word.clipping, page.size_mm * scale)
        ink = word.ink if points is None else word.ink.cut(0, points)
        return ink_sprite(replace(ink, xy=ink.xy * page.size_mm), page, scale, self.editor.draft.hand.dynamics)

    def _point(self, x: float, y: float, dragging: bool) -> None:
        manuscript = self.editor.manuscript
        y_mm = self.top_mm + (y - self._box.y) / self._scale + manuscript.page.size_mm / 2
        below = self._row_below(y_mm)
        near = range(max(0, below - 1), min(below + 1, len(manuscript.rows)))
        index = min(near, key=lambda index: abs(self._baseline(index) - y_mm))
        self.editor.place(self.editor.carets.nearest(index, (x - self._box.x) / self._scale), select=dragging)
