"""Copy and Send, beside whatever is being written."""

import time
from collections.abc import Callable
from functools import partial

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import SMALL
from inkpad.app.kit.ui import Ui
from inkpad.app.shell import App
from inkpad.document import Document
from inkpad.workflows import messaging

WIDTH, HEIGHT = 84, 150
AGAIN_S = 120  # Long enough to scan round to the button a second time.
COPIED = {
    "textured": "Copied. Paste it into any message, or press Copy picture again for the ink with no paper.",
    "transparent": "Copied with no paper behind it. Paste it into any message.",
}


class PassingOn:
    def __init__(self, app: App, document: Callable[[], Document]) -> None:
        self._app, self._document = app, document
        self._on_paper: tuple[object, float] | None = None  # What was last copied on paper, and when.

    def build(self, ui: Ui, area: Box, writing: object) -> None:
        """Cut their place from the left of `area`. `writing` changes when the words do, and is false with none."""
        copy, send = area.cut_left(WIDTH, 6).cut_top(min(HEIGHT, area.height)).rows(2, 8)
        ui.button(copy, "Copy picture", lambda: self._copy(writing), enabled=bool(writing), size=SMALL)
        ui.button(send, "Send", self._send, enabled=bool(writing), size=SMALL)

    def _copy(self, writing: object) -> None:
        now, last, document = time.monotonic(), self._on_paper, self._document()
        backdrop = "transparent" if last and last[0] == writing and now - last[1] < AGAIN_S else "textured"
        self._on_paper = (writing, now) if backdrop == "textured" else None
        copy = partial(messaging.copy_picture, document, backdrop, outlast=False)
        self._app.work("Copying…", copy, lambda _: self._app.say(COPIED[backdrop]))

    def _send(self) -> None:
        document, said = self._document(), "It is opening in your mail program. Add who it is for there."
        self._app.work("Opening…", lambda: messaging.send(document), lambda _: self._app.say(said))
