"""The real window, seen and worked by a real AT-SPI client on a private bus."""

import json
import shutil
import subprocess
import sys

import pytest

SYSTEM_PYTHON = "/usr/bin/python3"  # pyatspi comes only as a system package.
CLIENT = """
import json, subprocess, sys, time
from gi.repository import GLib
import pyatspi

status = "org.a11y.Bus /org/a11y/bus org.freedesktop.DBus.Properties.Set string:org.a11y.Status string:%s"
for flag in ("IsEnabled", "ScreenReaderEnabled"):
    subprocess.run(("dbus-send --print-reply --dest=" + status % flag + " variant:boolean:true").split(), check=True)
app = subprocess.Popen([sys.argv[1], "-m", "inkpad"])

def all_of(node):
    return [node, *(own for child in node if child for own in all_of(child))]

def find(name):
    deadline = time.time() + 90
    while time.time() < deadline:
        while GLib.MainContext.default().iteration(False):
            pass
        try:
            for node in all_of(pyatspi.Registry.getDesktop(0)):
                if node.name == name and node.getRoleName() != "frame":
                    return node
        except GLib.Error:
            pass
        time.sleep(0.1)
    raise SystemExit(f"no {name}")

def press(*names):
    for name in names:
        find(name).queryAction().doAction(0)

try:
    seen = {"home": [node.name for node in find("Write a card").parent if node.getRoleName() == "push button"]}
    press("Ease of use", "Keyboard on screen", "Back", "Ease of use")
    seen["toggled"] = find("Keyboard on screen").getState().contains(pyatspi.STATE_PRESSED)
    press("Back", "Write a letter", "Thank", "you")
    find("for")
    seen["text"] = find("Page").queryText().getText(0, -1)
    seen["focused"] = find("Page").getRoleName()
    print(json.dumps(seen))
finally:
    app.kill()
"""


def test_a_screen_reader_sees_and_works_the_controls(x_server, tmp_path, monkeypatch):
    has_client = shutil.which(SYSTEM_PYTHON) and not subprocess.run([SYSTEM_PYTHON, "-c", "import pyatspi"]).returncode
    if not (has_client and shutil.which("dbus-run-session")):
        pytest.skip("needs dbus, at-spi2-core and python3-pyatspi")
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    with open("client.out", "w") as out:  # The bus's daemons would hold a pipe open.
        subprocess.run(["dbus-run-session", SYSTEM_PYTHON, "-c", CLIENT, sys.executable], stdout=out, check=True)
    seen = json.loads(next(line for line in (tmp_path / "client.out").read_text().splitlines() if line[:1] == "{"))
    assert {"Write a card", "Write a letter", "Ease of use", "Hands", "Quit"} <= set(seen["home"])
    assert (seen["toggled"], seen["text"], seen["focused"]) == (True, "Thank you ", "entry")
