"""A kiosk's services, and one visit to it. A visit lives in memory alone."""

import contextlib
import math

from inkpad.errors import InkpadError
from inkpad.hand.enrolment import style_key
from inkpad.hand.record import Record
from inkpad.hand.store import MemoryStore
from inkpad.page.paper_policy import on_plain_paper
from inkpad.page.templates import Template
from inkpad.runtime.models import current_models
from inkpad.storage import files
from inkpad.workflows.capture.sitting import Capture
from inkpad.workflows.kiosk import codes
from inkpad.workflows.kiosk.config import Config
from inkpad.workflows.kiosk.ledger import Ledger
from inkpad.workflows.kiosk.printing import PrivatePrinter
from inkpad.workflows.kiosk.study import Study
from inkpad.workflows.kiosk.vault import Vault

HAND = "visitor"
CODE_WAIT_S, PIN_WAIT_S = 60, 900  # The longest. One guesser must not shut out those who have codes for long.


class Refusal(InkpadError):
    """Its message is in the operator's wording, and fit to show to a visitor."""


class Visit:
    def __init__(self, config: Config, record: Record | None = None, code: str = "") -> None:
        store = MemoryStore()
        if record:
            store.write(HAND, record)
        self.capture = Capture(HAND, store, config.settings.prompts or ())
        self.code = code  # Once the hand is kept.
        self.prints = 0


class Kiosk:
    def __init__(self, config: Config) -> None:
        self.config, self.settings = config, config.settings
        self.vault, self.ledger = Vault(config.folder, self.settings.keep_days), Ledger(config.folder)
        self.study = Study(config.folder)
        self.printer = PrivatePrinter(self.settings.printer, config.folder, self.settings.print_wait_s)
        self._code_tries, self._pin_tries = codes.Throttle(CODE_WAIT_S), codes.Throttle(PIN_WAIT_S)

    def tidy(self) -> None:
        """Between visits: erase what has expired, and whatever a crash or a power cut left."""
        for folder in (self.config.folder, self.vault.folder, *self.study.folder.glob("*")):
            files.clear_leftovers(folder)
        with contextlib.suppress(InkpadError):
            self.vault.expire()
        self.printer.purge()

    def refusal(self, name: str, **blanks: object) -> Refusal:
        return Refusal(self.config.text(name, **blanks))

    def begin(self) -> Visit:
        self.ledger.count("visits")
        return Visit(self.config)

    def claim(self, code: str) -> Visit | None:
        """A visit with the kept hand, or None for the code of someone in the study."""
        self._wait_for(self._code_tries)
        if record := self.vault.claim(code, style_key(current_models())):
            self.ledger.count("claimed")
            return Visit(self.config, record, code)
        if not self.study.knows(code):
            self._code_tries.wrong()
            raise self.refusal("wrong_code")
        return None

    def admits_staff(self, pin: str) -> bool:
        self._wait_for(self._pin_tries)
        if not (matches := codes.pin_matches(pin, self.settings.pin)):
            self._pin_tries.wrong()
        return matches

    def keep(self, visit: Visit) -> None:
        assert visit.capture.hand
        code = codes.new_code()
        try:
            self.vault.keep(code, visit.capture.hand.record)
        except InkpadError:
            raise self.refusal("keep_failed") from None
        visit.code = code
        self.ledger.count("kept")

    def erase(self, code: str) -> None:
        self.vault.erase(code)
        self.study.withdraw(code)
        self.ledger.count("erased")

    def templates(self) -> list[Template]:
        """On the paper that the printer has now."""
        paper = self.printer.plain_paper
        return [on_plain_paper(template, paper) for template in self.config.templates]

    def print_card(self, visit: Visit, content: bytes) -> None:
        if visit.prints >= self.settings.prints_per_visit:
            raise self.refusal("print_limit")
        self._print(content)
        visit.prints += 1

    def print_slip(self, code: str, advice: str) -> None:
        """`advice` names the wording that goes under the code."""
        from inkpad.workflows.kiosk.slip import slip_pdf

        self._print(slip_pdf(self.config, code, advice, self.printer.plain_paper))

    def _print(self, content: bytes) -> None:
        if self.ledger.today["prints"] >= self.settings.prints_per_day:
            raise self.refusal("print_limit")
        printed = self.printer.print(content)
        self.ledger.count("prints" if printed else "failed prints")
        if not printed:
            raise self.refusal("print_failed")

    def _wait_for(self, tries: codes.Throttle) -> None:
        if wait_s := tries.wait_s:
            raise self.refusal("wait", seconds=math.ceil(wait_s))
