"""Printing, from any screen."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import BODY, CONTROL, GAP, MARGIN
from inkpad.app.kit.ui import Ui
from inkpad.app.screens.dialogs import Question
from inkpad.app.shell import App, Screen
from inkpad.page.paper_policy import can_be_cut_out, usual_paper

PLAIN_PAPERS = {"A4": "a4", "Letter": "letter"}
COPIES = (1, 2, 3, 4, 5, 10, 20, 50)


def print_document(app: App, sheets: int, make_pdf: Callable[[], bytes], *, precut: bool = False) -> None:
    """It asks first, since paper cannot be unprinted. A small page goes on plain paper unless it is `precut`."""
    app.work("Getting it ready…", lambda: PrintScreen(app, sheets, make_pdf(), precut), app.show)


class PrintScreen(Screen):
    """Where nothing can print, it opens the PDF."""

    title = "Print"

    def __init__(self, app: App, sheets: int, content: bytes, precut: bool) -> None:
        from inkpad.printing import preflight, spooler

        super().__init__(app)
        self.sheets, self.content, self.copies, self.size = sheets, content, 1.0, preflight.page_size(content)
        self.printers = spooler.list_printers()
        self.printer = spooler.name_of(None) or next(iter(self.printers), None) if self.printers else None
        self.small = can_be_cut_out(self.size)
        self.paper = usual_paper() if self.small and not precut else None

    def build(self, ui: Ui, area: Box) -> None:
        from inkpad.printing import spooler

        count = 3 + self.small if self.printers else 2
        ui.panel(box := area.middle(860, count * (CONTROL + 2 * GAP) + 2 * MARGIN))
        rows = box.inset(1.5 * MARGIN, MARGIN).rows(count)
        text = f"Print {'this page' if self.sheets == 1 else f'these {self.sheets} pages'}, just as you see?"
        if self.printers and not self.paper:
            loading = ui.cached(("setup", self.printer), lambda: spooler.setup_of(self.printer).loading(*self.size))
            text = f"{text} {loading}"
        ui.label(rows[0], text, BODY + 3)
        test = [("Test page", self._test)] if self.printers else []
        ui.buttons(rows[-1], ("Print it", self._print), ("Not now", self.app.back), *test, primary=0)
        if not self.printers:
            return
        printer, copies = rows[1].columns(1, 1, gap=MARGIN)
        ui.button(printer, f"Printer: {self.printer}", self._next_printer, name="Printer")
        ui.stepper(copies, "Copies", self.copies, COPIES, lambda to: setattr(self, "copies", to), f"{self.copies:g}")
        if self.small:
            papers: dict[str, str | None] = {f"On {name}, to cut out": own for name, own in PLAIN_PAPERS.items()}
            papers["On {:.0f} x {:.0f} mm".format(*self.size)] = None
            ui.choices(rows[2], papers, self.paper, lambda paper: setattr(self, "paper", paper))

    def _next_printer(self) -> None:
        at = self.printers.index(self.printer) if self.printer in self.printers else -1
        self.printer = self.printers[(at + 1) % len(self.printers)]

    def _test(self) -> None:
        from inkpad.app.screens.printing.feed_check import begin_test

        begin_test(self.app, self.printer, usual_paper())

    def _print(self) -> None:
        from inkpad.printing import spooler

        app = self.app

        def send(sides: Literal["both", "fronts", "backs"]) -> bool:
            spooler.print_pdf(self.content, self.printer, int(self.copies), sides, self.paper)
            return sides == "fronts"

        def sent(backs_to_come: bool) -> None:
            app.drop(self)
            if backs_to_come:
                backs = "Print the backs", lambda: app.work("Printing…", partial(send, "backs"), sent)
                app.show(Question(app, "The fronts are printing", spooler.TURN_OVER, backs, ("Stop here", None)))
            else:
                app.say("Sent to the printer.")

        def opened(_: object) -> None:
            app.drop(self)
            app.say("No printer was found, so it has opened as a PDF. Print it from there, at actual size.")

        if self.printers:
            app.work(
                "Printing…",
                lambda: send("fronts" if spooler.needs_turning(self.content, self.printer) else "both"),
                sent,
            )
        else:
            app.work("Opening…", lambda: spooler.open_pdf(self.content), opened)
