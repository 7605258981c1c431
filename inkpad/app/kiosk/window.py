"""The app with no way out, which forgets each visitor."""

import gc
import math
import time
import traceback
from collections.abc import Callable
from typing import Any

import pygame

from inkpad.app.kit.box import Box
from inkpad.app.kit.keyboard import Keyboard
from inkpad.app.kit.theme import CONTROL, HEADING, LARGE
from inkpad.app.kit.ui import Ui
from inkpad.app.preferences import Preferences
from inkpad.app.shell import Screen, log
from inkpad.app.window import Window
from inkpad.errors import InkpadError, TextError
from inkpad.hand.store import MemoryStore
from inkpad.workflows.kiosk.config import english
from inkpad.workflows.kiosk.kiosk import Kiosk, Refusal

PATIENCE = 3  # Times as long, for someone who is in mid-line or who uses switches or dwell.
TIDY_EVERY_S = 3600


class KioskApp(Window):
    personal = False

    def __init__(self, window: pygame.Window, kiosk: Kiosk, first: "Callable[[KioskApp], Screen]", **pen: Any) -> None:
        super().__init__(window, MemoryStore(), Preferences(), **pen)
        self.kiosk, self.text, self._first = kiosk, kiosk.config.text, first
        self.ui.wording = {english()[name]: words for name, words in kiosk.settings.wording.items()}
        self.is_staff = self._had_pen = False
        self._tidied_at = -math.inf
        self.end_visit()

    @property
    def patience(self) -> float:
        slow = self.preferences.switches or self.preferences.dwell_s or any(s.unhurried for s in self.screens)
        return PATIENCE if slow else 1

    def end_visit(self, farewell: str = "") -> None:
        """Let go of everything that the visitor made or chose."""
        while self.screens:
            self.screens.pop().closed()
        self.preferences, self.keyboard, self.notice, self.is_staff = Preferences(), Keyboard(), None, False
        self.prefer()
        self.keyboard.letters = self.kiosk.settings.keyboard or self.keyboard.letters
        if self.kiosk.settings.language.lower().partition("-")[0] != "en":
            self.keyboard.predictor = None
        self.trying_switch = self.controls.shows_focus = False
        self.show(self._first(self))
        self.ui.typing = self.last_folder = None
        gc.collect()
        self._tidy()
        if farewell:
            self.say(farewell)

    def step(self) -> None:
        super().step()
        now, settings = time.monotonic(), self.kiosk.settings
        if self.job:
            self.used_at = now
        if (has_pen := bool(self.pen.stream.surface)) != self._had_pen:
            self._had_pen = has_pen
            if not has_pen and self.ui.writing:
                self.warn(self.text("no_tablet"))
        idle = now - self.used_at > settings.idle_s * self.patience
        if isinstance(self.screen, AwayScreen):
            if now > self.screen.deadline:
                self.kiosk.ledger.count("walked away")
                self.end_visit()
        elif len(self.screens) > 1 and idle and not self.is_staff:
            self.notice = None
            self.show(AwayScreen(self, now + settings.warning_s * self.patience))
        elif idle and (self.is_staff or self.notice or self.preferences != Preferences()):
            self.end_visit()
        elif len(self.screens) == 1 and now - self._tidied_at > TIDY_EVERY_S:
            self._tidy()

    def failed(self, error: Exception) -> None:
        if isinstance(error, Refusal):
            self.warn(str(error))
        elif isinstance(error, InkpadError) and self.is_staff:
            super().failed(error)
        else:
            if not isinstance(error, InkpadError):  # Its message might quote the visitor, so only its place is logged.
                log.error("%s in\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
            self.warn(self.text("unwritable" if isinstance(error, TextError) else "fault"))

    def _tidy(self) -> None:
        self._tidied_at = time.monotonic()
        self.kiosk.tidy()


class KioskScreen(Screen):
    app: KioskApp


class AwayScreen(KioskScreen):
    """It covers the visitor's work."""

    has_header = False

    def __init__(self, app: KioskApp, deadline: float) -> None:
        super().__init__(app)
        self.deadline = deadline

    def build(self, ui: Ui, area: Box) -> None:
        app, box = self.app, area.middle(760, 320)
        ui.text(box.cut_top(80), app.text("away_title"), HEADING + 6, align="centre", bold=True)
        ui.buttons(
            box.cut_bottom(CONTROL + 30),
            (app.text("continue"), app.back),
            (app.text("new_visitor"), app.end_visit),
            primary=0,
        )
        ui.text(
            box, app.text("away", seconds=max(0, math.ceil(self.deadline - time.monotonic()))), LARGE, align="centre"
        )
        ui.again_in(0.25)
