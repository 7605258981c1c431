"""Printing, from any screen."""

from collections import deque
from collections.abc import Callable
from functools import partial

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import BODY, CONTROL, GAP, MARGIN
from inkpad.app.kit.ui import Ui
from inkpad.app.screens.dialogs import Question
from inkpad.app.screens.printing.feed_check import begin_test
from inkpad.app.shell import App, Screen
from inkpad.page.paper_policy import PLAIN_PAPERS, can_be_cut_out
from inkpad.printing.feed_check import TURN_OVER
from inkpad.printing.printer import Printer, PrintPlan
from inkpad.storage.handing_over import open_content

PLAIN_CHOICES = {paper.capitalize(): paper for paper in PLAIN_PAPERS}
COPIES = (1, 2, 3, 4, 5, 10, 20, 50)


def print_document(app: App, sheets: int, make_pdf: Callable[[], bytes], *, precut: bool = False) -> None:
    """It asks first, since paper cannot be unprinted. A small page goes on plain paper unless it is `precut`."""
    app.work("Getting it ready…", lambda: PrintScreen(app, sheets, make_pdf(), precut), app.show)


class PrintScreen(Screen):
    """Where nothing can print, it opens the PDF."""

    title = "Print"

    def __init__(self, app: App, sheets: int, content: bytes, precut: bool) -> None:
        from inkpad.printing.preflight import page_size

        super().__init__(app)
        self.sheets, self.content, self.copies, self.size = sheets, content, 1.0, page_size(content)
        self.printers = deque(Printer.all())  # The chosen one is first.
        self.small = can_be_cut_out(self.size)
        self.paper = self.printers[0].plain_paper if self.printers and self.small and not precut else None

    def build(self, ui: Ui, area: Box) -> None:
        count = 3 + self.small if self.printers else 2
        ui.panel(box := area.middle(860, count * (CONTROL + 2 * GAP) + 2 * MARGIN))
        rows = box.inset(1.5 * MARGIN, MARGIN).rows(count)
        text = f"Print {'this page' if self.sheets == 1 else f'these {self.sheets} pages'}, just as you see?"
        if self.printers and not self.paper:
            text = f"{text} {ui.cached(self.printers[0], lambda: self.printers[0].setup.loading(*self.size))}"
        ui.label(rows[0], text, BODY + 3)
        if not self.printers:
            return ui.buttons(rows[-1], ("Print it", self._open), ("Not now", self.app.back), primary=0)
        ui.buttons(
            rows[-1], ("Print it", self._print), ("Not now", self.app.back), ("Test page", self._test), primary=0
        )
        printer, copies = rows[1].columns(1, 1, gap=MARGIN)
        ui.button(printer, f"Printer: {self.printers[0].name}", lambda: self.printers.rotate(-1), name="Printer")
        ui.stepper(copies, "Copies", self.copies, COPIES, lambda to: setattr(self, "copies", to), f"{self.copies:g}")
        if self.small:
            papers: dict[str, str | None] = {f"On {name}, to cut out": own for name, own in PLAIN_CHOICES.items()}
            papers["On {:.0f} x {:.0f} mm".format(*self.size)] = None
            ui.choices(rows[2], papers, self.paper, lambda paper: setattr(self, "paper", paper))

    def _test(self) -> None:
        begin_test(self.app, self.printers[0])

    def _open(self) -> None:
        def opened(_: None) -> None:
            self.app.drop(self)
            self.app.say("No printer was found, so it has opened as a PDF. Print it from there, at actual size.")

        self.app.work("Opening…", lambda: open_content("inkpad.pdf", self.content, "printer or PDF viewer"), opened)

    def _print(self) -> None:
        def planned(plan: PrintPlan) -> None:
            if self.paper or not plan.is_cut_out:
                return self._send(plan)
            text = "This printer does not take that size. It can go on {:.0f} x {:.0f} mm, to be cut out."
            answers = ("Print it so", lambda: self._send(plan)), ("Not now", None)
            self.app.show(Question(self.app, "Other paper?", text.format(*plan.stock.size), *answers))

        self.app.work("Printing…", partial(self.printers[0].plan, self.content, int(self.copies), self.paper), planned)

    def _send(self, plan: PrintPlan, done: int = 0) -> None:
        def sent(_: int) -> None:
            self.app.drop(self)
            if done + 1 == len(plan.passes):
                return self.app.say("Sent to the printer.")
            answers = ("Print the backs", lambda: self._send(plan, done + 1)), ("Stop here", None)
            self.app.show(Question(self.app, "The fronts are printing", TURN_OVER, *answers))

        self.app.work("Printing…", partial(plan.send, plan.passes[done]), sent)
