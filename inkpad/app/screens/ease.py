"""Ease of use: every way of adapting the app."""

import time
from collections.abc import Callable

from inkpad.app import preferences
from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import GAP, HEADING, SMALL
from inkpad.app.kit.ui import Ui
from inkpad.app.shell import App, Screen

SWITCHES = {"One switch": 1, "Two switches": 2, "No switch": 0}
SWITCH_HELP = {
    0: "Tab and the arrow keys move between buttons, and Enter presses one. Escape goes back.",
    1: "Press your switch when the ring is round the row that you want, then again when it is round the button.",
    2: "The first switch (Space, or the left button) moves the ring. The second (Enter, or the right button) chooses.",
}
DWELL_S, LEARNING_S = 1.2, 20


class EaseScreen(Screen):
    title = "Ease of use"

    def build(self, ui: Ui, area: Box) -> None:
        app, now = self.app, self.app.preferences
        area = area.middle(1100, 540)
        ui.label(area.cut_top(28, 6), SWITCH_HELP[app.switches], SMALL, quiet=True)
        first, *rows = area.rows(6, area.height / 36)
        ui.choices(first, SWITCHES, now.switches, self._use_switches)
        cells = iter(cell for row in rows for cell in row.columns(1, 1, gap=3 * GAP))

        def setter(name: str) -> Callable[[object], None]:
            return lambda value: app.prefer(**{name: value})

        for label, name, steps in (
            ("Time on each button", "scan_s", preferences.SCAN_STEPS_S),
            ("Click by resting", "dwell_s", preferences.DWELL_STEPS_S),
            ("Ignore repeated presses", "repeat_s", preferences.REPEAT_STEPS_S),
        ):
            seconds = getattr(now, name)
            ui.stepper(next(cells), label, seconds, steps, setter(name), f"{seconds:g} s" if seconds else "Off")
        ui.stepper(
            next(cells), "Size of everything", now.scale, preferences.SCALES, setter("scale"), f"{now.scale:.0%}"
        )
        for label, name in (
            ("Keyboard on screen", "keyboard"),
            ("Likely letters, when scanning", "likely_letters"),
            ("High contrast", "contrast"),
            ("Less motion", "still"),
            ("Tablet turned for the left hand", "left_handed"),
        ):
            ui.toggle(next(cells), label, getattr(now, name), setter(name))
        ui.button(next(cells), "Choose which key is my switch", lambda: app.show(LearnSwitchScreen(app)))

    def _use_switches(self, count: int) -> None:
        self.app.prefer(switches=count, switch_keys=self.app.switch_keys)
        self.app.trying_switch = False

    def closed(self) -> None:
        self.app.trying_switch = False


class LearnSwitchScreen(Screen):
    """It gives up by itself, since someone who came here by mistake may have no other way out."""

    title = "My switch"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.names: list[str] = []
        self.until, self.learns_switch = time.monotonic() + LEARNING_S, self._pressed

    def build(self, ui: Ui, area: Box) -> None:
        which = ("the switch that moves", "the switch that chooses")[len(self.names)]
        ui.label(area, f"Press {which if self.app.switches == 2 else 'your switch'} now.", HEADING, "centre")
        ui.again_in(left_s := self.until - time.monotonic())
        if left_s < 0:
            self.app.drop(self)

    def _pressed(self, name: str) -> None:
        self.names += [name] * (name not in self.names)
        self.until = time.monotonic() + LEARNING_S
        if len(self.names) == (count := self.app.switches or 1):
            self.app.prefer(switches=count, switch_keys=tuple(self.names))
            self.app.drop(self)
            self.app.say("That is now your switch.")


def try_switch(app: App) -> None:
    """Someone pressed what may be a switch: scan this screen, where two more presses turn scanning on."""
    app.show(EaseScreen(app))
    app.trying_switch = True


def offer_ease(app: App, ui: Ui, box: Box) -> None:
    """A row for a first screen, by which a pointer that cannot click, or a switch, can get started."""
    box = box.inset(0)
    ui.button(box.cut_left(170), "Ease of use", lambda: app.show(EaseScreen(app)))
    if not (app.preferences.dwell_s or app.switches):

        def start_dwelling() -> None:
            app.prefer(dwell_s=DWELL_S)
            app.say("Resting the pointer on a button now presses it. Ease of use turns this off.")

        rest = box.cut_left(min(290, box.width * 0.6))
        ui.button(rest, "Rest here to click by resting", start_dwelling, size=SMALL).always_dwell = True
        ui.label(box, "Using a switch? Press it now.", SMALL, quiet=True)
