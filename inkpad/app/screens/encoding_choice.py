"""Reading a person's text or list, and asking which way to read one that is ambiguous."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import CONTROL, LARGE, SMALL
from inkpad.app.kit.ui import Pages, Ui, bind
from inkpad.app.shell import App, Screen
from inkpad.errors import EncodingError
from inkpad.userfiles.documents import read_text

T = TypeVar("T")


def read_then(
    app: App, read: Callable[[str | None], T], then: Callable[[T], object], encoding: str | None = None
) -> None:
    """Call `read` off the window's thread, with the encoding that the person picks if it needs one."""

    def attempt() -> T | EncodingError:
        try:
            return read(encoding)
        except EncodingError as error:
            return error

    def done(found: T | EncodingError) -> None:
        if isinstance(found, EncodingError):
            app.show(ReadingsScreen(app, found, lambda chosen: read_then(app, read, then, chosen)))
        else:
            then(found)

    app.work("Reading…", attempt, done)


def read_text_then(app: App, path: Path, then: Callable[[str], object]) -> None:
    read_then(app, lambda encoding: read_text(path, encoding), then)


class ReadingsScreen(Screen):
    title = "Which is spelled rightly?"

    def __init__(self, app: App, error: EncodingError, chosen: Callable[[str], object]) -> None:
        super().__init__(app)
        self.readings, self.chosen, self.pages = error.readings, chosen, Pages()

    def build(self, ui: Ui, area: Box) -> None:
        area = area.middle(1000)
        why = "The file does not say how its accents are stored. If none is right, save it again as UTF-8."
        ui.label(area.cut_top(40), why, quiet=True)
        for cell, reading in ui.paged(area, self.readings, self.pages, height=1.3 * CONTROL):
            face = ui.tile(cell, reading.example, bind(self._choose, reading.encoding), paper=False).inset(8, 0)
            ui.label(face.cut_right(200), reading.name, SMALL, "right", quiet=True)
            ui.text(face, reading.example, LARGE)

    def _choose(self, encoding: str) -> None:
        self.app.back()
        self.chosen(encoding)
