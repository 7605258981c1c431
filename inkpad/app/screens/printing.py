"""Printing, from any screen."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from inkpad.app.screens.dialogs import Question

if TYPE_CHECKING:
    from inkpad.app.window import App


def print_document(app: "App", sheets: int, make_pdf: Callable[[], bytes]) -> None:
    """It asks first, since paper cannot be unprinted. Where nothing can print, it opens the PDF."""
    from inkpad.export import printing

    def send() -> str:
        if printing.can_print() and printing.list_printers():
            printing.print_pdf(make_pdf())
            return "Sent to the printer."
        printing.open_pdf(make_pdf())
        return "No printer was found, so it has opened as a PDF. Print it from there, at actual size."

    text = f"Print {'this page' if sheets == 1 else f'these {sheets} pages'}, just as you see?"
    app.show(
        Question(app, "Print", text, ("Print it", lambda: app.work("Printing…", send, app.say)), ("Not now", None))
    )
