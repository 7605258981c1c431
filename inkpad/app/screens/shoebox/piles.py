"""A picture of each writer's pile, for the person to name or leave out."""

from collections.abc import Callable

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import CONTROL, GAP, ON_PAPER, SMALL
from inkpad.app.kit.ui import Pages, Ui, bind
from inkpad.app.screens.dialogs import Ask, confirm
from inkpad.app.screens.shoebox.learning import learn, show_pile
from inkpad.app.shell import App, Screen
from inkpad.hand import store
from inkpad.hand.hand import Hand
from inkpad.hand.shoebox.piles import Pile
from inkpad.hand.shoebox.sorting import Shoebox

TILE_HEIGHT = 200


class PilesScreen(Screen):
    title = "Whose writing is it?"

    def __init__(self, app: App, box: Shoebox, then: Callable[[], object] = lambda: None) -> None:
        """`then` is called once a hand has learned from it."""
        super().__init__(app)
        self.box, self.then, self.pages = box, then, Pages()
        self.names: dict[Pile, str] = {}
        self.waiting = list(box.piles)

    def build(self, ui: Ui, area: Box) -> None:
        row, passed = area.cut_bottom(), self.box.passed_over
        found = f"There seem to be {len(self.waiting)} writers. " * bool(self.waiting[1:])
        ui.label(area.cut_top(34, 6), f"{found}Choose the writing to name it. The rest is left out.", SMALL, quiet=True)
        height = min(area.height, TILE_HEIGHT)
        for cell, pile in ui.paged(area, self.waiting, self.pages, min(2, len(self.waiting)), height):
            name, key = self.names.get(pile), f"Writer {self.box.piles.index(pile) + 1}"
            face = ui.tile(cell, key, bind(self.app.show, NameScreen(self, pile)), chosen=bool(name))
            ui.text(face.cut_bottom(28, 2), f"{name or 'Not named'}: {pile.summary}", SMALL, ON_PAPER)
            show_pile(ui, face, pile)
        ui.buttons(
            row,
            (f"Passed over: {len(passed)}", bind(self.app.show, NotesScreen(self.app, passed)) if passed else None),
            ("Learn the named", self._learn if self.names else None),
            primary=1,
        )

    def unsaved(self) -> bool:
        return bool(self.names)

    def leave(self) -> None:
        if self.names:
            confirm(self.app, "Leave this writing?", "Nothing is learned from it yet.", "Leave", self.app.back, "Stay")
        else:
            self.app.back()

    def _learn(self) -> None:
        if not self.names:
            self.box.close()
            self.app.drop(self)
            self.then()
            return
        name = next(iter(self.names.values()))
        piles = [pile for pile, own in self.names.items() if own == name]

        def learned() -> None:
            self.names = {pile: own for pile, own in self.names.items() if own != name}
            self.waiting = [pile for pile in self.waiting if pile not in piles] or self.waiting
            self._learn()

        learn(self.app, name, Pile.join(piles), learned)


class NameScreen(Screen):
    title = "Who wrote this?"

    def __init__(self, parent: PilesScreen, pile: Pile) -> None:
        super().__init__(parent.app)
        self.parent, self.pile, self.pages = parent, pile, Pages()

    def build(self, ui: Ui, area: Box) -> None:
        ui.buttons(area.cut_bottom(), ("Someone new", self._ask), ("Leave it out", bind(self._name, None)), primary=0)
        if names := list(dict.fromkeys([*self.parent.names.values(), *self.app.store.names()])):
            for cell, name in ui.paged(
                area.cut_bottom(2 * CONTROL + GAP if names[4:] else CONTROL), names, self.pages, 4
            ):
                ui.button(cell, name, bind(self._name, name), name=f"Hand {name}")
        ui.panel(area, ui.theme.paper)
        show_pile(ui, area.inset(GAP), self.pile)

    def _ask(self) -> None:
        def answer(name: str) -> None:
            named = {own.casefold(): own for own in self.parent.names.values()}
            self._name(named.get(name.casefold()) or self.app.store.require_free(name))

        suggested = store.free_name(self.app.store, "My hand") * (not self.parent.names)
        self.app.show(Ask(self.app, "A new hand", "What shall we call this handwriting?", answer, suggested))

    def _name(self, name: str | None) -> None:
        self.parent.names.pop(self.pile, None)
        if name:
            Hand.check_open(name, store=self.app.store)
            self.parent.names[self.pile] = name
        self.app.drop(self)


class NotesScreen(Screen):
    title = "Passed over"

    def __init__(self, app: App, notes: list[str]) -> None:
        super().__init__(app)
        self.notes, self.pages = notes, Pages()

    def build(self, ui: Ui, area: Box) -> None:
        for cell, note in ui.paged(area, self.notes, self.pages):
            ui.text(cell, note, SMALL)
