"""What the staff can do, behind their PIN."""

from collections import Counter
from pathlib import Path

from inkpad.app.kiosk.code import CODE_KEYS
from inkpad.app.kiosk.window import KioskApp, KioskScreen
from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import MARGIN, SMALL
from inkpad.app.kit.ui import Ui
from inkpad.app.screens.dialogs import Ask, confirm
from inkpad.app.screens.file_browser import save_somewhere
from inkpad.app.screens.hands.tablet import TabletScreen
from inkpad.errors import HandError
from inkpad.hand.store import SUFFIX
from inkpad.workflows.kiosk.kiosk import Refusal
from inkpad.workflows.kiosk.ledger import EVENTS

PIN_KEYS = ("123", "456", "7890")


def ask_pin(app: KioskApp) -> None:
    def answer(pin: str) -> None:
        if not app.kiosk.admits_staff(pin):
            asking.buffer.select_all()
            raise Refusal(app.text("wrong_pin"))
        app.is_staff = True
        app.show(StaffScreen(app))

    app.show(
        asking := Ask(app, app.text("operator"), app.text("enter_pin"), answer, longest=12, hidden=True, keys=PIN_KEYS)
    )


class StaffScreen(KioskScreen):
    title = "Staff"

    def build(self, ui: Ui, area: Box) -> None:
        app, ledger, area = self.app, self.app.kiosk.ledger, area.middle(1000, 560)
        ui.buttons(
            area.cut_bottom(gap=MARGIN),
            (
                "Copy a visitor's hand",
                lambda: app.show(Ask(app, "A visitor's hand", "Their code:", self._copy, keys=CODE_KEYS)),
            ),
            ("Tablet", lambda: app.show(TabletScreen(app))),
            (
                "Close the kiosk",
                lambda: confirm(app, "Close the kiosk?", "The desktop will show.", "Close it", self._close, "Stay"),
            ),
        )
        today, ever = ledger.today, sum(ledger.days.values(), Counter[str]())
        table = [("", "Today", "In all"), *((event.capitalize(), today[event], ever[event]) for event in EVENTS)]
        table.append(("Hands kept now", "", ui.cached(self, lambda: len(app.kiosk.vault))))
        ui.panel(area)
        for row, cells in zip(area.inset(0, 8).middle(560).rows(len(table), 0), table, strict=True):
            for index, (cell, value) in enumerate(zip(row.columns(2, 1, 1), cells, strict=True)):
                ui.text(cell, str(value), SMALL + 2, align="right" if index else "left", bold=not cells[0])

    def leave(self) -> None:
        self.app.end_visit()

    def _copy(self, code: str) -> None:
        vault = self.app.kiosk.vault
        if vault.claim(code) is None:
            raise HandError("no hand is kept under that code; it may have expired")

        def save(path: Path) -> None:
            vault.hand_over(code, path)

        save_somewhere(self.app, "My hand", SUFFIX, save)

    def _close(self) -> None:
        self.app.running = False
