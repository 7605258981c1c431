"""Whole journeys on an X server, with its own key and mouse events."""

import io
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from driving import TABLET_MM, Gaze, on_real_window
from fake_tablets import until
from inkpad import AddressBook, Hand, Store
from inkpad.workflows.editor import drafts


@pytest.fixture
def driver(x_server):
    return on_real_window(x_server)


def saved_text():
    [pdf] = Path("Documents").glob("*.pdf")
    return PdfReader(pdf).pages[0].extract_text().split()


def test_a_replayed_pen_becomes_a_hand_that_types_a_pdf(driver):
    driver.click("Bank my handwriting")
    driver.type("Gran\n")
    for line in range(3):
        strokes = driver.strokes_on_paper(driver.app.screen.capture.prompt, seed=line)
        button = driver.app.ui.writing[0].right - 60, driver.app.ui.writing[0].bottom + 40
        driver.replay([*strokes, np.array([button, button])])
        assert len(driver.app.screen.capture.added) == line + 1, driver.notice
    driver.click("Finish", "Yes, that is me", "Not now", "Write a letter")
    driver.type("Happy birthday!\nWith love")
    driver.click("Save", "PDF", "Save here")

    hand = Hand.load("Gran")
    ink, drawn = hand.samples[-1].ink, np.ptp(np.concatenate(strokes), axis=0)
    assert np.ptp(ink.xy, axis=0) == pytest.approx(drawn * TABLET_MM[0] / driver.app.ui.size[0], rel=0.03)
    assert np.median(np.diff(ink.channels["T"])) == pytest.approx(10)
    assert driver.app.screen.editor.draft.hand.name == "Gran"
    assert saved_text() == ["Happy", "birthday!", "With", "love"]


def test_the_same_card_by_one_switch(driver, mine, spooler):
    driver.app.use(mine)
    for _ in range(3):
        driver.press_switch()
    assert driver.app.preferences.switches == 1
    driver.app.prefer(scan_s=0.05)
    driver.scan_to("Back", "Write a letter", "key h", "key a", "key word Happy", "key b", "key word birthday", "key !")
    driver.scan_to("key Enter", "key w", "key word With", "key l", "key word love", "Save", "PDF", "Save here")
    assert saved_text() == ["Happy", "birthday!", "With", "love"]
    driver.scan_to("Back", "Write a card", "birthday", "key l", "key word Love", "Print", "Print it")
    assert sorted(spooler.texts()[0].split()) == ["Happy", "Love", "birthday!"]


@contextmanager
def one_switch(driver):
    """Turns it on from the first screen, and yields a way to press buttons by it alone."""
    for _ in range(3):
        driver.press_switch()
    driver.app.prefer(scan_s=0.05)
    driver.scan_to("Back")
    yield driver.scan_to


@contextmanager
def jittery_dwell(driver):
    with driver.x_pointer() as move:
        (gaze := Gaze(driver, move=move)).click("Rest here to click by resting")
        yield gaze.click


@pytest.mark.parametrize("means", [one_switch, jittery_dwell])
def test_a_card_and_its_envelope_with_no_hands(means, mine, driver, spooler):
    with means(driver) as press:
        press("Write a card", "birthday", "key l", "key word Love", "Print", "Print it")
        press("Envelope", "New address", "key a", "key Space", "key b", "key Enter", "key c", "Done")
        press("Print envelope", "Print it")
    assert sorted(spooler.texts(1)[0].split()) == ["Happy", "Love", "birthday!"]
    assert spooler.texts(2) == ["A B C"] and [own.label for own in AddressBook().people()] == ["A B\nC"]


@pytest.mark.skipif(not shutil.which("xclip"), reason="needs xclip")
def test_a_note_is_copied_with_no_hands(x_server, monkeypatch, tmp_path):
    """Both in one test, since a process keeps the clipboard of the first X server that it meets."""
    pasted = []
    for means in (one_switch, jittery_dwell):
        monkeypatch.setenv("INKPAD_HOME", str(tmp_path / means.__name__))
        with means(driver := on_real_window(x_server)) as press:
            press("Write a letter", "key t", "key word Thank", "key word you", "Copy picture")
        assert driver.app.screen.editor.text == "Thank you "
        pasted.append(subprocess.check_output(["xclip", "-o", "-sel", "clip", "-t", "image/png"], timeout=60))
        rows, columns = (np.asarray(Image.open(io.BytesIO(pasted[-1])).convert("L")) < 128).nonzero()
        assert np.ptp(columns) > 2 * np.ptp(rows) > 20
        x_server.pop().close()
        driver.app.window.destroy()
    assert pasted[0] != pasted[1]


def test_a_draft_survives_a_kill(x_server, tmp_path):
    def xdotool(*arguments):
        subprocess.run(["xdotool", *arguments], check=True, timeout=30, capture_output=True)

    def await_saved(title):
        until(lambda: [draft.title for draft in drafts.saved_drafts()] == [title], 30)

    (tmp_path / "start.txt").write_text("Dear")
    with subprocess.Popen([sys.executable, "-m", "inkpad", "app", "start.txt"]) as app:
        try:
            await_saved("Dear")
            xdotool("search", "--sync", "--onlyvisible", "--class", "inkpad", "windowfocus", "--sync")
            xdotool("type", " all")
            await_saved("Dear all")
        finally:
            app.kill()
    draft, _ = drafts.read_draft(drafts.saved_drafts()[0].path, Store(), Hand.load())
    assert draft.manuscript.text == "Dear all"
