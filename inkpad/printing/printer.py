"""A printer, and printing on it at true size."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from inkpad.errors import PrintError
from inkpad.page.paper_policy import PLAIN_PAPERS, usual_paper
from inkpad.page.settings import check_range, paper_size
from inkpad.printing import cups
from inkpad.printing.setups import Setup, load_setup, save_setup
from inkpad.printing.stock import Papers, Size, Stock
from inkpad.storage import files

MOST_COPIES, MOST_BYTES = 999, 1000 * files.MEGABYTE
TWO_SIDED = "two-sided-long-edge"

Pass = Literal["both", "fronts", "backs"]


class Printer:
    """One of the system's printers; with no name, its default one. Its setup can be changed while it is away."""

    def __init__(self, name: str | None = None) -> None:
        self.name = name
        with contextlib.suppress(PrintError):
            self.name = name or cups.default_printer()

    @classmethod
    def all(cls) -> list["Printer"]:
        """The default one first."""
        return [cls(name) for name in cups.printers()]

    @property
    def setup(self) -> Setup:
        return load_setup(self.name)

    def set_up(self, **settings: Any) -> Setup:
        """Change and save these fields of its `Setup`."""
        save_setup(self.name, setup := self.setup.changed(**settings))
        return setup

    def calibrate(self, scan: files.PathLike) -> Setup:
        """Learn its colours from a scan of its print of `colour_target`."""
        from inkpad.printing.colour_target import read_target

        return self.set_up(colours=read_target(scan))

    @property
    def papers(self) -> Papers:
        return Papers.of(*self._abilities[0])

    @property
    def plain_paper(self) -> str:
        """Whichever of `PLAIN_PAPERS` it usually takes; or if it cannot say, the one usual in this country."""
        with contextlib.suppress(PrintError):
            for paper in PLAIN_PAPERS:
                if self.papers.usual and self.papers.usual.is_size(paper_size(paper)):
                    return paper
        return usual_paper()

    @property
    def turns_paper(self) -> bool:
        """Whether it prints both sides by itself."""
        if duplex := self.setup.duplex:
            return duplex == "auto"
        return TWO_SIDED in self._abilities[1][0] and not cups.lacks_duplexer(self.name or "")

    def plan(self, pdf: bytes | files.PathLike, copies: int = 1, paper: str | None = None) -> "PrintPlan":
        """How a PDF would print. It goes on stock of its own size, unless `paper` names a larger one."""
        from inkpad.printing import preflight

        check_range("the number of copies", copies, 1, MOST_COPIES)
        content = pdf if isinstance(pdf, bytes) else files.read_bytes(pdf, MOST_BYTES)
        size = preflight.page_size(content)
        stock = self.papers.for_page(_tall(size), _tall(paper_size(paper)) if paper else None)
        by_hand = preflight.is_two_sided(content) and not self.turns_paper
        return PrintPlan(self, content, copies, size, stock, ("fronts", "backs") if by_hand else ("both",))

    def print(
        self,
        pdf: bytes | files.PathLike,
        copies: int = 1,
        paper: str | None = None,
        turn_over: Callable[[], object] | None = None,
    ) -> list[int]:
        """Print as `plan` says, and return the jobs' numbers.

        Where the paper must be turned by hand, `turn_over` is called after the fronts, and returns when that is done.
        """
        return self.plan(pdf, copies, paper).run(turn_over)

    @cached_property
    def _abilities(self) -> list[tuple[list[str], str]]:
        return cups.choices(self.name, "media", "sides")


@dataclass(frozen=True)
class PrintPlan:
    printer: Printer
    content: bytes
    copies: int
    size: Size  # Of the first page, as it is read.
    stock: Stock
    passes: tuple[Pass, ...]
    title: str = "inkpad"  # What the spooler calls it. Logs keep it, so it says nothing of the writing.

    @property
    def is_cut_out(self) -> bool:
        """Whether it goes in the middle of larger paper, with crop marks."""
        return not self.stock.is_size(_tall(self.size))

    def run(self, turn_over: Callable[[], object] | None = None) -> list[int]:
        first, *backs = self.passes
        if backs and not turn_over:
            raise PrintError("this is two-sided and the printer is not, so someone must turn the paper over")
        numbers = [self.send(first)]
        if backs and turn_over:
            turn_over()
        return numbers + [self.send(sides) for sides in backs]

    def send(self, sides: Pass, setup: Setup | None = None) -> int:
        """One pass through the printer, corrected by its setup or by another."""
        from inkpad.printing import preflight

        ready = preflight.prepare(self.content, setup or self.printer.setup, self.stock.size, sides)
        options = {
            "media": self.stock.media,
            "sides": TWO_SIDED if sides == "both" and preflight.is_two_sided(self.content) else "one-sided",
            "copies": str(self.copies),
            "collate": "true",
            "number-up": "1",
            "print-scaling": "none",
        }
        return cups.send(self.printer.name, ready, self.title, options)


def _tall(size: Size) -> Size:
    return min(size), max(size)
