"""Underlining, a second ink and spacing, in the window."""

import numpy as np
import pygame

from inkpad import load_template
from inkpad.app.screens.cards.card import CardScreen
from inkpad.app.screens.write.editor import new_letter
from inkpad.text.emphasis import Emphasis


def red_pixels(driver):
    red, green, blue = pygame.surfarray.array3d(driver.app.ui.surface).astype(int).transpose(2, 0, 1)
    return int(((red - green > 50) & (np.abs(green - blue) < 12)).sum())


def test_marking_a_letter(drive):
    driver = drive(still=True)
    editor = new_letter(driver.app).editor
    driver.type("so very")
    assert not red_pixels(driver)
    driver.click("Mark", "Red ink")
    coloured = red_pixels(driver)
    driver.key("u", mod=pygame.KMOD_CTRL)
    assert editor.emphasis == Emphasis(underlined=True, colour="firebrick") and red_pixels(driver) > coloured > 0
    driver.click("Red ink")
    driver.until(lambda: not red_pixels(driver))  # The underline may follow a frame later.
    widths = [np.ptp(editor.document().sheets[0].lines[0].ink.xy[:, 0])]
    for button in ("Look", "Word gaps plus"), ("Letter gaps plus",):
        driver.click(*button)
        widths.append(np.ptp(editor.document().sheets[0].lines[0].ink.xy[:, 0]))
    assert widths == sorted(set(widths))


def test_marking_a_card(drive):
    driver = drive(still=True)
    driver.app.show(CardScreen(driver.app, load_template("note-card")))
    screen = driver.app.screen
    driver.type("so very")
    driver.click("Mark", "Red")
    assert screen.texts["message"] == "so [[ink firebrick: very]]" and red_pixels(driver)
    driver.click("Mark", "No marks", "Look", "Word gaps plus")
    assert screen.texts["message"] == "so very"
    assert screen.cards[False].blocks["message"][0].page.word_spacing == 1.25
