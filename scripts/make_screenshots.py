"""Make the pictures of the app and the kiosk in docs/, by working them as the tests do.

python scripts/make_screenshots.py
"""

import os
import sys
import tempfile
from pathlib import Path

from PIL import Image

from inkpad.app.kiosk.start import open_kiosk
from inkpad.app.start import open_app
from inkpad.app.window import Window

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "tests/support"))

import visiting  # noqa: E402
from driving import Driver  # noqa: E402

NOTE = "Dear all,\nThank you for the flowers. I can see them from my chair, and they are "


def driver_of(app: Window) -> Driver:
    app.window.size = (1280, 720)
    app.prefer(still=True)
    return Driver(app)


def shot(driver: Driver) -> Image.Image:
    driver.hover((1, 1))
    return Image.fromarray(driver.pixels())


def save(name: str, shots: list[Image.Image]) -> None:
    """Two to a row."""
    sheet = Image.new("RGB", (2 * 1300 - 20, len(shots) // 2 * 740 - 20), "#808080")
    for number, picture in enumerate(shots):
        sheet.paste(picture, (number % 2 * 1300, number // 2 * 740))
    sheet = sheet.resize((sheet.width * 2 // 3, sheet.height * 2 // 3), Image.Resampling.LANCZOS)
    sheet.quantize(256, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE).save(ROOT / "docs" / name, optimize=True)


def app_shots() -> list[Image.Image]:
    driver = driver_of(open_app())
    shots = [shot(driver)]
    driver.click("Bank my handwriting", "Done")
    for line in range(6):
        driver.write(driver.app.screen.capture.prompt, "demo-upright", line)
        shots += [shot(driver)] * (line == 2)
        driver.click("Save this line")
    driver.click("Finish", "Yes, that is me", "Not now", "Write a letter")
    driver.type(NOTE + "beautiful.\n\nWith all my love")
    shots.append(shot(driver))
    driver.app.prefer(switches=2, contrast=True)
    driver.app.screen.editor.replace(len(NOTE), len(driver.app.screen.editor.text), "bea")
    driver.app.controls.new_screen()
    return [*shots, shot(driver)]


def kiosk_shots() -> list[Image.Image]:
    Path("kiosk.toml").write_text(f'{visiting.pin_line()}title = "The Writing Desk"')
    driver = driver_of(open_kiosk(Path("kiosk.toml"), windowed=True))
    shots = [shot(driver)]
    visiting.write_lines(driver, hand="demo-round")
    driver.click("Make a card")
    driver.type("Have a wonderful day.\nWith love from us all")
    shots.append(shot(driver))
    driver.click("Next")
    shots.append(shot(driver))
    driver.click("Card birthday")
    return [*shots, shot(driver)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ |= {"INKPAD_HOME": folder, "SDL_VIDEODRIVER": "dummy"}
        save("app.png", app_shots())
        save("kiosk.png", kiosk_shots())
