"""Works the app as a person would, through the window's own events."""

import itertools
import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pygame

from fake_tablets import evemu, frames_of
from inkpad import Hand, Page
from inkpad.app.kit.writing_box import FIRST_BASELINE
from inkpad.app.start import open_app
from inkpad.app.tablet_pen import TabletPen

PATIENCE_S = 30
TABLET_MM = np.array([200, 125])


@contextmanager
def xvfb(size):
    """A private X server. Yields its display's name."""
    reading, writing = os.pipe()
    screen = "{}x{}x24".format(*size)
    command = ["Xvfb", "-displayfd", str(writing), "-screen", "0", screen, "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[writing], stderr=subprocess.DEVNULL) as server, open(reading) as number:
        os.close(writing)
        try:
            yield f":{number.readline().strip()}"
        finally:
            server.terminate()


class Driver:
    """Posts events to the window. `RealDriver` has the X server send them."""

    def __init__(self, app):
        self.app = app
        self.settle()

    @property
    def screen(self):
        return type(self.app.screen).__name__

    @property
    def notice(self):
        return self.app.notice.text if self.app.notice else ""

    @property
    def keys(self):
        """What each target is called. A second of the same name is "Name 2"."""
        names = [target.name for target in self.app.ui.targets]
        return [f"{name} {n + 1}" if (n := names[:at].count(name)) else name for at, name in enumerate(names)]

    def name_of(self, key):
        return next((name for name, own in zip(self.keys, self.app.ui.targets, strict=True) if own.key == key), "")

    @property
    def focused(self):
        return self.name_of(self.app.controls.focus.key)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            assert time.monotonic() < deadline, f"stuck on {self.screen}: {self.notice}"
            self.app.step()

    def settle(self):
        self.app.step()
        if learning := self.app.learning:
            self.app.learning = learning.result()
            self.app.step()
        self.until(lambda: not (self.app.job or self.app.controls.keyed.held or pygame.event.peek()))

    def wait(self, seconds):
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)

    def post(self, kind, **details):
        pygame.event.post(pygame.Event(kind, details))

    def target(self, key):
        assert key in self.keys, f"no {key!r} on {self.screen} among {self.keys}; {self.notice}"
        return self.app.ui.targets[self.keys.index(key)]

    def pixel(self, place):
        return tuple(side / self.app.points_per_window_unit for side in place)

    def hover(self, place):
        self.post(pygame.MOUSEMOTION, pos=self.pixel(place))
        self.settle()

    def drag(self, places):
        if self.app.switches and not self.app.controls.pointer.place:  # A mouse that has not moved is a switch.
            self.hover((0, 0))
        self.hover(places[0])
        self.post(pygame.MOUSEBUTTONDOWN, pos=self.pixel(places[0]), button=1)
        for place in places[1:]:
            self.post(pygame.MOUSEMOTION, pos=self.pixel(place))
        self.post(pygame.MOUSEBUTTONUP, pos=self.pixel(places[-1]), button=1)
        self.settle()

    def click(self, *keys):
        for key in keys:
            self.drag([self.target(key).box.centre])

    def key(self, name, text="", mod=0):
        code = pygame.key.key_code(name)
        self.post(pygame.KEYDOWN, key=code, mod=mod)
        if text:
            self.post(pygame.TEXTINPUT, text=text)
        self.post(pygame.KEYUP, key=code, mod=mod)
        self.settle()

    def type(self, text):
        for character in text:
            if character == "\n":
                self.key("return")
            else:
                self.key("space" if character == " " else character.lower() if character.isascii() else "a", character)

    def tab_to(self, *keys):
        """Press each by the keyboard alone."""
        for key in keys:
            for _ in range(len(self.keys) + 1):
                self.key("tab")
                if self.focused == key:
                    break
            assert self.focused == key, self.keys
            self.key("return")

    def scan_to(self, *keys):
        """Press each by switches alone: Space, and with two switches Enter as well."""
        controls = self.app.controls
        for key in keys:
            self.target(key)
            for _ in range(20):
                for _ in range(100):
                    if key in (lit := [self.name_of(target.key) for target in controls.scanner.lit]):
                        break
                    if self.app.switches == 2:
                        self.key("space", " ")
                    else:
                        moved_at = controls.scanner.moved_at
                        self.until(lambda at=moved_at: controls.scanner.moved_at != at)
                self.press_switch()
                if lit == [key]:
                    break
            assert lit == [key]

    def press_switch(self):
        self.key("return") if self.app.switches == 2 else self.key("space", " ")

    def drop(self, path):
        self.post(pygame.DROPFILE, file=str(path))
        self.settle()

    def strokes_on_paper(self, text, hand="demo-print", seed=0):
        """A demo hand's ink for the text, in the window's points, on the first rule of the writing box."""
        box, paper = self.app.ui.writing
        [line] = Hand.load(hand).write(text, Page("none"), seed=seed).sheets[0].lines
        x_height = min(paper._x_height, (box.width - 60) * Page.size_mm / np.ptp(line.ink.xy[:, 0]))
        origin, scale = np.array([line.ink.xy[:, 0].min(), line.baseline_mm]), x_height / Page.size_mm
        start = np.array([box.x + 30, box.y + FIRST_BASELINE * paper._x_height])
        return [(stroke - origin) * scale + start for stroke in line.ink.strokes]

    def write(self, text, hand="demo-print", seed=0):
        """With the mouse, in one frame."""
        for stroke in self.strokes_on_paper(text, hand, seed):
            places = [self.pixel(place) for place in stroke.tolist()]
            self.post(pygame.MOUSEMOTION, pos=places[0])
            self.post(pygame.MOUSEBUTTONDOWN, pos=places[0], button=1)
            for place in places[1:]:
                self.post(pygame.MOUSEMOTION, pos=place)
            self.post(pygame.MOUSEBUTTONUP, pos=places[-1], button=1)
        self.settle()

    def recording(self, strokes, unplugged=False):
        """A file in which a tablet writes strokes that are given in the window's points."""
        size = np.array(self.app.ui.size)
        frames = frames_of([(stroke - size / 2) / (size / TABLET_MM).max() + TABLET_MM / 2 for stroke in strokes])
        (path := Path("pen.evemu")).write_text(evemu(frames[:-6] if unplugged else frames))
        return path

    def replay(self, strokes, unplugged=False):
        self.app.pen = TabletPen(self.app.wake, replay=self.recording(strokes, unplugged), real_time=False)
        with self.app.pen.stream as stream:
            assert stream.finished.wait(PATIENCE_S)
        self.settle()

    def pixels(self):
        return pygame.surfarray.array3d(self.app.ui.surface).transpose(1, 0, 2)

    def shoot(self, path):
        pygame.image.save(self.app.ui.surface, path)

    def overlaps(self):
        """Pairs of targets that cover each other, and targets that leave the window or are too small to hit."""
        window, found = pygame.FRect(0, 0, *self.app.ui.size), []
        rects = {t.key: pygame.FRect(t.box.x, t.box.y, t.box.width, t.box.height) for t in self.app.ui.targets}
        found += [
            key for key, rect in rects.items() if not window.contains(rect) or min(rect.size) * self.app.ui.unit < 40
        ]
        pairs = itertools.combinations(rects, 2)
        return found + [(a, b) for a, b in pairs if rects[a].inflate(-1, -1).colliderect(rects[b])]


class RealDriver(Driver):
    def xdotool(self, *arguments):
        subprocess.run(["xdotool", *map(str, arguments)], check=True)

    @contextmanager
    def x_pointer(self):
        """Yields a `move` for `Gaze`. One process does every move, since starting one takes longer than a move."""
        with subprocess.Popen(["xdotool", "-"], stdin=subprocess.PIPE, text=True, bufsize=1) as mover:
            yield lambda place: print("mousemove", *np.add(place, self.app.window.position).clip(0), file=mover.stdin)

    def _arrives(self, *arguments):
        before = self.app.used_at
        self.xdotool(*arguments)
        self.until(lambda: self.app.used_at != before)
        self.settle()

    def click(self, *keys):
        for key in keys:
            x, y = (round(side) for side in np.add(self.pixel(self.target(key).box.centre), self.app.window.position))
            self._arrives("mousemove", x - 1, y, "mousemove", x, y, "click", 1)

    def key(self, name, text="", mod=0):
        self._arrives("key", {"return": "Return", "tab": "Tab", "escape": "Escape"}.get(name, name))

    def type(self, text):
        self._arrives("type", "--delay", 5, text.replace("\n", "\r"))


class Gaze:
    """An eye tracker: the pointer moves 30 times a second, with Gaussian jitter, and flies off in a blink."""

    def __init__(self, driver, jitter=30, move=None):
        self.driver, self.jitter, self.random, self.pressed = driver, jitter, np.random.default_rng(0), []
        self.move = move or (lambda place: driver.post(pygame.MOUSEMOTION, pos=place))
        pointer, self.moves = driver.app.controls.pointer, 0
        press = pointer._press
        pointer._press = lambda target, action: (self.pressed.append(driver.name_of(target.key)), press(target, action))

    def look(self, place, until):
        while not until():
            self.moves += 1
            blinks = self.moves % 75 < 6
            x, y = self.driver.pixel(place) + self.random.normal(0, self.jitter, 2) + (0, 300 * blinks)
            self.move((round(x), round(y)))
            self.driver.wait(1 / 30)

    def rest(self, place, seconds):
        end = time.monotonic() + seconds
        self.look(place, lambda: time.monotonic() > end)

    def click(self, *keys):
        for key in keys:
            place, end = self.driver.target(key).box.centre, time.monotonic() + PATIENCE_S
            self.pressed.clear()
            self.look(place, lambda end=end: self.pressed or time.monotonic() > end)
            assert self.pressed == [key]
            self.driver.settle()
            self.rest((self.driver.app.ui.size[0] - 72, 420), 0.45)  # The place to rest.


def on_real_window(x_server):
    """Opens the app on that server, and waits until it has the keys."""
    x_server.append(open_app())
    driver = RealDriver(x_server[0])
    driver.xdotool("mousemove", 2, 2)
    driver.app.window.focus()
    driver.until(lambda: driver.app.window.focused)
    return driver
