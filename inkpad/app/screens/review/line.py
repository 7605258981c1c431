"""One line traced from paper: its text, its cuts and its letters."""

from dataclasses import replace

import numpy as np

from inkpad.app.kit.box import Box
from inkpad.app.kit.field import field
from inkpad.app.kit.theme import CONTROL
from inkpad.app.kit.ui import Action, Ui, bind
from inkpad.app.screens.review.overlay import line_window, overlay
from inkpad.app.shell import App, Screen
from inkpad.ink.ink import Sample
from inkpad.text.buffer import TextBuffer
from inkpad.workflows.review import recutting
from inkpad.workflows.review.pictures import Review, ReviewedLine

LONGEST_LINE = 500
TALLEST_PICTURE = 300


class LineScreen(Screen):
    def __init__(self, app: App, review: Review, part: int, number: int) -> None:
        super().__init__(app)
        self.review, self.part, self.number, self.letter = review, part, number, 0
        self.title = f"Line {number + 1} of {len(review.parts[part].rows)}"

    @property
    def row(self) -> ReviewedLine:
        return self.review.parts[self.part].rows[self.number]

    def build(self, ui: Ui, area: Box) -> None:
        row, area = self.row, area.middle(area.width, TALLEST_PICTURE + 3.5 * CONTROL)
        self.letter = min(self.letter, len("".join(row.text.split())) - 1)
        actions, letters, words = area.cut_bottom(), area.cut_bottom(), area.cut_bottom(34)
        self.show_line(ui, area, self.letter if row.sample else None)
        ui.label(words, row.text if row.checked else f"Is this right?   {row.text}", align="centre")
        if row.sample:
            self._letter_buttons(ui, letters, row.sample)
        ui.buttons(
            actions,
            ("Mend the text", lambda: self.app.show(MendScreen(self))),
            ("Leave it out", bind(self._go_on, False)),
            ("Use it", bind(self._go_on, True) if row.sample else None),
            primary=2 if row.checked else 0,
        )

    def show_line(self, ui: Ui, box: Box, letter: int | None) -> None:
        """With no `letter`, the whole line as it was written."""
        row, page = self.row, self.review.parts[self.part].page
        assert page
        ui.panel(box, ui.theme.paper)
        box = box.inset(6)
        window = line_window(row, box.width / max(box.height, 1), letter, page)
        rows = () if letter is None else [row]
        shown = ui.picture(box, (row, letter), lambda size: overlay(page, rows, window, size, letter))

        def point(x: float, y: float, dragging: bool) -> None:
            if row.sample and not dragging:
                share = np.array([(x - shown.x) / shown.width, (y - shown.y) / shown.height])
                away = row.sample.ink.xy / page.pixel_mm - (window[0] + share * (window[1] - window[0]))
                self.letter = int(recutting.labels_of(row.sample)[np.hypot(*away.T).argmin()])

        if letter is not None:
            ui.pointer_area(box, "Letters", point)

    def _letter_buttons(self, ui: Ui, box: Box, sample: Sample) -> None:
        text, struck = "".join(sample.text.split()), recutting.rejected(sample)
        reject = f"{'Bring back' if self.letter in struck else 'Reject'} “{text[self.letter]}”"
        buttons: dict[str, tuple[str, Action]] = {
            "Letter before": ("Letter before", bind(self._choose, (self.letter - 1) % len(text))),
            "Next letter": ("Next letter", bind(self._choose, (self.letter + 1) % len(text))),
            "Reject": (reject, lambda: self._set(recutting.with_rejected(sample, struck ^ {self.letter}))),
            "End it sooner": ("End it sooner", lambda: self._set(recutting.move_cut(sample, self.letter, False))),
            "End it later": ("End it later", lambda: self._set(recutting.move_cut(sample, self.letter, True))),
        }
        for cell, (key, (label, press)) in zip(box.columns(*[1] * len(buttons)), buttons.items(), strict=True):
            ui.button(cell, label, press, name=key, repeats=label is not reject)

    def _choose(self, letter: int) -> None:
        self.letter = letter

    def _set(self, sample: Sample) -> None:
        self.review.change(self.part, self.number, replace(self.row, sample=sample))

    def _go_on(self, used: bool) -> None:
        if used != self.row.checked or self.row.guess:
            self.review.change(self.part, self.number, replace(self.row, checked=used, guess=None))
        if self.number + 1 < len(self.review.parts[self.part].rows):
            self.app.swap(LineScreen(self.app, self.review, self.part, self.number + 1))
        else:
            self.app.back()


class MendScreen(Screen):
    title = "What does this line say?"

    def __init__(self, line: LineScreen) -> None:
        super().__init__(line.app)
        self.line = line
        self.typing = self.buffer = TextBuffer(line.row.text, longest=LONGEST_LINE)

    def build(self, ui: Ui, area: Box) -> None:
        area = area.middle(area.width, TALLEST_PICTURE)
        row = area.cut_bottom()
        self.line.show_line(ui, area, None)
        done = row.cut_right(150)
        field(ui, row, self.buffer, "Text", self.type_in)
        ui.button(done, "Done", self.enter, "primary", enabled=bool(self.buffer.text.strip()))

    def enter(self) -> None:
        line, text = self.line, self.buffer.text

        def done(_: None) -> None:
            self.app.back()
            if missed := [word for word in text.split() if word not in line.row.text.split()]:
                self.app.say(f"Not found on this line, so left out: {' '.join(missed)}")

        self.app.work("Finding the letters…", lambda: line.review.mend(line.part, line.number, text), done)
