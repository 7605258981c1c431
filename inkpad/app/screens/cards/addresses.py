"""The address book: finding someone in it, and typing, mending or importing addresses."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from inkpad.app.kit.box import Box
from inkpad.app.kit.field import field
from inkpad.app.kit.theme import BODY, CONTROL, MARGIN, SMALL
from inkpad.app.kit.ui import Action, Pages, Ui, bind
from inkpad.app.screens.dialogs import Ask, Question, confirm
from inkpad.app.screens.encoding_choice import read_then
from inkpad.app.screens.file_browser import Browser
from inkpad.app.shell import App, Screen
from inkpad.text.buffer import TextBuffer
from inkpad.userfiles.kinds import LIST_SUFFIXES
from inkpad.workflows.addresses.book import AddressBook, Contact, Imported, plain

TILE_HEIGHT, TILE_WIDTH = CONTROL + 24, 330
MOST_TYPED = 2000  # Characters.
FEW = 12  # More people than this are found by their initial.
INITIALS = ("abc", "def", "ghi", "jkl", "mno", "pqrs", "tuvwxyz")
IF_NONE = "Nobody is here yet. Type a new address, or import your contacts from a vCard file or a spreadsheet."


class PeopleScreen(Screen):
    """Pressing someone mends their address, unless a subclass does otherwise."""

    ask = "Press someone to change or remove them."

    def __init__(self, app: App, about: str = "") -> None:
        """Those who are named in the text `about` come first, then those whose address is to be checked."""
        super().__init__(app)
        self.book, self.pages, self.initials, self.words = AddressBook(), Pages(), "", set(plain(about).split())
        self.ticked: set[int] | None = None
        self.read()

    def read(self) -> None:
        def named(own: Contact) -> int:
            return len(self.words.intersection(plain(f"{own.name} {own.first_name}").split()) - {"and", "the"})

        self.people = sorted(self.book.people(), key=lambda own: (-named(own), not own.doubt))

    def tools(self) -> list[tuple[str, Action | None]]:
        browser = partial(Browser, self.app, "Which file of contacts?", self.dropped, LIST_SUFFIXES)
        return [
            ("Import a file", lambda: self.app.show(browser())),
            ("My return address", partial(type_sender, self.app)),
            ("New address", self.new),
        ]

    def build(self, ui: Ui, area: Box) -> None:
        if not self.people:
            return ui.label(area.middle(700), IF_NONE, BODY + 2, "centre", quiet=True)
        ui.label(area.cut_top(32), self.ask, BODY + 2)
        if len(self.people) > FEW:
            groups = {"All": ""} | {f"{own[0]}-{own[-1]}".upper(): own for own in INITIALS}
            ui.choices(area.cut_top(), groups, self.initials, self._narrow)
        shown = ui.cached((self, id(self.people), self.initials), self._shown)
        for cell, contact in ui.paged(area, shown, self.pages, int(area.width // TILE_WIDTH), TILE_HEIGHT):
            ticked = contact.number in (self.ticked or ())
            face = ui.tile(cell, contact.name, bind(self.choose, contact), chosen=ticked, paper=False)
            if self.ticked is not None:
                ui.fill(mark := face.cut_right(32).middle(32, 32), ui.theme.quiet, 6, 2)
                if ticked:
                    ui.icon(mark, "tick", ui.theme.accent)
            ui.text(face.cut_top(30, 0), contact.name, bold=True)
            where = "Please check this address" if contact.doubt else ", ".join(contact.address.splitlines()[:2])
            ui.text(face, where, SMALL, ui.theme.focus if contact.doubt else ui.theme.quiet)

    def choose(self, contact: Contact) -> None:
        self.app.show(ContactScreen(self.app, contact, lambda _: self.read()))

    def new(self) -> None:
        self.app.show(ContactScreen(self.app, None, lambda _: self.read()))

    def scroll(self, lines: float) -> None:
        self.pages.number += round(lines)

    def dropped(self, path: Path) -> bool:
        read_then(self.app, lambda encoding: self.book.import_file(path, encoding=encoding), self._imported)
        return True

    def _shown(self) -> list[Contact]:
        return [own for own in self.people if not self.initials or plain(own.name)[:1] in self.initials]

    def _narrow(self, initials: str) -> None:
        self.initials, self.pages = initials, Pages()

    def _imported(self, done: Imported) -> None:
        self.read()
        self._narrow("")
        doubtful = [own.name for own in done.added if own.doubt]
        said = [f"Added {len(done.added):,}." + f" Already there: {done.already_there:,}." * bool(done.already_there)]
        said += [f"Please check {_some(doubtful)}."] * bool(doubtful)
        said += [f"Left out {note}." for note in done.left_out[:4]] + ["And more."] * bool(done.left_out[4:])
        if said[1:]:
            return self.app.show(Question(self.app, "Imported", "\n".join(said), ("Go on", None)))
        self.app.say(said[0])


class TickScreen(PeopleScreen):
    """It closes before `chosen` runs."""

    def __init__(self, app: App, ask: str, chosen: Callable[[list[Contact]], object]) -> None:
        super().__init__(app)
        self.ask, self.chosen, self.ticked = ask, chosen, set()

    def tools(self) -> list[tuple[str, Action | None]]:
        ticked = [own for own in self.people if own.number in (self.ticked or ())]
        everyone = f"Everyone ({len(self.people):,})", bind(self._done, self.people)
        return [everyone, (f"Those ticked ({len(ticked):,})", bind(self._done, ticked) if ticked else None)]

    def choose(self, contact: Contact) -> None:
        self.ticked = (self.ticked or set()) ^ {contact.number}

    def _done(self, people: Iterable[Contact]) -> None:
        self.app.back()
        self.chosen(list(people))


class LinesScreen(Screen):
    """An address, or some names. It stays open if `keep` raises."""

    def __init__(self, app: App, ask: str, text: str, keep: Callable[[str], object]) -> None:
        super().__init__(app)
        self.ask, self.before, self.keep, self.problem = ask, text, keep, ""
        self.typing = self.buffer = TextBuffer(text, lines=True, longest=MOST_TYPED)
        self.buffer.titles = True

    def tools(self) -> list[tuple[str, Action | None]]:
        clear = partial(self.buffer.replace, 0, len(self.buffer.text), "")
        return [("Clear", clear if self.buffer.text else None), ("Done", self._done)]

    def build(self, ui: Ui, area: Box) -> None:
        area = area.middle(1000, 320)
        beside = area.cut_left(area.width * 0.4, MARGIN)
        if self.problem:
            ui.panel(beside, ui.theme.bad)
        ui.label(beside.inset(12, 4), self.problem or self.ask)
        field(ui, area, self.buffer, "Lines", self.type_in)

    def unsaved(self) -> bool:
        return self.buffer.text != self.before

    def leave(self) -> None:
        if not self.unsaved():
            return self.app.back()
        confirm(self.app, "This is not saved", "Shall I throw away what you typed?", "Throw it away", self.app.back)

    def _done(self) -> None:
        self.keep(self.buffer.text)
        self.app.drop(self)


class ContactScreen(LinesScreen):
    """`then` is given the person as they are saved, or None once they are removed."""

    def __init__(self, app: App, contact: Contact | None, then: Callable[[Contact | None], object]) -> None:
        ask = "Type it as it goes on the envelope: the name first, then each line of the address."
        super().__init__(app, ask, contact.label if contact else "", self._keep)
        self.contact, self.then, self.first_name = contact, then, contact.first_name if contact else ""
        if contact and contact.doubt:
            self.problem = f"Please check: {contact.doubt}. Mend it if need be, then press Done."

    def tools(self) -> list[tuple[str, Action | None]]:
        question = "What do you call them? Cards from a list can begin with it."
        ask = partial(Ask, self.app, "First name", question, partial(setattr, self, "first_name"), self.first_name)
        others = [("Remove", bind(self._remove, self.contact))] if self.contact else []
        first = f"First name: {self.first_name}" if self.first_name else "First name"
        return [*others, (first, lambda: self.app.show(ask())), *super().tools()]

    def _keep(self, text: str) -> None:
        book, (name, _, address) = AddressBook(), text.strip().partition("\n")
        if self.contact:
            return self._close(book.change(self.contact, name, address, self.first_name))
        self._close(book.add(name, address, self.first_name))

    def _remove(self, contact: Contact) -> None:
        def remove() -> None:
            AddressBook().remove(contact)
            self._close(None)

        confirm(self.app, "Remove them?", f"{contact.name} will go to the bin, under My writing.", "Remove", remove)

    def _close(self, contact: Contact | None) -> None:
        self.app.drop(self)
        self.then(contact)


def type_sender(app: App, then: Action = lambda: None) -> None:
    def keep(text: str) -> None:
        AddressBook().set_sender(text)
        then()

    ask = "Your own name and address. It is remembered, and written small on each envelope. Clear it to have none."
    app.show(LinesScreen(app, ask, AddressBook().sender, keep))


def _some(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)
