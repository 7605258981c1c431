import threading
from pathlib import Path

import pytest

from fake_paper import NOTE, page_of, save
from inkpad import Hand
from inkpad.hand.shoebox import believing
from inkpad.scan import samples

SIGNED = "We are having a wonderful time here\nWith love\nGran"


@pytest.fixture
def folder():
    Path("box").mkdir()
    save(page_of(SIGNED), "box/a.png")
    Path("box/a.txt").write_text(SIGNED)
    save(page_of(NOTE, "demo-cursive"), "box/b.png")
    Path("box/torn.jpg").write_bytes(b"\xff\xd8\xff" + bytes(99))
    return "box"


@pytest.mark.parametrize("preferences", [{}, {"scale": 1.5, "keyboard": True}])
def test_each_writer_of_a_folder_is_named_and_asked_about(drive, folder, monkeypatch, preferences):
    def reach(screen, *keys):
        driver.click(*keys)
        assert (driver.screen, driver.overlaps()) == (screen, [])

    monkeypatch.setattr(believing, "SURE", 1)
    monkeypatch.setattr(believing, "SURE_OF_RARE", 1)
    driver = drive(**preferences)
    driver.drop(folder)
    driver.until(lambda: driver.screen == "PilesScreen")
    driver.settle()
    reach("NotesScreen", "Passed over: 1")
    for writer, name in (("Writer 2", "gran"), ("Writer 1", "grandad")):
        reach("PilesScreen", *["Back"] * (name == "gran"))
        reach("NameScreen", writer)
        driver.click("Someone new")
        driver.type(f"{name}\n")
    reach("SignOffScreen", "Learn the named")
    reach("DoubtScreen", "Keep it")
    word = driver.app.screen.buffer.text
    driver.click("That's it", "Skip the rest")
    assert "Still wanted" in driver.notice
    assert [phrase.text for phrase in Hand.load("gran").phrases] == ["With love Gran"]
    assert set() < set(Hand.load("grandad").seen) <= set(word)


def test_reading_can_be_stopped(drive, folder, monkeypatch):
    stopped, read, trace = threading.Event(), [], samples.trace_picture
    monkeypatch.setattr(samples, "trace_picture", lambda *given: read.append(stopped.wait(60)) or trace(*given))
    driver = drive()
    driver.drop(folder)
    screen = driver.app.screen
    driver.click("Stop")
    stopped.set()
    driver.until(screen.sorting.done)
    assert (driver.screen, len(read) <= 1) == ("HomeScreen", True)
