"""Two plain sheets that show a printer's feed direction, offset and two-sided order."""

from typing import Literal

from inkpad.printing.printer import Printer
from inkpad.printing.setups import Setup

LINE_MM = 20.0  # From the paper's edge to each line.

Question = Literal["face_up", "top_first", "duplex", "in_order", "same_way_up"]
FRONTS: tuple[Question, ...] = ("face_up", "top_first", "duplex")
BACKS: tuple[Question, ...] = ("in_order", "same_way_up")
PREPARATION = "Pencil an X on the top sheet in the tray, at the edge that goes in first."
TURN_OVER = "When they are out, put the stack back in the tray, in order, to print on its blank side."
QUESTIONS: dict[Question, str] = {
    "face_up": "Is your X on the printed side?",
    "top_first": "Is it at the end that says TOP?",
    "duplex": "Can this printer print both sides by itself?",
    "in_order": "Is 'Back of sheet 1' on sheet 1?",
    "same_way_up": "Is TOP at the same end on both sides?",
}


class FeedCheck:
    """Print the fronts, fill in `lines` and `answers`, do the same for the backs if it `needs_backs`, and save."""

    def __init__(self, printer: Printer, paper: str | None = None) -> None:
        self.lines = {"left": LINE_MM, "top": LINE_MM}  # As measured.
        self.answers = {question: question != "duplex" for question in QUESTIONS}
        self._printer, self._plan = printer, printer.plan(_page(paper or printer.plain_paper))
        self._before = printer.setup.changed(backs_turned=False, backs_reversed=False)

    @property
    def needs_backs(self) -> bool:
        return not self.answers["duplex"]

    def print_fronts(self) -> None:
        self._plan.send("fronts", self._before)

    def print_backs(self) -> None:
        self._plan.send("backs", self._before)

    def save(self) -> Setup:
        return self._printer.set_up(
            right=self._before.right + LINE_MM - self.lines["left"],
            down=self._before.down + LINE_MM - self.lines["top"],
            face="up" if self.answers["face_up"] else "down",
            first="top" if self.answers["top_first"] else "bottom",
            duplex="manual" if self.needs_backs else "auto",
            backs_reversed=not self.answers["in_order"],
            backs_turned=not self.answers["same_way_up"],
        )


def _page(paper: str) -> bytes:
    """Two sheets, front and back."""
    from reportlab.lib.units import mm

    from inkpad.printing.colour_target import blank_pdf

    canvas, width, height = blank_pdf(paper)
    canvas.setViewerPreference("Duplex", "DuplexFlipLongEdge")
    for title in ("Sheet 1", "Back of sheet 1", "Sheet 2", "Back of sheet 2"):
        canvas.scale(mm, mm)
        canvas.setLineWidth(0.15)
        canvas.setFont("Helvetica", 9)
        canvas.drawCentredString(width / 2, height / 2, title)
        canvas.drawCentredString(width / 2, height - 45, "TOP")
        if not title.startswith("Back"):
            canvas.line(LINE_MM, LINE_MM, LINE_MM, height - LINE_MM)
            canvas.line(LINE_MM, height - LINE_MM, width - LINE_MM, height - LINE_MM)
            canvas.setFont("Helvetica", 3.5)
            canvas.drawString(LINE_MM + 3, height - LINE_MM - 6, f"Each line should be {LINE_MM:g} mm from its edge.")
        canvas.showPage()
    return canvas.getpdfdata()
