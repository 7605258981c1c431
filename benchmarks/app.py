"""The window, on an X server of its own: typing, the pen, starting and resting."""

import itertools
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import psutil
import pygame

from driving import Driver, xvfb
from inkpad import Hand
from inkpad.app.screens.cards.card import CardScreen
from inkpad.app.screens.write import editor
from inkpad.app.start import open_app
from inkpad.app.tablet_pen import TabletPen
from inkpad.app.window import Window
from inkpad.page.templates import load_template
from rig import prose

KEYS = 300
KEY_GAP_S = 0.012  # Long enough for the drafts' timer and the pen's animation to run between keys.


class TimedWindow:
    """Notes when each frame has reached the X server."""

    def __init__(self, window: pygame.Window) -> None:
        self._window, self.shown = window, list[float]()

    def __getattr__(self, name: str) -> object:
        return getattr(self._window, name)

    def flip(self) -> None:
        self._window.flip()
        self.shown.append(time.perf_counter())


@contextmanager
def driven(size: tuple[int, int]) -> Iterator[Driver]:
    with xvfb(size) as display:
        os.environ["DISPLAY"] = display
        app = open_app()
        app.window.size = size
        app.window = TimedWindow(app.window)
        try:
            yield Driver(app)
        finally:
            app.close()
            pygame.quit()


def spread(seconds: list[float]) -> str:
    return "median {:.1f} ms, p95 {:.1f} ms".format(*np.percentile(seconds, [50, 95]) * 1000)


def typing(driver: Driver, pages: int, at_start: bool = False) -> str:
    screen = editor.new_letter(driver.app)
    for seed in itertools.count():
        if screen.editor.manuscript.sheet_count >= pages:
            break
        screen.editor.insert(prose(300, seed) + " ")
    screen.editor.place(0 if at_start else len(screen.editor.text))
    return keys(driver, KEYS)


def card(driver: Driver) -> str:
    driver.app.show(CardScreen(driver.app, load_template("birthday")))
    return keys(driver, 200)


def keys(driver: Driver, count: int) -> str:
    """From posting a key to the frame with its ink."""
    seconds = []
    driver.wait(1)
    for character in prose(count, 999):
        began, frames = time.perf_counter(), len(driver.app.window.shown)
        driver.post(pygame.KEYDOWN, key=pygame.K_a, mod=0)
        driver.post(pygame.TEXTINPUT, text=character)
        driver.post(pygame.KEYUP, key=pygame.K_a, mod=0)
        driver.app.step()
        seconds.append(driver.app.window.shown[frames] - began)
        driver.wait(KEY_GAP_S)
    driver.app.back()
    return spread(seconds)


def pen(driver: Driver) -> str:
    """From the pen's thread handing over a sample to the frame that shows it, at the recording's own pace."""
    app: Window = driver.app
    driver.click("Bank my handwriting", "Done")
    strokes = driver.strokes_on_paper(app.screen.capture.prompt, "demo-cursive")
    recording = driver.recording(strokes)
    arrived, taken, seconds = [], 0, []
    app.pen = TabletPen(lambda: (arrived.append(time.perf_counter()), app.wake()), replay=recording)
    with app.pen.stream as stream:
        while not stream.finished.is_set():
            waiting, frames = len(arrived), len(app.window.shown)
            app.step()
            if len(app.window.shown) > frames:
                seconds += [app.window.shown[-1] - at for at in arrived[taken:waiting]]
                taken = waiting
    assert not app.screen.paper.empty
    app.back()
    return spread(seconds)


def saving_lines(driver: Driver) -> str:
    driver.settle()
    driver.click("Bank my handwriting", "Done")
    seconds = []
    for line in range(30):
        driver.write(driver.app.screen.capture.prompt, "demo-mixed", line)
        began = time.perf_counter()
        driver.click("Save this line")
        seconds.append(time.perf_counter() - began)
        assert not driver.notice
    Hand.delete(driver.app.hand.name)
    driver.app.use(None)
    driver.app.back()
    return f"the 3rd {seconds[2]:.2f} s, the 30th {seconds[-1]:.2f} s"


def starting_and_resting() -> Iterator[tuple[str, str]]:
    script = "from inkpad.app.start import *; app = open_app(); app.step(); print(flush=True); app.run()"
    with xvfb((1280, 720)) as display:
        began = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, "-c", script], stdout=subprocess.PIPE, env=os.environ | {"DISPLAY": display}
        ) as app:
            try:
                app.stdout.readline()
                yield "Window: first frame, from a cold process", f"{time.perf_counter() - began:.2f} s"
                process = psutil.Process(app.pid)
                time.sleep(21)
                process.cpu_percent()
                time.sleep(10)
                yield (
                    "Window: at rest",
                    f"{process.cpu_percent():.1f}% of a core, {process.memory_info().rss / 1e6:.0f} MB",
                )
            finally:
                app.kill()


def rows() -> Iterator[tuple[str, str]]:
    yield from starting_and_resting()
    with driven((1280, 720)) as driver:
        yield "Window: pen to ink", pen(driver)
        yield "Window: key to ink, page 1", typing(driver, 1)
        yield "Window: key to ink, page 20", typing(driver, 20)
        yield "Window: key to ink, before 20 pages of one paragraph", typing(driver, 20, at_start=True)
        yield "Window: key to ink, in a card", card(driver)
        yield "Window: check and save a line", saving_lines(driver)
        yield "Window: memory after those", f"{psutil.Process().memory_info().rss / 1e6:.0f} MB"
        yield "Window: key to ink, page 200", typing(driver, 200)
    with driven((3840, 2160)) as driver:
        yield "Window at 3840 x 2160: pen to ink", pen(driver)
        yield "Window at 3840 x 2160: key to ink", typing(driver, 1)
