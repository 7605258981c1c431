"""The app by keyboard, pointer, dwell, touch and switches."""

import pygame
import pytest

from inkpad.app.preferences import Preferences, load_preferences


def text(driver):
    return driver.app.screen.typing.text


def test_the_keyboard_alone_turns_on_high_contrast_and_it_is_remembered(drive):
    driver = drive()
    driver.tab_to("Ease of use", "High contrast")
    assert driver.pixels()[2, 2].tolist() == [0, 0, 0]
    assert load_preferences().contrast
    driver.key("escape")
    assert driver.screen == "HomeScreen"


def test_focus_shows_and_arrows_move_it(drive):
    driver = drive(still=True)
    before = driver.pixels()
    driver.key("right")
    driver.key("right")
    assert driver.focused == "Write a card"
    assert (driver.pixels() != before).any()
    driver.key("down")
    assert driver.focused == "Rest here to click by resting"


@pytest.mark.parametrize("switch", ["space", "return", "click", "joystick"])
def test_three_presses_of_any_switch_turn_scanning_on(drive, switch):
    driver = drive(scan_s=6)
    for _ in range(3):
        if switch == "click":
            driver.post(pygame.MOUSEBUTTONDOWN, pos=(3, 3), button=1)
            driver.post(pygame.MOUSEBUTTONUP, pos=(3, 3), button=1)
        elif switch == "joystick":
            driver.post(pygame.JOYBUTTONDOWN, button=0)
        else:
            driver.key(switch)
        driver.settle()
    assert load_preferences().switches == 1


def test_two_switches_type_with_completion_and_a_switch_types_no_space(drive):
    driver = drive(switches=2)
    driver.scan_to("Write a letter", "key t", "key word Thank", "key word you", "key !")
    assert text(driver) == "Thank you! "
    driver.scan_to("key Erase", "key Erase", "Undo")
    assert text(driver) == "Thank you!"


def test_a_click_counts_where_it_began(drive):
    driver = drive()
    driver.drag([driver.target("Write a letter").box.centre, driver.target("My writing").box.centre])
    assert driver.screen == "EditorScreen"


def test_repeated_keys_and_clicks_are_filtered(drive):
    driver = drive(repeat_s=10, keyboard=True)
    driver.click("Write a letter")
    for letter in "hhhiii":
        driver.type(letter)
        driver.wait(0.05)
    driver.click("key !", "key !")
    assert text(driver) == "hi! "


def test_a_held_enter_presses_once(drive):
    driver = drive()
    driver.tab_to("Ease of use", "High contrast")
    for _ in range(4):
        driver.post(pygame.KEYDOWN, key=pygame.K_RETURN, mod=0)
    driver.settle()
    assert not driver.app.preferences.contrast


def test_text_is_selected_cut_and_pasted_with_no_drag_or_chord(drive):
    driver = drive(keyboard=True)
    driver.click("Write a letter")
    driver.type("one two")
    driver.click("Edit", "Select from here", "key left", "key left", "key left", "Cut", "key up", "Paste")
    assert text(driver) == "twoone "


@pytest.mark.parametrize("palm_first", [True, False])
def test_a_palm_beside_the_finger_leaves_no_ink(drive, palm_first):
    driver = drive()
    driver.click("Bank my handwriting", "Done")
    finger = [(pygame.FINGERDOWN, 1, 0.2), *((pygame.FINGERMOTION, 1, 0.2 + step / 100) for step in range(1, 9))]
    palm = [(pygame.FINGERDOWN, 2, 0.7), (pygame.FINGERMOTION, 2, 0.702)]
    lifts = [(pygame.FINGERUP, 1, 0.28), (pygame.FINGERUP, 2, 0.702)]
    for kind, number, x in (palm + finger if palm_first else finger + palm) + lifts:
        driver.post(kind, finger_id=number, x=x, y=0.65)
    driver.settle()
    [stroke] = driver.app.screen.paper.sample("").ink.strokes
    assert 15 < stroke[-1, 0] - stroke[0, 0] < 22


def test_damaged_preferences_do_not_stop_the_app(home):
    home.mkdir()
    (home / "preferences.json").write_text('{"scale": 99')
    assert load_preferences() == Preferences()


def test_focus_stays_on_a_button_whose_words_change(mine, drive):
    driver = drive()
    driver.click("My handwriting")
    driver.tab_to("Freeze as it is")
    assert driver.focused == "Unfreeze"
