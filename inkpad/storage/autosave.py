"""Keeps whatever is being typed saved."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from inkpad.errors import FileError
from inkpad.storage import files
from inkpad.storage.staging import stamp

T = TypeVar("T")
SAVE_DELAY_S = 0.5  # The most typing that a kill can lose, besides the time that a save takes.


class Autosaver(Generic[T]):
    """Saves the latest work that it was offered, soon and off the typing thread."""

    def __init__(self, path: Path, saved: T, pack: Callable[[T], bytes], replaces: Path | None = None) -> None:
        """`replaces` holds the same work in an earlier format, and goes when this is first saved."""
        self._earlier = {replaces: stamp(replaces)} if replaces else {}
        self.path, self.problem, self._pack = path, "", pack
        self._latest = self._saved = saved
        self._timer: threading.Timer | None = None
        self._saving = threading.Lock()
        self._stamp = stamp(path)

    def offer(self, work: T) -> None:
        if work != self._latest:
            self._latest = work
            if self._timer is None:
                self._timer = threading.Timer(SAVE_DELAY_S, self.flush)
                self._timer.start()

    def flush(self) -> None:
        """Save now. A failure is left in `problem`, and the next change tries again."""
        with self._saving:
            self._timer = None
            if (work := self._latest) is self._saved:
                return
            try:
                content = self._pack(work)
                with files.locked(self.path.parent, "this writing"):
                    if stamp(self.path) != self._stamp:  # Another window has changed it; keep both.
                        self.path = files.unused(self.path)
                    earlier = [path for path, opened in self._earlier.items() if stamp(path) == opened]
                    files.save_files([(self.path, content)], overwrite=True, remove=earlier)
                    self._stamp = stamp(self.path)
            except FileError as error:
                self.problem = str(error)
            else:
                self._saved, self.problem = work, ""
