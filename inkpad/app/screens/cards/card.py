"""Filling a template, for one person or for everyone on a list."""

import contextlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import CONTROL, MARGIN, SMALL
from inkpad.app.kit.ui import Action, Pages, Ui, bind
from inkpad.app.screens.autosaving import Autosaving
from inkpad.app.screens.cards.card_view import BoxesScreen, show_box, tried
from inkpad.app.screens.cards.envelope import EnvelopeScreen, RecipientScreen
from inkpad.app.screens.cards.guest_list import BookList, GuestList, choose_guests
from inkpad.app.screens.copy_and_send import PassingOn
from inkpad.app.screens.dialogs import Question
from inkpad.app.screens.encoding_choice import read_text_then
from inkpad.app.screens.file_browser import save_somewhere
from inkpad.app.screens.hands.chooser import ChooseHand
from inkpad.app.screens.hands.missing import offer_missing
from inkpad.app.screens.hands.phrases import PhrasesScreen
from inkpad.app.screens.printing.choose_printer import PLAIN_CHOICES, print_document
from inkpad.app.screens.write.look import NEATNESS, colours_of, pens_of
from inkpad.app.screens.write.marking import mark_text, spacing_row
from inkpad.app.shell import App, Screen
from inkpad.errors import HandError
from inkpad.hand.hand import Hand
from inkpad.page.paper_policy import on_plain_paper, usual_paper
from inkpad.page.templates import Template, envelope_for
from inkpad.text.buffer import TextBuffer
from inkpad.text.mentions import mention
from inkpad.userfiles import documents, tables
from inkpad.workflows.addresses.book import Contact
from inkpad.workflows.addresses.envelopes import address_fields, address_texts, has_address_box
from inkpad.workflows.cards import typed_cards
from inkpad.workflows.cards.scribe import Card, Scribe, any_seed, require_writing
from inkpad.workflows.cards.typed_cards import TypedCard
from inkpad.workflows.merge import fields
from inkpad.workflows.merge.plans import Plan

ROOM_FOR_ROWS = 250  # Above the on-screen keyboard there may be too little height to step through a list.


def open_card(app: App, path: Path) -> None:
    """In its own hand, with the ink that it had."""
    kept = typed_cards.read_card(path)
    app.show(screen := CardScreen(app, kept.template, kept, path))
    if kept.hand not in ("", screen.hand.name):
        app.warn(f"The hand “{kept.hand}” is not here, so new words are in “{screen.hand.name}”.")


class CardScreen(BoxesScreen, Autosaving[TypedCard]):
    def __init__(self, app: App, template: Template, kept: TypedCard | None = None, path: Path | None = None) -> None:
        super().__init__(app)
        kept = kept or typed_cards.new_card(template)
        self.plain, self.hand, wording = template, app.hand, kept.wording
        if kept.hand:
            with contextlib.suppress(HandError):
                self.hand = Hand.load(kept.hand, store=app.store)
        self.wording = replace(wording, seed=any_seed(wording.seed), paper=wording.paper or usual_paper())
        self.fill_buffers({box.name: wording.texts.get(box.name, box.text) for box in template.boxes})
        self.table: tables.Table | None = None
        self.guests, self.row = GuestList(app, Path()), 0
        self.written: dict[str, tuple[str, int, str]] = {}  # For each box: the text, the row, and any problem.
        self.restyle()
        if kept.blocks:
            self.cards[False] = Card(self.template, kept.blocks, any_seed(self.wording.seed), kept.dynamics)
            self.written = {name: (self.texts[name], self.row, "") for name in kept.blocks}
        self.saver = typed_cards.autosaver(self.work(), path)
        self.passing_on = PassingOn(app, lambda: self._finished().faces())

    def restyle(self, **changes: Any) -> None:
        self.wording = replace(self.wording, **changes)
        self.template = on_plain_paper(self.plain, self.wording.paper)
        settings: dict[str, Any] = dict([*self.wording.ink.items(), *self.wording.spacing.items()])
        self.scribe = Scribe(self.hand, self.wording.neatness, settings)
        self.cards: dict[bool, Card] = {}  # By whether it is the envelope.
        self.written = {}

    def tools(self) -> list[tuple[str, Action | None]]:
        buffer = self.buffers[self.box]
        common: list[tuple[str, Action | None]] = [
            ("Clear", self._clear if buffer.text else None),
            ("Redraw", lambda: self.restyle(seed=any_seed())),
            ("Mark", partial(mark_text, self.app, buffer) if buffer.text.strip() else None),
            ("Phrase", self._choose_phrase),
            ("Look", lambda: self.app.show(CardLookScreen(self))),
        ]
        written = any(text.strip() for text in self.texts.values())
        if self.table:
            columns = "Column", lambda: self.app.show(ColumnsScreen(self))
            return [*common, columns, (f"Write all {len(self.table.rows)}", self._merge if written else None)]
        address = "Who to" if has_address_box(self.plain) else "Envelope", self._address
        finish = [
            (label, action if written else None) for label, action in (("Save", self._save), ("Print", self._print))
        ]
        return [*common, ("From a list", partial(choose_guests, self.app, self._open_guests)), address, *finish]

    def build(self, ui: Ui, area: Box) -> None:
        self.keep(ui, area)
        self.explain_unwritable(ui, area, self.hand, self._taught)
        left = area.cut_left(area.width * 0.42, MARGIN)
        if self.table and area.height > ROOM_FOR_ROWS:
            rows, shown = self.table.rows, f"{self.row + 1} of {len(self.table.rows)}"
            step = partial(setattr, self, "row")
            ui.stepper(left.cut_bottom(), f"Row {rows[self.row].number}", self.row, range(len(rows)), step, shown)
        self.type_boxes(ui, left, self._hint)
        if not self.table:
            self.passing_on.build(ui, area, any(map(str.strip, self.texts.values())) and (self.texts, self.wording))
        gutter = area.cut_right(CONTROL, 6)
        self.preview(ui, area)
        typed = "" if self.table else " ".join(self.texts.values())
        offer_missing(ui, gutter, self.app, self.scribe.hand, typed, lambda _: self.restyle())

    def preview(self, ui: Ui, area: Box) -> None:
        outside = self.box not in [box.name for box in self.template.boxes]
        show_box(ui, area, self._card(outside), self.box, self.unless_explained(self.written[self.box][2]))

    def _card(self, outside: bool) -> Card:
        """Only a box that has changed is written again. One that cannot be keeps its last good ink."""
        own = [box.name for box in self.template.boxes]
        if outside not in self.cards:
            template = envelope_for(self.template) if outside else self.template
            self.cards[outside] = Card(template, {}, any_seed(self.wording.seed), self.scribe.hand.dynamics)
        for name, text in self.texts.items():
            if (name not in own) == outside and self.written.get(name, ())[:2] != (text, self.row):
                words = partial(self._for_row, name, text)
                self.cards[outside], problem = tried(self.scribe, self.cards[outside], name, words)
                self.written[name] = text, self.row, problem
        return self.cards[outside]

    def dropped(self, path: Path) -> bool:
        if tables.is_list(path):
            self.open_list(path)
        elif documents.is_text(path):
            read_text_then(self.app, path, lambda text: self.buffers[self.box].insert(text.rstrip()))
        else:
            return False
        return True

    def open_list(self, path: Path) -> None:
        self._open_guests(GuestList(self.app, path))

    def _open_guests(self, guests: GuestList) -> None:
        def use(table: tables.Table) -> None:
            self.guests = guests
            self._use(table)
            if isinstance(guests, BookList):
                self._fill(address_fields(self.template))

        guests.open(use)

    def work(self) -> TypedCard:
        """The ink of a list's row is not kept: it is in the job."""
        card = self._card(outside=False)
        blocks = {name: own for name, own in card.blocks.items() if not (self.table or self.written[name][2])}
        wording = replace(self.wording, texts=self.wording.texts | self.texts, template=self.plain.name)
        return TypedCard(self.plain, wording, self.hand.name, blocks, card.dynamics)

    def _hint(self, name: str) -> str:
        if self.table:
            return "For envelopes, press Column for each line" if name == fields.ADDRESS else "Column puts in each name"
        return "Type here"

    def _for_row(self, name: str, text: str) -> str:
        if not self.table:
            return text
        fields.check_columns([text], self.table)
        return fields.filled(text, self.table.rows[self.row], name)

    def _use(self, table: tables.Table) -> None:
        self.table, self.row, self.written = table, 0, {}
        if fields.ADDRESS not in self.buffers:
            self.buffers[fields.ADDRESS] = TextBuffer(self.wording.texts.get(fields.ADDRESS, ""), lines=True)

    def _address(self) -> None:
        def chosen(contact: Contact) -> None:
            if has_address_box(self.template):
                return self._fill(address_texts(self.template, contact))
            self.app.show(EnvelopeScreen(self.app, self.scribe, self.template, contact))

        self.app.show(RecipientScreen(self.app, " ".join(self.texts.values()), chosen))

    def _fill(self, texts: dict[str, str]) -> None:
        for name, text in texts.items():
            buffer = self.buffers.setdefault(name, TextBuffer(lines=True))
            buffer.replace(0, len(buffer.text), text)

    def _place(self, phrase: str) -> None:
        self.hand = self.app.hand  # It may have a new phrase.
        self.restyle()
        self.buffers[self.box].insert(mention(phrase))

    def _taught(self, hand: Hand) -> None:
        self.hand = hand
        self.restyle()

    def _clear(self) -> None:
        def clear() -> None:
            another = self.box == self.template.boxes[0].name and not self.unsaved()
            self.buffers[self.box].replace(0, len(self.buffers[self.box].text), "")
            if another:
                self.saver = typed_cards.autosaver(self.work())

        kept = " This card stays under My writing." * (self.box == self.template.boxes[0].name)
        answers = ("Keep it", None), ("Clear it", clear)
        self.app.show(Question(self.app, "Start again?", f"This empties the {self.box}.{kept}", *answers))

    def _finished(self) -> Card:
        """With the ink that is shown. A box that cannot be written is tried again, to say why."""
        card = self._card(outside=False)
        for box in self.template.boxes:
            if self.written[box.name][2]:
                card = self.scribe.rewrite(card, box.name, self.texts[box.name])
        return require_writing(card)

    def _choose_phrase(self) -> None:
        self.app.use(Hand.load(self.hand.name, store=self.app.store))
        self.app.show(PhrasesScreen(self.app, self._place))

    def _save(self) -> None:
        card, title = self._finished(), self.texts[self.template.boxes[0].name]
        kinds: dict[str, tuple[str, Callable[[Path], object]]] = {
            "PDF to print": (".pdf", card.document().save),
            "Pictures": (".png", partial(card.faces().save, backdrop="textured")),
            "For a plotter": (".svg", card.document().save),
        }
        answers = [(label, partial(save_somewhere, self.app, title, *kind)) for label, kind in kinds.items()]
        self.app.show(Question(self.app, "Save", "What kind of file would you like?", *answers))

    def _print(self) -> None:
        document = self._finished().document()
        print_document(self.app, len(document.sheets), document.pdf, precut=self.template.precut)

    def _merge(self) -> None:
        self.guests.write_all(self.scribe, Plan.of(self.template, self.texts), self._use)


class ColumnsScreen(Screen):
    title = "Which column goes here?"

    def __init__(self, card: CardScreen) -> None:
        super().__init__(card.app)
        self.card, self.pages = card, Pages()

    def build(self, ui: Ui, area: Box) -> None:
        if table := self.card.table:
            for cell, column in ui.paged(area, table.columns, self.pages, 3, 1.6 * CONTROL):
                face = ui.tile(cell, column, bind(self._choose, column), paper=False)
                example = table.rows[self.card.row].cells.get(tables.column_key(column), "")
                ui.label(face.cut_bottom(face.height / 2, 0), example, SMALL, quiet=True)
                ui.text(face, column, bold=True)

    def _choose(self, column: str) -> None:
        self.app.back()
        self.card.buffers[self.card.box].insert(fields.field_for(column))


class CardLookScreen(Screen):
    title = "Look"

    def __init__(self, card: CardScreen) -> None:
        super().__init__(card.app)
        self.card = card

    def build(self, ui: Ui, area: Box) -> None:
        card, wording = self.card, self.card.wording
        controls, page = area.cut_left(area.width * 0.55, MARGIN), card.scribe.hand.page(**card.scribe.ink)
        hand, neatness, spacing, pen, colour, paper = controls.middle(controls.width, 480).rows(6, controls.height / 36)
        ui.button(hand, f"Hand: {card.hand.name}", self._choose_hand, name="Hand")
        neat = f"{wording.neatness:.0%}"
        ui.stepper(neatness, "Neatness", wording.neatness, NEATNESS, lambda to: card.restyle(neatness=to), neat)
        spacing_row(ui, spacing, page, lambda name, to: card.restyle(spacing={**wording.spacing, name: to}))
        ui.choices(pen, pens_of(card.hand), page.pen, lambda to: card.restyle(ink=wording.ink | {"pen": to}))
        ui.choices(
            colour, colours_of(card.hand), page.colour, lambda to: card.restyle(ink=wording.ink | {"colour": to})
        )
        if card.template is not card.plain:
            ui.choices(paper, PLAIN_CHOICES, wording.paper, lambda to: card.restyle(paper=to))
        card.preview(ui, area)

    def _choose_hand(self) -> None:
        def chosen(hand: Hand) -> None:
            self.app.use(hand)
            self.card.hand = hand
            self.card.restyle()

        self.app.show(ChooseHand(self.app, chosen, self.card.hand.name))
