"""A kiosk's printing, which leaves no copy in the spooler."""

import contextlib
import hashlib
import platform
import time
from dataclasses import replace
from pathlib import Path

from inkpad.errors import PrintError, SettingError
from inkpad.printing import cups
from inkpad.printing.printer import Printer

POLL_S = 0.2


class PrivatePrinter:
    def __init__(self, name: str | None, folder: Path, wait_s: float) -> None:
        self._name, self._wait_s = name, wait_s
        # Its jobs are found again by their title, even after a crash, and are not mistaken for another kiosk's.
        self._title = (
            f"inkpad kiosk {hashlib.sha256(platform.node().encode() + bytes(folder.resolve())).hexdigest()[:8]}"
        )

    @property
    def plain_paper(self) -> str:
        return Printer(self._name).plain_paper

    def print(self, content: bytes) -> bool:
        """Wait until it is out, and say whether it came."""
        self.purge()  # An earlier visitor's card must not come out with this one.
        try:
            [number] = replace(Printer(self._name).plan(content), title=self._title).run()
            return self._came_out(number)
        except (PrintError, SettingError):
            return False
        finally:
            self.purge()

    def purge(self) -> None:
        """If the spooler does not answer, the next call catches up."""
        with contextlib.suppress(PrintError):
            for job in cups.own_jobs():
                if job.title == self._title:
                    cups.purge(job)

    def _came_out(self, number: int) -> bool:
        deadline = time.monotonic() + self._wait_s
        while True:
            # A spooler that keeps no history forgets a job as it ends.
            state = next((job.state for job in cups.own_jobs() if job.number == number), "finished")
            if state != "waiting" or time.monotonic() > deadline:
                return state == "finished"
            time.sleep(POLL_S)
