"""The app by resting an unsteady pointer."""

import pytest

from driving import Gaze


@pytest.fixture
def gaze(drive):
    return Gaze(drive(dwell_s=0.9))


def test_a_pointer_that_cannot_click_turns_dwell_on(drive):
    gaze = Gaze(driver := drive())
    gaze.rest(driver.target("Write a letter").box.centre, 2.6)
    assert driver.screen == "HomeScreen"
    gaze.click("Rest here to click by resting")
    assert driver.app.preferences.dwell_s


def test_a_jittery_blinking_gaze_types_and_staring_types_once(gaze):
    gaze.click("Write a letter", "key o", "key h", "key ,")
    gaze.rest(gaze.driver.target("key m").box.centre, 3.5)
    assert gaze.driver.app.screen.editor.text == "Oh, m"


def test_reading_and_pausing_change_nothing(gaze):
    driver = gaze.driver
    driver.click("Write a letter")
    driver.type("Read this")
    gaze.rest(driver.target("Page").box.inset(250, 40).cut_left(40).centre, 2)
    editor, key = driver.app.screen.editor, driver.target("key g").box.centre
    gaze.click("Pause")
    gaze.rest(key, 2)
    assert (editor.text, editor.caret, driver.keys) == ("Read this", 9, ["Go on"])
    gaze.click("Go on", "key g")
    assert editor.text == "Read thisg"


def test_quitting_asks_first(gaze):
    gaze.click("Quit")
    assert gaze.driver.app.running and "Stay" in gaze.driver.keys


@pytest.mark.parametrize("manner", [{"dwell_s": 1.2}, {"switches": 1}, {"keyboard": True}])
def test_keys_grow_with_the_size_of_everything(drive, manner):
    driver, heights = drive(**manner), []
    driver.click("Write a letter")
    for scale in (0.8, 1.0, 1.25, 1.5):
        driver.app.prefer(scale=scale)
        driver.app.wake()
        driver.settle()
        heights.append(driver.target("key e").box.height * driver.app.ui.unit)
        assert scale < 1 or driver.overlaps() == []
    assert heights == sorted(set(heights))
