"""Two plain sheets that show a printer's feed direction, offset and two-sided order."""

from reportlab.lib.units import mm

from inkpad.printing import spooler
from inkpad.printing.colour_target import blank_pdf
from inkpad.printing.setups import Setup, save_setup

LINE_MM = 20.0  # From the paper's edge to each line.
PREPARATION = "Pencil an X on the top sheet in the tray, at the edge that goes in first."
FRONTS = FACE_UP, TOP_FIRST, DUPLEX = (
    "Is your X on the printed side?",
    "Is it at the end that says TOP?",
    "Can this printer print both sides by itself?",
)
BACKS = IN_ORDER, SAME_WAY_UP = "Is 'Back of sheet 1' on sheet 1?", "Is TOP at the same end on both sides?"


class FeedTest:
    """Print the fronts, fill in `lines` and `answers`, do the same for the backs if it `needs_backs`, and save."""

    def __init__(self, printer: str | None, paper: str) -> None:
        self.lines = {"left": LINE_MM, "top": LINE_MM}  # As measured.
        self.answers = dict.fromkeys((*FRONTS, *BACKS), True) | {DUPLEX: False}
        self._printer, self._page = printer, _page(paper)
        self._before = spooler.setup_of(printer).changed(backs_turned=False, backs_reversed=False)

    @property
    def needs_backs(self) -> bool:
        return not self.answers[DUPLEX]

    def print_fronts(self) -> None:
        spooler.send(self._page, self._before, self._printer, sides="fronts")

    def print_backs(self) -> None:
        spooler.send(self._page, self._before, self._printer, sides="backs")

    def save(self) -> Setup:
        setup = self._before.changed(
            right=self._before.right + LINE_MM - self.lines["left"],
            down=self._before.down + LINE_MM - self.lines["top"],
            face="up" if self.answers[FACE_UP] else "down",
            first="top" if self.answers[TOP_FIRST] else "bottom",
            duplex="manual" if self.needs_backs else "auto",
            backs_reversed=not self.answers[IN_ORDER],
            backs_turned=not self.answers[SAME_WAY_UP],
        )
        save_setup(spooler.name_of(self._printer), setup)
        return setup


def _page(paper: str) -> bytes:
    """Two sheets, front and back."""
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
