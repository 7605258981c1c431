"""Reading a whole folder, which may take long and can be stopped."""

import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import Path

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import BODY, CONTROL, MARGIN
from inkpad.app.kit.ui import Ui
from inkpad.app.screens.shoebox.piles import PilesScreen
from inkpad.app.shell import App, Screen
from inkpad.hand.shoebox.sorting import sort_writing


class ReadingScreen(Screen):
    """It has a thread of its own, since the controls wait for any of the app's jobs."""

    title = "Reading the folder"

    def __init__(self, app: App, folder: Path) -> None:
        super().__init__(app)
        self.folder, self.share, self._stopped = folder, 0.0, threading.Event()
        worker = ThreadPoolExecutor(1)
        self.sorting = worker.submit(sort_writing, folder, store=app.store, progress=self._progress)
        self.sorting.add_done_callback(lambda _: app.wake())
        worker.shutdown(wait=False)

    @property
    def unhurried(self) -> bool:
        return True

    def build(self, ui: Ui, area: Box) -> None:
        ui.panel(box := area.middle(760, 300))
        box = box.inset(1.5 * MARGIN, MARGIN)
        ui.buttons(box.cut_bottom(CONTROL + 8).middle(220, CONTROL + 8), ("Stop", self.leave))
        ui.meter(box.cut_bottom(36), self.share)
        ui.label(
            box, f"Reading “{self.folder.name}”. If you stop, it carries on from there next time.", BODY + 2, "centre"
        )
        if self.sorting.done() and not self._stopped.is_set():
            self.app.drop(self)
            self.app.work("Sorting…", self.sorting.result, lambda box: self.app.show(PilesScreen(self.app, box)))
            self.app.wake()

    def closed(self) -> None:
        self._stopped.set()

    def _progress(self, share: float) -> None:
        if self._stopped.is_set():
            raise CancelledError
        self.share = share
        self.app.wake()
