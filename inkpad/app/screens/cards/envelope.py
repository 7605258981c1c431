"""Addressing a card: whom it is for, and then its envelope."""

from collections import deque
from collections.abc import Callable
from functools import partial

from inkpad.app.kit.box import Box
from inkpad.app.kit.ui import Action, Ui
from inkpad.app.screens.cards.addresses import ContactScreen, PeopleScreen, type_sender
from inkpad.app.screens.cards.card_view import show_box, tried
from inkpad.app.screens.file_browser import save_somewhere
from inkpad.app.screens.printing.choose_printer import print_document
from inkpad.app.shell import App, Screen
from inkpad.page.templates import Template, envelopes_for
from inkpad.workflows.addresses.book import Contact
from inkpad.workflows.addresses.envelopes import address_texts
from inkpad.workflows.cards.scribe import Card, Scribe, any_seed
from inkpad.workflows.merge import fields


class RecipientScreen(PeopleScreen):
    """It closes before `chosen` runs. A doubtful address is shown first, to be mended."""

    ask = "Who is it for?"

    def __init__(self, app: App, about: str, chosen: Callable[[Contact], object]) -> None:
        super().__init__(app, about)
        self.chosen = chosen

    def choose(self, contact: Contact | None) -> None:
        if not contact:
            self.read()
        elif contact.doubt:
            self.app.show(ContactScreen(self.app, contact, self.choose))
        else:
            self.app.drop(self)
            self.chosen(contact)

    def new(self) -> None:
        self.app.show(ContactScreen(self.app, None, self.choose))


class EnvelopeScreen(Screen):
    def __init__(self, app: App, scribe: Scribe, card: Template, contact: Contact) -> None:
        super().__init__(app)
        self.scribe, self.sizes, self.contact = scribe, deque(envelopes_for(card)), contact
        self._write()

    @property
    def template(self) -> Template:
        return self.sizes[0]

    def tools(self) -> list[tuple[str, Action | None]]:
        return [
            ("Change address", lambda: self.app.show(ContactScreen(self.app, self.contact, self._changed))),
            ("My return address", partial(type_sender, self.app, self._write)),
            ("Other size", self._resize if len(self.sizes) > 1 else None),
            ("Redraw", self._write),
            ("Save", None if self.problem else self._save),
            ("Print envelope", None if self.problem else self._print),
        ]

    def build(self, ui: Ui, area: Box) -> None:
        size = "{:.0f} x {:.0f} mm".format(*self.template.size)
        ui.label(area.cut_bottom(28, 4), f"{self.template.title}: {size}", align="centre", quiet=True)
        show_box(ui, area, self.card, fields.ADDRESS, self.problem)

    def _write(self) -> None:
        self.card, self.problem = Card(self.template, {}, any_seed(), self.scribe.hand.dynamics), ""
        for box, text in address_texts(self.template, self.contact).items():
            self.card, problem = tried(self.scribe, self.card, box, partial(str, text))
            self.problem = self.problem or problem

    def _resize(self) -> None:
        self.sizes.rotate(-1)
        self._write()

    def _changed(self, contact: Contact | None) -> None:
        if not contact:
            return self.app.drop(self)
        self.contact = contact
        self._write()

    def _save(self) -> None:
        save_somewhere(self.app, f"Envelope for {self.contact.name}", ".pdf", self.card.document().save)

    def _print(self) -> None:
        print_document(self.app, 1, self.card.document().pdf, precut=True)
