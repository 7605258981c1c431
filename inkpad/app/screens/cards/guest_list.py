"""Opening a guest list, and settling what its proof has found."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import Path

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import CONTROL, SMALL
from inkpad.app.kit.ui import PADDING, Action, Pages, Ui, bind
from inkpad.app.screens.cards.addresses import TickScreen
from inkpad.app.screens.cards.merge import JobScreen
from inkpad.app.screens.dialogs import Question
from inkpad.app.screens.encoding_choice import read_then
from inkpad.app.screens.file_browser import Browser
from inkpad.app.shell import App, Screen
from inkpad.errors import Finding, ProofError
from inkpad.userfiles.kinds import LIST_SUFFIXES
from inkpad.userfiles.tables import Table, read_table
from inkpad.workflows.addresses.book import AddressBook, Contact
from inkpad.workflows.cards.scribe import Scribe
from inkpad.workflows.merge import jobs, merging
from inkpad.workflows.merge.plans import Plan
from inkpad.workflows.merge.proof import Proof, prove, with_suggestions


@dataclass
class GuestList:
    """A file, and what the person has said about how to read it."""

    app: App
    path: Path
    sheet: str | None = None
    encoding: str | None = None

    def open(self, then: Callable[[Table], object]) -> None:
        def read(table: Table) -> None:
            if table.other_sheets:
                self.app.show(SheetsScreen(self, [table.sheet, *table.other_sheets], partial(self.read, (), then)))
            else:
                then(table)

        self.read((), read)

    def read(self, wanted: Collection[str], then: Callable[[Table], object]) -> None:
        def attempt(encoding: str | None) -> Table:
            self.encoding = encoding
            return read_table(self.path, wanted, encoding=encoding, sheet=self.sheet)

        read_then(self.app, attempt, then, self.encoding)

    def write_all(self, scribe: Scribe, plan: Plan, seen: Callable[[Table], object] = id) -> None:
        """The list is read again, since it may have been mended."""

        def proved(proof: Proof) -> None:
            seen(proof.table)
            if proof.findings:
                self.app.show(ProofScreen(self, scribe, proof))
            else:
                self.write(scribe, proof)

        self.read(plan.columns, lambda table: self.app.work("Checking…", partial(prove, scribe, plan, table), proved))

    def write(self, scribe: Scribe, proof: Proof) -> None:
        app = self.app

        def attempt() -> Screen:
            try:
                job = merging.merge(scribe, proof, None, app.progress)
            except ProofError as error:  # Whether a text fits is known only once it is written.
                return ProofScreen(self, scribe, replace(proof, findings=(*proof.findings, *error.findings)))
            return JobScreen(app, job, jobs.keep_job(job, proof.table.name))

        app.work("Writing every card…", attempt, app.swap if isinstance(app.screen, ProofScreen) else app.show)


class BookList(GuestList):
    """Some people from the address book."""

    def __init__(self, app: App, people: Collection[Contact]) -> None:
        super().__init__(app, Path())
        self.numbers = {own.number for own in people}

    def read(self, wanted: Collection[str], then: Callable[[Table], object]) -> None:
        book = AddressBook()
        then(book.table(own for own in book.people() if own.number in self.numbers))


def choose_guests(app: App, chosen: Callable[[GuestList], object]) -> None:
    """From a file, or from the address book if anyone is in it."""

    def browse() -> None:
        app.show(Browser(app, "Which list of people?", lambda path: chosen(GuestList(app, path)), LIST_SUFFIXES))

    def tick() -> None:
        app.show(TickScreen(app, "Tick those who get a card.", lambda people: chosen(BookList(app, people))))

    if not AddressBook().people():
        return browse()
    answers = ("My address book", tick), ("A file", browse)
    app.show(Question(app, "From a list", "Each person gets a card of their own. Where are the people?", *answers))


class SheetsScreen(Screen):
    title = "Which sheet has the people?"

    def __init__(self, guests: GuestList, names: list[str], then: Action) -> None:
        super().__init__(guests.app)
        self.guests, self.names, self.then, self.pages = guests, names, then, Pages()

    def build(self, ui: Ui, area: Box) -> None:
        for cell, name in ui.paged(area.middle(700), self.names, self.pages):
            ui.button(cell, name, bind(self._choose, name), icon="page", align="left")

    def _choose(self, name: str) -> None:
        self.guests.sheet = name
        self.app.back()
        self.then()


class ProofScreen(Screen):
    def __init__(self, guests: GuestList, scribe: Scribe, proof: Proof) -> None:
        super().__init__(guests.app)
        self.guests, self.scribe, self.proof, self.pages = guests, scribe, proof, Pages()
        stopping = {own.row for own in proof.stops}
        in_turn = sorted(proof.findings, key=lambda own: (own.row not in stopping, own.row))
        self.items = [list(own) for _, own in groupby(in_turn, lambda own: own.row or own.text)]

    def tools(self) -> list[tuple[str, Action | None]]:
        proof, guests = self.proof, self.guests
        unsettled, cards = frozenset(own.row for own in proof.stops), len(proof.table.rows) - len(proof.skipped)
        write = partial(guests.write, self.scribe, proof) if cards and not unsettled else None
        return [
            ("Read the list again", self._again),
            ("Leave out all in doubt", partial(self._settle, proof.skipped | unsettled) if unsettled else None),
            (f"Write {cards:,}", write),
        ]

    def build(self, ui: Ui, area: Box) -> None:
        proof, unsettled = self.proof, {own.row for own in self.proof.stops}
        ask = f"Rows to settle: {len(unsettled):,}. Choose here, or mend {proof.table.name} and read it again."
        ui.label(area.cut_top(34), ask if unsettled else "Nothing is in the way.")
        for cell, findings in ui.paged(area, self.items, self.pages, height=CONTROL + 16):
            ui.panel(cell, ui.theme.bad if findings[0].row in unsettled else None)
            face = cell.inset(8)
            if row := findings[0].row:
                self._choices(ui, face.cut_right(300, 8), row, {own.level for own in findings})
                if findings[0].respelt:
                    ui.button(face.cut_right(146), "Respell", bind(self._respell, row), name=f"Respell row {row}")
                ui.text(face.cut_left(face.width * 0.26).inset(8, 0), f"Row {row}: {findings[0].label}", bold=True)
            ui.text(face.inset(0 if row else PADDING - 8, 0), " ".join(map(_sentence, findings)), SMALL + 1)

    def scroll(self, lines: float) -> None:
        self.pages.number += round(lines)

    def _choices(self, ui: Ui, box: Box, row: int, levels: Collection[str]) -> None:
        proof, (left, right) = self.proof, box.columns(1, 1, gap=8)
        skipped = row in proof.skipped
        if "fault" not in levels:
            kept = not skipped and (row in proof.accepted or "doubt" not in levels)
            keep = partial(self._settle, proof.skipped - {row}, row)
            ui.button(left, "Write it so", keep, "chosen" if kept else "plain", name=f"Write row {row}")
        leave = partial(self._settle, proof.skipped | {row})
        ui.button(right, "Leave out", leave, "chosen" if skipped else "plain", name=f"Leave out row {row}")

    def _settle(self, skipped: frozenset[int], *accepted: int) -> None:
        self.proof = replace(self.proof, skipped=skipped, accepted=self.proof.accepted.union(accepted))

    def _respell(self, row: int) -> None:
        old = self.proof

        def proved(new: Proof) -> None:
            settled = replace(new, skipped=old.skipped - {row}, accepted=old.accepted)
            self.app.swap(ProofScreen(self.guests, self.scribe, settled))

        self.app.work("Checking…", lambda: prove(self.scribe, old.plan, with_suggestions(old.table, {row})), proved)

    def _again(self) -> None:
        self.app.back()
        self.guests.write_all(self.scribe, self.proof.plan)


def _sentence(finding: Finding) -> str:
    return finding.text[0].upper() + finding.text[1:] + "." * (not finding.text.endswith("?"))
