"""Showing a claim code, and erasing what is kept under one."""

from inkpad.app.kiosk.window import KioskApp, KioskScreen
from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import BODY, CONTROL, MARGIN
from inkpad.app.kit.ui import Action, Ui
from inkpad.app.screens.dialogs import confirm
from inkpad.workflows.kiosk.codes import SYMBOLS

CODE_KEYS = (SYMBOLS[:7], SYMBOLS[7:14], SYMBOLS[14:])


class CodeScreen(KioskScreen):
    def __init__(self, app: KioskApp, code: str, advice: str = "code_advice", then: Action | None = None) -> None:
        super().__init__(app)
        self.title, self.code, self.advice, self.then = app.text("your_code"), code, advice, then
        self.may_print = bool(app.kiosk.settings.prints_per_visit)

    def build(self, ui: Ui, area: Box) -> None:
        text, box = self.app.text, area.middle(900, 400)
        slip = [(text("print_slip"), self._print)] if self.may_print else []
        ui.buttons(box.cut_bottom(CONTROL + 12), *slip, (text("code_noted"), self._noted), primary=-1)
        ui.panel(plate := box.cut_top(box.height * 0.55))
        ui.text(plate.inset(MARGIN, 0), self.code, 80, align="centre", bold=True)
        ui.text(box, text(self.advice), BODY + 2, align="centre")

    def leave(self) -> None:
        """A slip of the finger must not lose the only copy of the code."""
        self.app.say(self.app.text(self.advice))

    def _noted(self) -> None:
        self.app.back()
        if self.then:
            self.then()

    def _print(self) -> None:
        def printed(_: None) -> None:
            self.may_print = False
            self.app.say(self.app.text("slip_printed"))

        self.app.work(self.app.text("working"), lambda: self.app.kiosk.print_slip(self.code, self.advice), printed)


def confirm_erase(app: KioskApp, code: str) -> None:
    def erase() -> None:
        app.kiosk.erase(code)
        app.end_visit(app.text("erased"))

    confirm(app, app.text("erase"), app.text("erase_question"), app.text("erase"), erase, app.text("not_yet"))
