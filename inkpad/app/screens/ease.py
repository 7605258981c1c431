"""Ease of use: every way of adapting the app."""

from collections.abc import Callable

from inkpad.app import preferences
from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import GAP, SMALL
from inkpad.app.kit.ui import Ui
from inkpad.app.shell import App, Screen

SWITCHES = {"One switch": 1, "Two switches": 2, "No switch": 0}
SWITCH_HELP = {
    0: "Tab and the arrow keys move between buttons, and Enter presses one. Escape goes back.",
    1: "Press your switch when the ring is round the row that you want, then again when it is round the button.",
    2: "The first switch (Space, or the left button) moves the ring. The second (Enter, or the right button) chooses.",
}
DWELL_S = 1.2


class EaseScreen(Screen):
    title = "Ease of use"

    def build(self, ui: Ui, area: Box) -> None:
        app, now = self.app, self.app.preferences
        area = area.middle(1100, 470)
        ui.label(area.cut_top(28, 6), SWITCH_HELP[app.switches], SMALL, quiet=True)
        first, *rows = area.rows(5, area.height / 24)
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
            ("High contrast", "contrast"),
            ("Less motion", "still"),
            ("Tablet turned for the left hand", "left_handed"),
        ):
            ui.toggle(next(cells), label, getattr(now, name), setter(name))

    def _use_switches(self, count: int) -> None:
        self.app.trying_switch = False
        self.app.prefer(switches=count)

    def closed(self) -> None:
        self.app.trying_switch = False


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
