"""The steps of a kiosk visit, for a `Driver`."""

import functools

from inkpad.workflows.kiosk.codes import hash_pin

PIN = "4071"


@functools.cache
def pin_line():
    return f'pin = "{hash_pin(PIN)}"\n'


def write_lines(driver, seed=0, hand="demo-print", word=str):
    driver.click(word("Start"), word("I agree"))
    while driver.screen == "LinesScreen":
        driver.write(driver.app.screen.capture.prompt, hand, seed)
        driver.click(word("Done with this line"))
        assert not driver.notice


def make_card(driver, message, word=str):
    driver.click(word("Make a card"))
    driver.type(message)
    driver.click(word("Next"), "Card birthday")


def keep(driver, word=str):
    driver.click(word("Keep my hand"), word("I agree"))
    return driver.app.screen.code if driver.screen == "CodeScreen" else None


def finish(driver, word=str):
    driver.click(word("Finish"), word("Finish"))


def claim(driver, code):
    driver.click("I have a code")
    driver.type(f"{code}\n")
