"""The window, its stack of screens, and the loop that runs them."""

import contextlib
import logging
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import pygame

from inkpad.app import chrome
from inkpad.app.input.controls import Controls
from inkpad.app.input.pen import Pen
from inkpad.app.kit.keyboard import Keyboard
from inkpad.app.kit.theme import CALM, HIGH_CONTRAST, WINDOW
from inkpad.app.kit.ui import Action, Ui
from inkpad.app.preferences import Preferences, save_preferences
from inkpad.app.screen import Screen
from inkpad.app.screens.dialogs import confirm
from inkpad.errors import InkpadError
from inkpad.hand.hand import DEFAULT_DEMO, Hand
from inkpad.hand.store import Store

T = TypeVar("T")
log = logging.getLogger(__name__)
# SDL cannot sleep until an event comes, so the loop looks less often the longer nothing has happened.
POLL_S = ((1.0, 0.001), (20.0, 0.005), (math.inf, 0.04))
PEN_JITTER = 5  # Points
KEY_REPEAT_MS = (450, 35)
UNEXPECTED = "Sorry, something went wrong inside inkpad. What you had saved is safe."
_PRESSES = (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.FINGERDOWN, pygame.JOYBUTTONDOWN)
_RELEASES = (pygame.KEYUP, pygame.MOUSEBUTTONUP, pygame.FINGERUP)
_USES = (*_PRESSES, pygame.MOUSEMOTION, pygame.FINGERMOTION, pygame.MOUSEWHEEL)


@dataclass(frozen=True)
class Notice:
    """It stays until the next thing that the person does."""

    text: str
    bad: bool


@dataclass
class Task:
    label: str
    future: Future[Any]
    done: Callable[[Any], object]
    started: float
    share: float | None = None


class App:
    personal = True  # False where strangers share it: no clipboard, dropped files or stored preferences.

    def __init__(self, window: pygame.Window, store: Store, preferences: Preferences, **pen: Any) -> None:
        self.window, self.store, self.preferences = window, store, preferences
        self.screens: list[Screen] = []
        self.notice: Notice | None = None
        self.job: Task | None = None
        self.running = True
        self.last_folder: Path | None = None
        self.used_at = time.monotonic()
        self.open_file: Callable[[Path], object] = lambda path: None
        self._hand: Hand | None = None
        self._woken, self._stale = threading.Event(), True
        self._worker = ThreadPoolExecutor(1, "work")
        self.ui, self.keyboard, self.pen = Ui(window.get_surface()), Keyboard(), Pen(self.wake, **pen)
        self.controls = Controls(self)
        self.pen.stream.left_handed = preferences.left_handed
        self._pen_place = (math.inf, math.inf)
        self._typing_at: pygame.Rect | None = None
        pygame.key.set_repeat(*KEY_REPEAT_MS)

    @property
    def screen(self) -> Screen:
        return self.screens[-1]

    @property
    def hand(self) -> Hand:
        """The one that new writing is in: the last used, or else the person's first, or else a demo hand."""
        if self._hand is None:
            for name in filter(None, [self.preferences.hand, *self.store.names()]):
                with contextlib.suppress(InkpadError):
                    self._hand = Hand.load(name, store=self.store)
                    break
        self._hand = self._hand or Hand.load(DEFAULT_DEMO, store=self.store)
        return self._hand

    def use(self, hand: Hand | None) -> None:
        """Call it with every changed hand, and with None when the present one is gone."""
        self._hand = hand
        if hand and hand.name != self.preferences.hand:
            self.prefer(hand=hand.name)

    @property
    def size(self) -> tuple[float, float]:
        """In points."""
        width, height = self.ui.surface.get_size()
        return width / self.ui.unit, height / self.ui.unit

    @property
    def points_per_window_unit(self) -> float:
        """Some systems count a high-density window, and the mouse in it, in units of several pixels."""
        return self.size[0] / self.window.size[0]

    def show(self, screen: Screen) -> None:
        self.screens.append(screen)
        self._changed_screen()

    def back(self) -> None:
        if len(self.screens) > 1:
            self.screens.pop().closed()
            self._changed_screen()

    def drop(self, screen: Screen) -> None:
        """Close a screen, wherever it is in the stack."""
        if screen is self.screen:
            self.back()
        elif screen in self.screens:
            self.screens.remove(screen)
            screen.closed()

    def back_to(self, screen: Screen) -> None:
        while self.screen is not screen and len(self.screens) > 1:
            self.back()

    def swap(self, screen: Screen) -> None:
        """Show a screen in place of this one."""
        self.screens.pop().closed()
        self.show(screen)

    def say(self, text: str) -> None:
        self.notice, self._stale = Notice(text, bad=False), True

    def warn(self, text: str) -> None:
        self.notice, self._stale = Notice(text, bad=True), True

    def palm(self, text: str) -> None:
        if not self.controls.pointer.writing:  # A notice would move the paper under the finger.
            self.warn(text)

    def prefer(self, **changes: Any) -> None:
        self.preferences = msgspec.structs.replace(self.preferences, **changes)
        self.pen.stream.left_handed = self.preferences.left_handed
        if self.personal:
            save_preferences(self.preferences)

    def act(self, action: Action) -> None:
        """Do what the person asked."""
        self.notice, self.used_at = None, time.monotonic()
        self._attempt(action)

    def work(self, label: str, job: Callable[[], T], done: Callable[[T], object]) -> None:
        """Run something slow off the window's thread, then `done` back on it. The controls wait meanwhile."""
        self.job = Task(label, self._worker.submit(job), done, time.monotonic())
        self.job.future.add_done_callback(lambda _: self.wake())

    def progress(self, share: float) -> None:
        """For a job to call."""
        if self.job:
            self.job.share = share
            self.wake()

    def wake(self) -> None:
        """Ask for a new frame, from any thread."""
        self._woken.set()

    def run(self) -> None:
        try:
            self.step()
            self.pen.stream.start()
            while self.running:
                self.step()
        finally:
            self.close()

    def quit(self) -> None:
        def stop() -> None:
            self.running = False

        if any(screen.unsaved() for screen in self.screens):
            confirm(self, "Something is not saved", "Shall I quit, and lose it?", "Quit and lose it", stop, "Stay")
        else:
            stop()

    def close(self) -> None:
        self.pen.stream.close()
        while self.screens:
            self.screens.pop().closed()
        self._worker.shutdown()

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
        for event in pygame.event.get():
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

    def failed(self, error: Exception) -> None:
        if isinstance(error, InkpadError):
            text = str(error).removesuffix(".")
            starts_with_a_word = text.partition(" ")[0].isalpha() and not text.startswith("inkpad")
            self.warn(f"{text[0].upper() if starts_with_a_word else text[0]}{text[1:]}.")
        else:
            log.error("unexpected fault", exc_info=error)
            self.warn(UNEXPECTED)

    def _attempt(self, action: Action) -> None:
        self._stale = True
        try:
            action()
        except Exception as error:  # Someone with no terminal must not see the window vanish.
            self.failed(error)

    def _changed_screen(self) -> None:
        self.controls.new_screen()
        self.ui.reset()
        self._stale = True

    def _take_pen(self, now: float) -> None:
        if not self.pen.has_samples:
            return
        desktop_width = pygame.display.get_desktop_sizes()[0][0] * self.points_per_window_unit
        for sample in self.pen.take(self.size, desktop_width):
            if self._stale and sample.down and not self.controls.pointer.pressed:
                self._draw()
            place = (sample.x_mm, sample.y_mm)
            if math.dist(place, self._pen_place) > PEN_JITTER:  # A pen left lying on the tablet is nobody at work.
                self.used_at, self._pen_place = now, place
            self._attempt(partial(self.controls.pointer.feed, sample, self.pen.points_per_mm, now))

    def _handle(self, event: pygame.Event, now: float) -> None:
        if event.type == pygame.QUIT:
            self.quit()
        elif event.type == pygame.DROPFILE:
            if self.personal and not self.job:
                self.act(partial(self._take_file, Path(event.file)))
        elif not self.job or event.type in _RELEASES:
            if event.type in _USES:
                self.used_at = now
            self.controls.handle(event, now)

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
        ui.begin(surface, unit, HIGH_CONTRAST if preferences.contrast else CALM)
        ui.reset()
        ui.pointed, ui.still, ui.typing = pointed.key if pointed else "", preferences.still, self.screen.typing
        try:
            chrome.draw(self)
        except Exception as error:
            if len(self.screens) == 1:
                raise
            self.back()
            self.failed(error)
            return self._draw()
        ui.finish()
        self.pen.want(self.window.focused and (bool(ui.writing) or not self.personal))
        if (caret := ui.pixels(ui.caret) if ui.caret else None) != self._typing_at:
            self._typing_at = caret
            if caret:
                pygame.key.set_text_input_rect(caret)
        self._stale = False
