"""From a named pile to a hand: the few words worth asking about, and the sign-offs that were found."""

from collections.abc import Callable

from inkpad.app.kit.box import Box
from inkpad.app.kit.field import field
from inkpad.app.kit.theme import CONTROL, GAP, LARGE, SMALL
from inkpad.app.kit.ui import Action, Ui, bind
from inkpad.app.shell import App, Screen
from inkpad.hand.hand import Enrolment, Hand
from inkpad.hand.shoebox.doubts import Doubt
from inkpad.hand.shoebox.piles import Pile
from inkpad.hand.shoebox.showing import picture_of
from inkpad.ink.ink import Sample
from inkpad.text.buffer import TextBuffer

LONGEST_WORD = 60
TALLEST = 420


def show_pile(ui: Ui, box: Box, pile: Pile) -> None:
    ui.picture(box, pile, lambda size: pile.picture())


def learn(app: App, name: str, pile: Pile, then: Callable[[], object]) -> None:
    """Calls `then` if it worked, once there is nothing more to ask."""

    def doubts() -> list[Doubt]:
        return pile.doubts(Hand.load(name, store=app.store).seen if app.store.find(name) and pile.on_paper else "")

    def enrol() -> None:
        app.work("Learning…", lambda: Hand.enroll(name, pile, store=app.store), learned)

    def learned(done: Enrolment) -> None:
        def finish() -> None:
            then()
            app.say(_summary(done, pile.on_paper))

        app.use(done.hand)
        if done.sign_offs:
            app.show(SignOffScreen(app, done.sign_offs, finish))
        else:
            finish()

    app.work("Reading it again…", doubts, lambda own: app.show(DoubtScreen(app, pile, own, enrol)) if own else enrol())


def _summary(done: Enrolment, on_paper: bool) -> str:
    lines = done.added + done.already_there + done.relabelled + len(done.set_aside)
    aside = f" {len(done.set_aside)} could not be read." if done.set_aside else ""
    known = f" {done.already_there} had been added before." if done.already_there else ""
    wanted = " ".join("".join(own for kind, own in done.hand.lacking.items() if kind != "small letters"))
    lacking = f" Still wanted: {wanted}." if wanted and on_paper else ""
    return f"Added {done.added} of {lines} lines to “{done.hand.name}”.{aside}{known}{lacking}"


class DoubtScreen(Screen):
    def __init__(self, app: App, pile: Pile, doubts: list[Doubt], then: Action) -> None:
        super().__init__(app)
        self.pile, self.doubts, self.then = pile, doubts, then
        self._turn_to(0)

    def build(self, ui: Ui, area: Box) -> None:
        doubt, area = self.doubts[self.number], area.middle(1000, TALLEST)
        readings = [(other, bind(self._answer, other)) for other in doubt.others]
        if readings and area.height > 4 * CONTROL:  # Above the keyboard there is no room for them.
            ui.buttons(area.cut_bottom(), *readings)
        row = (
            area.cut_bottom()
            if area.height > 2.5 * CONTROL
            else area.cut_right(area.width / 2).middle(area.width, CONTROL)
        )
        ui.label(area.cut_top(30, 4), self.title, SMALL, quiet=True)
        field(ui, row, self.buffer, "Word", self.type_in, size=LARGE)
        ui.panel(area, ui.theme.paper)
        ui.picture(area.inset(4), doubt, lambda size: doubt.picture())

    def tools(self) -> list[tuple[str, Action | None]]:
        return [("Skip the rest", self._finish), ("Skip", bind(self._answer, "")), ("That's it", self.enter)]

    def enter(self) -> None:
        self._answer(self.buffer.text)

    def _answer(self, text: str) -> None:
        self.pile.answer(self.doubts[self.number], text)
        if self.number + 1 < len(self.doubts):
            self._turn_to(self.number + 1)
        else:
            self._finish()

    def _turn_to(self, number: int) -> None:
        self.number, self.title = (
            number,
            f"What is this word? It would add a letter. ({number + 1} of {len(self.doubts)})",
        )
        self.typing = self.buffer = TextBuffer(self.doubts[number].text, longest=LONGEST_WORD)
        self.buffer.select_all()

    def _finish(self) -> None:
        self.app.drop(self)
        self.then()


class SignOffScreen(Screen):
    title = "Keep this sign-off?"

    def __init__(self, app: App, phrases: list[Sample], then: Action) -> None:
        super().__init__(app)
        self.phrases, self.then = list(phrases), then

    def build(self, ui: Ui, area: Box) -> None:
        phrase, area = self.phrases[0], area.middle(860, TALLEST)
        ui.buttons(area.cut_bottom(), ("Keep it", self._keep), ("No", self._next), primary=0)
        ui.label(
            area.cut_bottom(44), f"It can go on any card just as it was written, as “{phrase.text}”.", SMALL, "centre"
        )
        ui.panel(area, ui.theme.paper)
        ui.picture(area.inset(GAP), phrase, lambda size: picture_of([phrase]))

    def leave(self) -> None:
        self.app.drop(self)
        self.then()

    def _keep(self) -> None:
        self.app.use(self.app.hand.keep_phrase(self.phrases[0]))
        self._next()

    def _next(self) -> None:
        if self.phrases[1:]:
            del self.phrases[0]
        else:
            self.leave()
