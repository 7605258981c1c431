"""The kiosk under its real compositor, which has no keyboard and forwards no pen. As a script, this is a visitor."""

import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from driving import Driver
from fake_tablets import PEN, Computer, frames_of
from inkpad.app.kiosk.start import open_kiosk
from visiting import pin_line

HEADLESS = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "WLR_LIBINPUT_NO_DEVICES": "1"}
NOT_AS_ROOT = ["unshare", "--map-user=1000", "--map-group=1000"]  # cage refuses to run as root.
TABLET_MM = np.array([200, 125])


@pytest.mark.skipif(not all(map(shutil.which, ["cage", "Xwayland"])), reason="needs cage and Xwayland")
@pytest.mark.parametrize("kind", ["tablet", "display"])
def test_a_pen_starts_a_visit(kind):
    wrapper = NOT_AS_ROOT * (os.geteuid() == 0)
    if wrapper and subprocess.run([*wrapper, "true"], check=False).returncode:
        pytest.skip("cage needs a user other than root")
    Path("kiosk.toml").write_text(pin_line())
    support = os.pathsep.join([str(Path(__file__).parents[1] / "support"), *sys.path])
    with tempfile.TemporaryDirectory() as sockets:
        settings = HEADLESS | {
            "XDG_RUNTIME_DIR": sockets,
            "XDG_CACHE_HOME": sockets,
            "SDL_VIDEODRIVER": "wayland",
            "PYTHONPATH": support,
        }
        command = [*wrapper, "cage", "--", sys.executable, __file__, kind]
        done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, check=False)
    # cage exits with 0 whatever its child did.
    assert "reached Question with no focus" in done.stdout, done.stderr


def visit(kind):
    node = Computer(Path.cwd(), setattr).plug(replace(PEN, direct=kind == "display"))
    driver = Driver(app := open_kiosk(Path("kiosk.toml")))
    with app.pen.stream:
        driver.until(lambda: app.pen.stream.surface)
        driver.wait(0.5)
        size = np.array(app.ui.size)
        place = (driver.target("Start").box.centre - size / 2) * TABLET_MM[0] / size[0] + TABLET_MM / 2
        node.send(frames_of([[place] * 20]))
        driver.until(lambda: driver.screen != "AttractScreen")
    print(f"reached {driver.screen} with {'' if app.window.focused else 'no '}focus", flush=True)
    app.close()


if __name__ == "__main__":
    visit(sys.argv[1])
