"""The window, and the loop that feeds it events and draws its screens."""

import math
import signal
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import pygame

from inkpad.app import chrome
from inkpad.app.input.controls import Controls
from inkpad.app.kit.keyboard import Keyboard
from inkpad.app.kit.theme import CALM, GAP, HIGH_CONTRAST, RAIL, WINDOW
from inkpad.app.kit.ui import Ui
from inkpad.app.preferences import SCALES, Preferences
from inkpad.app.screen_reader import Scene, ScreenReader
from inkpad.app.screens.dialogs import quit_app
from inkpad.app.screens.saved_messages import SavedMessagesScreen
from inkpad.app.shell import App
from inkpad.hand.store import Store
from inkpad.text.prediction import Predictor
from inkpad.workflows.own_words import own_names, own_texts

# SDL cannot sleep until an event comes, so the loop looks less often the longer nothing has happened.
POLL_S = ((1.0, 0.001), (20.0, 0.005), (math.inf, 0.04))
PEN_JITTER = 5  # Points
KEY_REPEAT_MS = (450, 35)
_PRESSES = (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.FINGERDOWN, pygame.JOYBUTTONDOWN)
_RELEASES = (pygame.KEYUP, pygame.MOUSEBUTTONUP, pygame.FINGERUP)
_KEYS = (pygame.KEYDOWN, pygame.KEYUP, pygame.TEXTINPUT)
_USES = (*_PRESSES, pygame.MOUSEMOTION, pygame.FINGERMOTION, pygame.MOUSEWHEEL)


class Window(App):
    def __init__(self, window: pygame.Window, store: Store, preferences: Preferences, **pen: Any) -> None:
        super().__init__(store, preferences, **pen)
        self.window, self.ui, self.keyboard = window, Ui(window.get_surface()), Keyboard()
        self.controls = Controls(self, self.ui)
        self._pen_place = (math.inf, math.inf)
        self._kept_keys: list[pygame.Event] = []
        self._typing_at: pygame.Rect | None = None
        self._learned: list[list[str]] = [[], []]
        self.learning: Future[None] | None = None
        self._learner = ThreadPoolExecutor(1, "learn")
        if self.personal:
            self.keyboard.open_saved = lambda buffer: self.show(SavedMessagesScreen(self, buffer))
        self.screen_reader = ScreenReader(window, self.wake)
        window.show()
        pygame.key.set_repeat(*KEY_REPEAT_MS)

    @property
    def points_per_window_unit(self) -> float:
        """Some systems count a high-density window, and the mouse in it, in units of several pixels."""
        return self.ui.size[0] / self.window.size[0]

    def run(self) -> None:
        if self.personal:  # SDL's own handler, which Python cannot see, would not outlast the first save.
            signal.signal(signal.SIGTERM, lambda *_: pygame.event.post(pygame.Event(pygame.QUIT)))
        try:
            self.step()
            self.pen.stream.start()
            while self.running:
                self.step()
        finally:
            self.close()

    def close(self) -> None:
        self.pen.stream.close()
        while self.screens:
            self.screens.pop().closed()
        self._worker.shutdown()
        self._learner.shutdown(cancel_futures=True)

    def step(self) -> None:
        """Deal with all that has happened and draw the result, or else wait a moment."""
        now = time.monotonic()
        if self._woken.is_set() or now >= self.ui.next_frame_at:
            self._woken.clear()
            self._stale = True
        if (job := self.job) and job.future.done():
            self.job = None
            self._attempt(lambda: job.done(job.future.result()))
        self._take_pen(now)
        for target, presses in self.screen_reader.requests():
            self._attempt(partial(self.controls.command, target, presses))
            self._draw()
        for event in self._events():
            if self._stale and event.type in _PRESSES:
                self._draw()  # A press acts on what the one before has left.
            self._attempt(partial(self._handle, event, now))
        if self._stale:
            if not self.job:
                self.controls.tick(now)
            self._draw()
            self.window.flip()
        else:
            poll_s = next(poll_s for idle_s, poll_s in POLL_S if now - self.used_at < idle_s)
            self._woken.wait(max(0, min(poll_s, self.ui.next_frame_at - now)))

    def _events(self) -> Iterator[pygame.Event]:
        """Text that comes during a job waits for it. Presses made meanwhile are dropped."""
        if self._kept_keys and not self.job:
            kept, self._kept_keys = self._kept_keys, []
            text = "".join(event.text for event in kept if event.type == pygame.TEXTINPUT)
            yield from kept if len(set(text.strip())) > 1 and self.screen.typing else ()
        for event in pygame.event.get():
            if self.job and event.type in _KEYS:
                self._kept_keys.append(event)
            yield event

    def _changed_screen(self) -> None:
        self.controls.new_screen()
        self.ui.reset()
        super()._changed_screen()
        if self.personal and self.screens and self.screen.typing and self.preferences.needs_keyboard:
            self.learning = self._learner.submit(self._learn)

    def _learn(self) -> None:
        if (own := [own_texts(), own_names()]) != self._learned:
            self._learned, self.keyboard.predictor = own, Predictor(*own)
            self.wake()

    def _take_pen(self, now: float) -> None:
        if not self.pen.has_samples:
            return
        width, height = (side * self.points_per_window_unit for side in pygame.display.get_desktop_sizes()[0])
        for sample in self.pen.take(self.ui.size, (width, height)):
            if self._stale and sample.down and not self.controls.pointer.pressed:
                self._draw()
            place = (sample.x_mm, sample.y_mm)
            if math.dist(place, self._pen_place) > PEN_JITTER:  # A pen left lying on the tablet is nobody at work.
                self.used_at, self._pen_place = now, place
            self._attempt(partial(self.controls.pointer.feed, sample, self.pen.points_per_mm))

    def _handle(self, event: pygame.Event, now: float) -> None:
        if event.type == pygame.QUIT and self.personal:
            quit_app(self)
        elif event.type == pygame.DROPFILE:
            if self.personal and not self.job:
                self.act(partial(self._take_file, Path(event.file)))
        elif not self.job or event.type in _RELEASES:
            if event.type in _USES:
                self.used_at = now
            self.controls.handle(event, now, self.points_per_window_unit)

    def _take_file(self, path: Path) -> None:
        if self.screen.dropped(path):
            return
        if any(screen.unsaved() for screen in self.screens):
            return self.warn("Something here is not saved. Save it or go back, then drop the file again.")
        before = self.screens[1:]
        self.open_file(path)
        # A file can change the hand in use, and screens left open would then act on the wrong one.
        for screen in reversed(before):
            self.drop(screen)

    def _draw(self) -> None:
        surface, preferences, ui = self.window.get_surface(), self.preferences, self.ui
        unit = min(side / least for side, least in zip(surface.get_size(), WINDOW, strict=True)) * preferences.scale
        pointed = self.controls.pointer.target
        if preferences.dwell_s:  # The screens keep the least width that they are made for, beside the rail.
            unit = min(unit, surface.get_width() / (WINDOW[0] / max(SCALES) + RAIL + GAP))
            pointed = self.controls.pointer.dwell.target
        ui.begin(surface, unit, HIGH_CONTRAST if preferences.contrast else CALM)
        ui.reset()
        ui.pointed, ui.still, ui.typing = pointed.key if pointed else "", preferences.still, self.screen.typing
        ui.dwelling = bool(preferences.dwell_s)
        try:
            chrome.draw(self, ui, self.controls, self.keyboard)
        except Exception as error:
            if len(self.screens) == 1:
                raise
            self.back()
            self.failed(error)
            return self._draw()
        ui.finish()
        # A kiosk has the whole screen, and a compositor with no keyboard never gives it the focus.
        self.pen.want(not self.personal or (self.window.focused and bool(ui.writing)))
        if (caret := ui.pixels(ui.caret) if ui.caret else None) != self._typing_at:
            self._typing_at = caret
            if caret:
                pygame.key.set_text_input_rect(caret)
        title, notice = ui.worded(self.screen.title) or self.window.title, self.notice.text if self.notice else ""
        said = self.job.label if self.job else ui.worded(notice)
        self.screen_reader.show(Scene(title, said, ui.targets, ui.shown, self.controls.attended(), unit))
        self._stale = False
