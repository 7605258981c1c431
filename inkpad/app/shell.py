"""The app as its screens see it: their stack, the hand in use, notices and slow work. It has no window."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from inkpad.app.advice import explain
from inkpad.app.kit.box import Box
from inkpad.app.kit.ui import Action, Ui
from inkpad.app.preferences import Preferences, change_preferences
from inkpad.app.tablet_pen import TabletPen
from inkpad.errors import DamagedError, InkpadError, NoSuchHandError
from inkpad.hand.hand import DEFAULT_DEMO, Hand
from inkpad.hand.store import Store
from inkpad.text.buffer import TextBuffer

T = TypeVar("T")
log = logging.getLogger(__name__)
UNEXPECTED = "Sorry, something went wrong inside inkpad. What you had saved is safe."


class Screen:
    """A screen keeps its state, and `build` draws that state and declares what can be pressed.

    An `InkpadError` from any action is shown to the person, so screens seldom catch one.
    """

    title = ""
    has_header = True
    keys: tuple[str, ...] = ()  # Three rows of characters: all that the on-screen keyboard then offers.
    learns_switch: Callable[[str], object] | None = None  # Is given the name of any key or button that is pressed.
    typing: TextBuffer | None = None  # Where typed text goes. The on-screen keyboard appears when there is one.

    def __init__(self, app: "App") -> None:
        self.app = app

    @property
    def unhurried(self) -> bool:
        """Whether a long pause is to be expected here."""
        return False

    def unsaved(self) -> bool:
        """Whether quitting now would lose work."""
        return False

    def build(self, ui: Ui, area: Box) -> None:
        """`area` may be as small as 805 x 360, or 805 x 140 above the keyboard."""
        raise NotImplementedError

    def tools(self) -> list[tuple[str, Action | None]]:
        """Buttons to put in the header, in place of the title."""
        return []

    def type_in(self, buffer: TextBuffer) -> None:
        self.typing = buffer

    def enter(self) -> None:
        """The Enter key, while typing."""
        if self.typing and self.typing.lines:
            self.typing.insert("\n")

    def leave(self) -> None:
        """Back, or Escape. A screen with unsaved work asks first."""
        self.app.back()

    def closed(self) -> None:
        """It has left the stack, or the app is ending."""

    def scroll(self, lines: float) -> None:
        pass

    def shortcut(self, key: int, modifiers: int) -> bool:
        """Whether it took this key."""
        return False

    def dropped(self, path: Path) -> bool:
        """Whether it took this file."""
        return False

    def unclaimed_switch(self) -> None:
        """A key or a switch was pressed, with nothing focused and scanning off."""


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
    personal = True  # False where strangers share it: no quitting, clipboard, dropped files or stored preferences.

    def __init__(self, store: Store, preferences: Preferences, **pen: Any) -> None:
        self.store, self.preferences = store, preferences
        self.screens: list[Screen] = []
        self.notice: Notice | None = None
        self.job: Task | None = None
        self.running = True
        self.trying_switch = False  # Scanning for someone who has not yet turned it on.
        self.tried_switch = ""  # What they pressed, unless it is one of the usual switches.
        self.paused = False  # Resting the pointer presses nothing but the way to go on.
        self.last_folder: Path | None = None
        self.used_at = time.monotonic()
        self.open_file: Callable[[Path], object] = lambda path: None
        self.learn_from: Callable[[Path], object] = lambda path: None  # Likewise, where it is known to be handwriting.
        self.offer_rescue: Callable[[DamagedError, Path], object] | None = None
        self._hand: Hand | None = None
        self._woken, self._stale = threading.Event(), True
        self._worker = ThreadPoolExecutor(1, "work")
        self.pen = TabletPen(self.wake, **pen)
        self.pen.stream.left_handed = preferences.left_handed

    @property
    def switches(self) -> int:
        return self.preferences.switches or self.trying_switch

    @property
    def switch_keys(self) -> tuple[str, ...]:
        return (self.tried_switch,) if self.trying_switch and self.tried_switch else self.preferences.switch_keys

    @property
    def screen(self) -> Screen:
        return self.screens[-1]

    @property
    def hand(self) -> Hand:
        """The one that new writing is in: the last used, or else the person's first, or else a demo hand."""
        if self._hand is None:
            for name in filter(None, [self.preferences.hand, *self.store.names()]):
                try:
                    self._hand = Hand.load(name, store=self.store)
                    break
                except NoSuchHandError:
                    pass
                except InkpadError:
                    self.warn(
                        f"“{name}” cannot be opened, so another hand is in use. Choose it under Hands to see why."
                    )
        self._hand = self._hand or Hand.load(DEFAULT_DEMO, store=self.store)
        return self._hand

    def use(self, hand: Hand | None) -> None:
        """Call it with every changed hand, and with None when the present one is gone."""
        self._hand = hand
        if hand and hand.name != self.preferences.hand:
            self.prefer(hand=hand.name)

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

    def start_over(self) -> None:
        """The screen has moved to another step, so focus and scanning begin again as on a new one."""
        self._changed_screen()

    def say(self, text: str) -> None:
        self.notice, self._stale = Notice(text, bad=False), True

    def warn(self, text: str) -> None:
        self.notice, self._stale = Notice(text, bad=True), True

    def prefer(self, **changes: Any) -> None:
        self.preferences = msgspec.structs.replace(self.preferences, **changes)
        self.pen.stream.left_handed = self.preferences.left_handed
        if self.personal:
            change_preferences(**changes)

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

    def failed(self, error: Exception) -> None:
        if isinstance(error, DamagedError) and error.path and self.offer_rescue:
            return self._attempt(partial(self.offer_rescue, error, error.path))
        if isinstance(error, InkpadError):
            return self.warn(explain(error))
        log.error("unexpected fault", exc_info=error)
        self.warn(UNEXPECTED)

    def _attempt(self, action: Action) -> None:
        self._stale = True
        try:
            action()
        except Exception as error:  # Someone with no terminal must not see the window vanish.
            self.failed(error)

    def _changed_screen(self) -> None:
        self._stale = True
