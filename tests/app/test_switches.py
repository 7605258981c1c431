"""Any key as a switch, text from other programs, and the person's own words."""

import pygame
import pytest

from inkpad.app.preferences import load_preferences


def send(driver, text):
    """All at once, as keys, as a communication aid does."""
    for character in text:
        key = pygame.K_RETURN if character == "\n" else ord(character.lower())
        driver.post(pygame.KEYDOWN, key=key, mod=0)
        if character != "\n":
            driver.post(pygame.TEXTINPUT, text=character)
        driver.post(pygame.KEYUP, key=key, mod=0)
    driver.settle()


def letter(drive, **preferences):
    driver = drive(scan_s=10, **preferences)
    driver.click("Write a letter")
    return driver, driver.app.screen.editor


@pytest.mark.parametrize(
    "manner",
    [
        {"switches": 1},
        {"switches": 2},
        {"switches": 2, "switch_keys": ("key 1", "key 3")},
        {"repeat_s": 2},
        {"dwell_s": 1},
    ],
)
def test_text_sent_as_keys_arrives_whole(drive, manner):
    driver, editor = letter(drive, **manner)
    for part in ("Thank you for", " all 13 of\nthe ", "111 apples"):
        send(driver, part)
        driver.wait(0.6)
    assert editor.text == "Thank you for all 13 of\nthe 111 apples"


def test_a_slow_space_ends_a_word_and_the_next_is_the_switch(drive):
    driver, editor = letter(drive, switches=1)
    for part in ("Thank", " ", " "):
        send(driver, part)
        driver.wait(0.6)
    assert editor.text == "Thank you "


def test_text_sent_where_nothing_takes_it_presses_nothing(drive):
    driver = drive(switches=1, scan_s=10)
    send(driver, "a cup of tea please")
    assert driver.screen == "HomeScreen"


def test_text_sent_during_a_job_waits_for_it(drive):
    driver, editor = letter(drive)
    driver.app.work("Waiting…", lambda: pygame.time.wait(300), bool)
    send(driver, "Hello there")
    driver.settle()
    assert editor.text == "Hello there"


@pytest.mark.parametrize("key", ["f7", "1"])
def test_any_key_turns_scanning_on_and_becomes_the_switch(drive, key):
    driver = drive(scan_s=10)
    for _ in range(3):
        driver.key(key, key * (len(key) == 1))
    assert (load_preferences().switches, load_preferences().switch_keys) == (1, (f"key {key}",))
    driver.click("Back", "Write a letter")
    driver.key("space", " ")
    assert driver.app.screen.editor.text == " "


def test_two_switches_are_chosen(drive):
    driver = drive(switches=2)
    driver.click("Ease of use", "Choose which key is my switch")
    driver.post(pygame.JOYBUTTONDOWN, button=4)
    driver.post(pygame.MOUSEBUTTONDOWN, pos=(3, 3), button=pygame.BUTTON_X2)
    driver.settle()
    assert load_preferences().switch_keys == ("joystick 4", "mouse 7")


def test_the_best_word_is_one_press_and_a_slip_one_undo(drive):
    driver, editor = letter(drive, switches=2)
    driver.scan_to("key word Thank")
    driver.press_switch()
    assert editor.text == "Thank you "
    driver.scan_to("key Undo")
    assert editor.text == "Thank "


def test_earlier_writing_is_offered_until_it_is_forgotten(drive):
    driver, _ = letter(drive, keyboard=True)
    send(driver, "Dear Zebedee, hello.")
    driver.click("Back", "Write a letter")
    send(driver, "Dear ")
    assert "key word Zebedee" in driver.keys
    driver.click("key Saved", "Forget what was learned", "Forget", "Back")
    assert "key word Zebedee" not in driver.keys


def test_a_saved_message_is_two_presses_away(drive):
    driver, _ = letter(drive, keyboard=True)
    send(driver, "Put the kettle on.")
    driver.click("key Saved", "Save what I typed", "Back", "Write a letter", "key Saved", "Put the kettle on.")
    assert driver.app.screen.editor.text == "Put the kettle on. "
    driver.click("key Saved", "Remove one", "Put the kettle on.", "Remove it")
    assert "Put the kettle on." not in driver.keys
