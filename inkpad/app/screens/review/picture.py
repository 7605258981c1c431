"""A picture of handwriting, with what was found in it, before a hand learns from it."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from inkpad.app.kit.box import Box
from inkpad.app.kit.field import field
from inkpad.app.kit.theme import SMALL
from inkpad.app.kit.ui import Action, Pages, Ui, bind
from inkpad.app.screens.dialogs import confirm
from inkpad.app.screens.encoding_choice import read_text_then
from inkpad.app.screens.file_browser import Browser
from inkpad.app.screens.hands import importing
from inkpad.app.screens.review.line import LineScreen
from inkpad.app.screens.review.overlay import overlay
from inkpad.app.screens.review.region import RegionScreen
from inkpad.app.shell import App, Screen
from inkpad.runtime.models import current_models
from inkpad.scan.samples import MOST_TRANSCRIPT_CHARACTERS
from inkpad.storage import pictures
from inkpad.text.buffer import TextBuffer
from inkpad.userfiles import documents
from inkpad.userfiles.kinds import TEXT_SUFFIXES
from inkpad.workflows.review.pictures import Part, Review


def open_picture(app: App, path: Path) -> None:
    screen = ReviewScreen(app)
    screen.add(path, lambda: app.show(screen))


class ReviewScreen(Screen):
    title = "Handwriting from paper"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.review, self.shown, self.pages = Review(current_models()), 0, Pages()

    def add(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        first_new = len(self.review.parts)

        def done(faults: list[str]) -> None:
            self._turn_to(first_new)
            then()
            if faults:
                self.app.warn(f"{faults[0][0].upper()}{faults[0][1:]}.")

        self.app.work("Reading the picture…", lambda: self.review.add_file(path, self.app.progress), done)

    def dropped(self, path: Path) -> bool:
        if is_text := documents.is_text(path):
            read_text_then(self.app, path, self.use_transcript)
        elif pictures.is_picture(path):
            self.add(path)
        return is_text or pictures.is_picture(path)

    def use_transcript(self, text: str) -> None:
        self.app.work("Finding the words…", lambda: self.review.use_transcript(text), lambda _: self.app.back_to(self))

    def tools(self) -> list[tuple[str, Action | None]]:
        count = len(self.review.parts)
        return [
            ("Undo", self.review.undo if self.review.can_undo else None),
            ("Add a picture", lambda: self.app.show(Browser(self.app, "Which picture?", self.add, pictures.SUFFIXES))),
            ("Next page", bind(self._turn_to, (self.shown + 1) % count) if count > 1 else None),
        ]

    def build(self, ui: Ui, area: Box) -> None:
        self.shown = min(self.shown, len(self.review.parts) - 1)
        part, ready = self.review.parts[self.shown], self.review.ready
        actions, side = area.cut_bottom(), area.cut_right(0.42 * area.width)
        ui.panel(area, ui.theme.paper)
        ui.picture(area.inset(8), part, lambda size: _picture(part, size))
        ui.label(side.cut_top(44, 6), self._advice(part), SMALL, quiet=True)
        for cell, (number, row) in ui.paged(side, list(enumerate(part.rows)), self.pages):
            show = bind(self._look_at, number)
            ui.button(
                cell,
                row.text,
                show,
                "chosen" if row.checked else "plain",
                icon="tick" if row.checked else "",
                name=f"Line {number + 1}",
                size=SMALL,
                align="left",
            )
        ui.buttons(
            actions,
            ("Give the text", (lambda: self.app.show(TranscriptScreen(self, part))) if part.rows else None),
            ("Pick a part", lambda: self.app.show(RegionScreen(self.app, self.review, part.picture, self._picked))),
            ("Learn from it", self._learn if ready else None),
            primary=2 if ready else 0,
        )

    def unsaved(self) -> bool:
        return self.review.can_undo or bool(self.review.phrases)

    def leave(self) -> None:
        if self.unsaved():
            question = "Nothing has been learned from it yet, and your corrections will be lost."
            confirm(self.app, "Leave this picture?", question, "Leave", self.app.back, "Stay")
        else:
            self.app.back()

    def _advice(self, part: Part) -> str:
        where = f"Page {self.shown + 1} of {len(self.review.parts)}. " if self.review.parts[1:] else ""
        if not part.rows:
            return f"{where}No writing was found. If there is some, pick the part that it is in."
        if not any(row.checked for row in part.rows):
            return f"{where}This is how I read it. I learn only the letters that I am sure of."
        return f"{where}Ticked lines will be learned. Choose a line to check or mend it."

    def _turn_to(self, index: int) -> None:
        self.shown, self.pages = index, Pages()

    def _picked(self, part: Part) -> None:
        self._turn_to(self.review.parts.index(part))

    def _look_at(self, row: int) -> None:
        self.app.show(LineScreen(self.app, self.review, self.shown, row))

    def _learn(self) -> None:
        self.app.work("Looking it over…", self.review.finds, lambda own: importing.enrol(self.app, own, self._learned))

    def _learned(self) -> None:
        self.app.drop(self)
        for phrase in self.review.phrases:
            self.app.use(self.app.hand.keep_phrase(phrase))


class TranscriptScreen(Screen):
    title = "What does it say?"

    def __init__(self, parent: ReviewScreen, part: Part) -> None:
        super().__init__(parent.app)
        self.parent, self.part, text = parent, part, "\n".join(row.text for row in part.rows)
        self.typing = self.buffer = TextBuffer(text, lines=True, longest=MOST_TRANSCRIPT_CHARACTERS)
        self.buffer.place(0)

    def tools(self) -> list[tuple[str, Action | None]]:
        return [
            ("From a file", lambda: self.app.show(Browser(self.app, "Which text?", self.dropped, TEXT_SUFFIXES))),
            ("Clear", self._clear),
            ("Done", bind(self.parent.use_transcript, self.buffer.text) if self.buffer.text.strip() else None),
        ]

    def dropped(self, path: Path) -> bool:
        return self.parent.dropped(path)

    def build(self, ui: Ui, area: Box) -> None:
        left, right = area.columns(1, 1)
        ui.panel(left, ui.theme.paper)
        ui.picture(left.inset(8), self.part.page, lambda size: _picture(self.part, size, bare=True))
        field(ui, right, self.buffer, "Text", self.type_in, hint="Type or paste the words")

    def _clear(self) -> None:
        self.buffer.select_all()
        self.buffer.insert("")


def _picture(part: Part, size: tuple[int, int], bare: bool = False) -> Image.Image:
    if not part.page:
        return Image.fromarray(part.picture.rgb)
    xy = np.concatenate([stretch.xy for line in part.page.lines for stretch in line.stretches])
    rim = part.page.levelled.x_height
    return overlay(part.page, () if bare else part.rows, np.array([xy.min(0) - rim, xy.max(0) + rim]), size)
