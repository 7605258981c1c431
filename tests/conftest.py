import logging
import shutil

import pygame
import pytest
from click.testing import CliRunner
from hypothesis import settings

from driving import Driver, xvfb
from inkpad import Hand, Page, Sample
from inkpad.app.start import open_app
from inkpad.cli.main import main
from inkpad.runtime.backends import Backends
from real_cups import spooler  # noqa: F401
from stored import OUTSIDE

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")

LINES = "the quick brown fox jumps\nover a very lazy dog today"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has an empty store, the shipped models and a folder of its own."""
    monkeypatch.setenv("INKPAD_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("INKPAD_BACKEND", "cpu")
    monkeypatch.setenv("CUPS_SERVER", "/dev/null")  # No test reaches a real printer.
    monkeypatch.setattr(Backends, "asked_for", "")
    monkeypatch.delenv("INKPAD_MODELS", raising=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def shared():
    if not (OUTSIDE / "data").is_dir():
        pytest.skip("needs third-party ink in INKPAD_TEST_DATA, which cannot be distributed with inkpad")
    return OUTSIDE


@pytest.fixture
def run():
    def run(*arguments, **options):
        return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False, **options)

    return run


@pytest.fixture
def ink_file(tmp_path):
    """Makes a labelled InkML file in a demo hand."""

    def make(text=LINES, hand="demo-print", seed=0):
        path = tmp_path / f"ink-{len(list(tmp_path.glob('ink-*')))}.inkml"
        return Hand.load(hand).write(text, Page("none"), seed=seed).save(path)[0]

    return make


@pytest.fixture
def samples():
    def make(text=LINES, hand="demo-print", seed=0):
        [sheet] = Hand.load(hand).write(text, Page("none"), seed=seed).sheets
        return [Sample(line.text, line.ink) for line in sheet.lines]

    return make


@pytest.fixture
def mine(samples):
    return Hand.enroll("mine", *samples()).hand


@pytest.fixture
def desktop(tmp_path, monkeypatch, caplog):
    """A home folder, and a check that the app swallowed no fault. Yields a list of apps to close."""
    (tmp_path / "Documents").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    apps = []
    yield apps
    for app in apps:
        app.close()
        app.window.destroy()
    pygame.quit()
    assert not [record.exc_info for record in caplog.get_records("call") if record.levelno >= logging.ERROR]


@pytest.fixture
def drive(desktop):
    """Opens the app at 1280 x 720 with no screen."""

    def drive(**preferences):
        desktop.append(app := open_app())
        app.window.size = (1280, 720)
        app.prefer(**preferences)
        return Driver(app)

    return drive


@pytest.fixture
def x_server(desktop, monkeypatch):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    with xvfb((1280, 720)) as display:
        monkeypatch.setenv("DISPLAY", display)
        monkeypatch.setenv("SDL_VIDEODRIVER", "x11")
        yield desktop
        while desktop:
            desktop.pop().close()
        pygame.quit()  # Xlib ends the process if its server goes first.
