"""Between visitors, and when one may have gone."""

import time

from inkpad.app.kiosk import staff, study, visit
from inkpad.app.kiosk.code import CODE_KEYS
from inkpad.app.kiosk.window import KioskApp, KioskScreen
from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import HEADING, LARGE, MARGIN
from inkpad.app.kit.ui import Action, Ui
from inkpad.app.screens import ease
from inkpad.app.screens.dialogs import Ask
from inkpad.hand.hand import Hand

TURN_S = 7.0  # For each demo hand.


class AttractScreen(KioskScreen):
    has_header = False

    def __init__(self, app: KioskApp) -> None:
        super().__init__(app)
        self.opened, self.demos = time.monotonic(), app.store.demo_names()

    def build(self, ui: Ui, area: Box) -> None:
        app, config, area = self.app, self.app.kiosk.config, area.middle(1160, 680)
        footer, row = area.cut_bottom(gap=MARGIN), area.cut_bottom(area.height / 6, MARGIN)
        heading = area.cut_top(area.height / 5)
        if logo := config.logo:
            ui.picture(
                heading.cut_left(heading.height * min(4, logo.width / logo.height), MARGIN), "logo", lambda _: logo
            )
        ui.text(heading, config.settings.title, HEADING + 6, align="left" if logo else "centre", bold=True)
        turn, into_s = divmod(time.monotonic() - self.opened, TURN_S)
        name = self.demos[0 if ui.still else int(turn) % len(self.demos)]
        ui.panel(area, ui.theme.paper)
        hand = ui.cached(("hand", name), lambda: Hand.load(name, store=app.store))
        ui.hand_sample(area.inset(MARGIN), hand, app.text("attract"), 30, since=self.opened + turn * TURN_S)
        ui.again_in(TURN_S - into_s)

        offers: list[tuple[str, Action]] = []
        if config.settings.visits:
            offers.append(("start", lambda: visit.ask_consent(app)))
        if config.settings.study:
            offers.append(("join_study", lambda: study.join(app, lambda: ask_code(app))))
        offers.append(("have_code", lambda: ask_code(app)))
        for cell, (name, press) in zip(row.columns(1.6, *[1] * (len(offers) - 1), gap=MARGIN), offers, strict=True):
            ui.button(cell, app.text(name), press, "primary" if name == offers[0][0] else "plain", size=LARGE + 2)
        corner = footer.cut_right(120)
        ease.offer_ease(app, ui, footer)
        ui.button(corner, app.text("operator"), lambda: staff.ask_pin(app))

    def unclaimed_switch(self) -> None:
        ease.try_switch(self.app)


def ask_code(app: KioskApp) -> None:
    def answer(code: str) -> None:
        if claimed := app.kiosk.claim(code):
            app.show(visit.HandScreen(app, claimed))
        else:
            app.show(study.ReturnScreen(app, code))

    app.show(Ask(app, app.text("have_code"), app.text("enter_code"), answer, longest=20, keys=CODE_KEYS))
