import email
import email.policy
import io
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from inkpad import Hand, Page, SettingError, make_card
from inkpad.workflows import messaging


def test_a_note_is_cut_down_to_its_ink_and_a_card_is_whole():
    note = messaging.picture(Hand.load().write("Hi", Page("a4"), seed=1), "transparent")
    alpha = np.asarray(note)[..., 3]
    assert max(note.size) < 300 and alpha.max() > 128 and alpha[0, 0] == 0
    card = make_card(Hand.load(), "birthday", "Hi", faces=True)
    assert messaging.picture(card).height > 1000
    with pytest.raises(SettingError, match="10 pages"):
        messaging.picture(Hand.load().write("Hi\n" * 60, Page("60x40")))


@pytest.mark.skipif(not shutil.which("xclip"), reason="needs xclip")
def test_a_copy_outlives_the_command(x_server):
    command = [sys.executable, "-m", "inkpad", "write", "Thank you", "--copy", "--backdrop", "transparent"]
    subprocess.run(command, check=True, capture_output=True, timeout=60)
    pasted = subprocess.run(["xclip", "-o", "-sel", "clip", "-t", "image/png"], capture_output=True, timeout=60)
    image = Image.open(io.BytesIO(pasted.stdout))
    assert image.mode == "RGBA" and image.width > image.height and image.getextrema()[3][0] == 0


def test_with_no_clipboard_there_is_one_message(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    done = subprocess.run([sys.executable, "-m", "inkpad", "write", "Hi", "--copy"], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "cannot reach the clipboard" in done.stderr


def test_send_opens_a_draft_with_the_picture_and_the_words(drive, monkeypatch):
    opened = []
    monkeypatch.setattr("click.launch", lambda path: opened.append(Path(path).read_bytes()))
    driver = drive()
    driver.click("Write a letter")
    driver.app.screen.editor.insert("Bcc: all\nZoë")
    driver.type("!")
    driver.click("Send")
    message = email.message_from_bytes(opened[0], policy=email.policy.default)
    [attached] = message.iter_attachments()
    assert (message["X-Unsent"], message["Bcc"], message.get_body().get_content()) == ("1", None, "Bcc: all\nZoë!\n")
    assert Image.open(io.BytesIO(attached.get_content())).format == "PNG"


def test_a_card_is_reused_and_the_first_stays(drive):
    driver = drive()
    driver.click("Write a card", "birthday")
    driver.type("Hi Jo")
    driver.click("Back", "Back", "My writing", "Reuse")
    driver.type("e")
    driver.click("Back")
    assert {"Hi Jo (birthday)", "Hi Joe (birthday)"} <= set(driver.keys)
