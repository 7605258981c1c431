"""What only the person can say: their languages, and whose names matter."""

import re
from collections.abc import Callable

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import BODY
from inkpad.app.kit.ui import Action, Pages, Ui, bind
from inkpad.app.screens.cards.addresses import LinesScreen, TickScreen
from inkpad.app.shell import App, Screen
from inkpad.workflows.addresses.book import AddressBook, Contact
from inkpad.workflows.banking.bank import Bank
from inkpad.workflows.banking.wording import LANGUAGES

Answered = Callable[[Bank], object]


class LanguagesScreen(Screen):
    title = "Your languages"

    def __init__(self, app: App, bank: Bank, then: Answered) -> None:
        super().__init__(app)
        self.bank, self.then, self.pages, self.chosen = bank, then, Pages(), set(bank.languages or ["English"])

    def build(self, ui: Ui, area: Box) -> None:
        top = area.cut_top()
        ui.button(top.cut_right(200), "Done", self._done, "primary")
        ui.label(top, "Which languages do you write in? I will ask for their accents.", BODY + 2)
        for cell, name in ui.paged(area, list(LANGUAGES), self.pages, int(area.width // 190)):
            on = name in self.chosen
            ui.button(cell, name, bind(self._turn, name), "chosen" if on else "plain", icon="tick" * on)

    def _turn(self, name: str) -> None:
        self.chosen ^= {name}

    def _done(self) -> None:
        bank = self.bank.with_languages(sorted(self.chosen))
        self.app.drop(self)
        self.then(bank)


class FamilyScreen(LinesScreen):
    def __init__(self, app: App, bank: Bank, then: Answered) -> None:
        ask = "Whose names would you like to have written yourself? Family, friends, pets. Put commas between them."
        super().__init__(app, ask, ", ".join(bank.choices.family or ()), self._keep)
        self.bank, self.then, self.has_book = bank, then, bool(AddressBook().people())

    def tools(self) -> list[tuple[str, Action | None]]:
        def tick() -> None:
            self.app.show(TickScreen(self.app, "Tick those who are closest to you.", self._add))

        return [*[("From my address book", tick)] * self.has_book, *super().tools()]

    def _add(self, people: list[Contact]) -> None:
        names = dict.fromkeys([*_names(self.buffer.text), *(own.called for own in people)])
        self.buffer.replace(0, len(self.buffer.text), ", ".join(names))

    def _keep(self, text: str) -> None:
        bank = self.bank.with_family(_names(text))
        self.app.drop(self)
        self.then(bank)


def _names(text: str) -> list[str]:
    return list(filter(None, map(str.strip, re.split(r"[,;\n]", text))))
