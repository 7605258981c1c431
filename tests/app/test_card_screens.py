import io
from pathlib import Path

import numpy as np
import pytest
from pypdf import PdfReader

import stored
from inkpad import Hand
from inkpad.app.screens.cards import stationery
from inkpad.app.screens.cards.card import open_card
from inkpad.printing.setups import load_setup
from inkpad.workflows.cards.typed_cards import folder, saved_cards
from inkpad.workflows.merge import jobs


@pytest.fixture(autouse=True)
def a4_country(monkeypatch):
    monkeypatch.setattr("locale.getlocale", lambda: ("en_GB", "UTF-8"))


def start(drive, guests=None, **preferences):
    driver = drive(**preferences)
    driver.app.last_folder = Path.cwd()
    driver.app.show(stationery.StationeryScreen(driver.app, guests))
    driver.settle()
    return driver


def guests(*rows):
    Path("guests.csv").write_text("\n".join(["Our party", "Name;Town", "Ann;Leeds", "Bob;York", *rows]))
    return Path("guests.csv").absolute()


def test_a_card_is_typed_kept_and_printed(drive, spooler):
    driver = start(drive)
    driver.click("birthday")
    blank = driver.pixels()[100:, 600:]
    driver.type("Hi Jo")
    assert (driver.pixels()[100:, 600:] != blank).any()
    driver.until(lambda: [saved.title for saved in saved_cards()] == ["Hi Jo (birthday)"])
    driver.click("Look", "Pencil", "Letter", "Back", "Print", "Print it")
    assert spooler.texts() == ["Happy birthday! Hi Jo"] and "media=na_letter_8.5x11in" in spooler.arguments()
    driver.click("Save", "PDF to print", "Save here")
    assert len(PdfReader("Hi Jo.pdf").pages) == 1


def test_a_typed_card_is_found_again_under_my_writing(drive):
    driver = start(drive)
    driver.click("postcard", "Back", "birthday")
    driver.type("Hi Jo")
    driver.click("Back", "Back", "My writing")
    assert [saved.title for saved in saved_cards()] == ["Hi Jo (birthday)"]
    driver.click("Hi Jo (birthday)")
    assert driver.app.screen.texts["message"] == "Hi Jo"
    driver.click("Back", "Delete", "Delete it")
    assert not saved_cards()


def test_every_card_is_kept_with_its_ink_whatever_becomes_of_the_hand(drive, mine):
    driver = start(drive)
    driver.click("birthday", "Look", "Pencil", "Back")
    driver.type("Hi Jo")
    preview = driver.pixels()[100:, 600:1195]  # Without the tile of made-up letters, which is the hand's.
    driver.click("Clear", "Clear it")
    driver.type("Hi Al")
    driver.click("Back", "birthday")
    assert driver.app.screen.texts["message"] == "" and driver.app.screen.wording.ink == {"pen": "pencil"}
    driver.type("Hi Di")
    Hand.delete("mine")
    driver.app.use(None)
    driver.click("Back", "Back", "My writing", "Hi Jo (birthday)")
    assert sorted(saved.title[:5] for saved in saved_cards()) == ["Hi Al", "Hi Di", "Hi Jo"]
    assert "“mine” is not here" in driver.notice
    driver.click("Look", "Back")
    assert np.abs(driver.pixels()[100:, 600:1195] - preview.astype(int)).max() < 40


def test_two_windows_on_one_card_keep_both_versions(drive):
    driver = start(drive)
    path = stored.card().path
    for _ in range(2):
        open_card(driver.app, path)
    for screen, text in zip(driver.app.screens[-2:], ("e", "y"), strict=True):
        screen.typing.insert(text)
        screen.closed()
    assert {saved.title for saved in saved_cards()} == {"Hi Joe (note-card)", "Hi Joy (note-card)"}


def test_a_card_that_cannot_be_saved_is_not_left_silently(drive):
    driver = start(drive)
    folder().write_text("in the way")
    driver.click("birthday")
    driver.type("precious")
    driver.click("Back", "Stay")
    assert driver.app.screen.texts["message"] == "precious"


def test_two_switches_reach_a_printed_card(drive, spooler):
    driver = start(drive, switches=2)
    driver.scan_to("thank-you", "Print", "Print it", "Print the backs")
    assert (spooler.texts(1), spooler.texts(2), driver.notice) == (["Thank you"], [""], "Sent to the printer.")


def test_text_that_cannot_be_written_is_never_printed(drive, spooler):
    driver = start(drive)
    driver.click("place-card")
    driver.app.screen.typing.insert("long " * 60)
    driver.type("!")
    driver.click("Print")
    assert "does not fit" in driver.notice and not spooler.jobs


def test_a_small_page_goes_on_plain_paper(drive, spooler):
    driver = start(drive)
    driver.click("Just a plain page")
    driver.type("Hi")
    driver.click("Print", "Printer", "Copies plus", "Print it")
    assert {"media=iso_a4_210x297mm", "hall", "copies=2"} <= set(spooler.arguments())


def test_a_merge_is_mended_and_reprinted(drive, spooler):
    driver = start(drive, guests())
    driver.click("note-card")
    driver.type("Hi ")
    driver.click("Column", "Name", "Address", "Column", "Name")
    driver.type("\n")
    driver.click("Column", "Town", "Write all 2", "Row 3: Ann plus", "Change this one")
    driver.type("!")
    driver.click("Back", "Redraw this one", "Print cards", "Only this one", "Print it")
    driver.click("Print envelopes", "All 2", "Print it")
    assert (spooler.texts(1), spooler.texts(2)) == (["Hi Bob!"], ["Ann Leeds", "Bob York"])
    assert PdfReader(io.BytesIO(spooler.jobs[1])).pages[0].mediabox.width == pytest.approx(114 / 25.4 * 72, abs=0.1)
    [(path, *_)] = jobs.kept_jobs()
    assert [entry.texts[0]["message"] for entry in jobs.load_job(path).entries] == ["Hi Ann", "Hi Bob!"]


def test_the_test_page(drive, spooler):
    driver = start(drive)
    driver.click("birthday", "Print", "Test page", "Print them", "Left edge to line plus", "That is right")
    driver.click("Print the backs", "Is TOP at the same end on both sides?", "That is right")
    setup = load_setup("desk")
    assert (setup.right, setup.duplex, setup.backs_turned, len(spooler.jobs)) == (-0.5, "manual", True, 2)


@pytest.mark.parametrize("preferences", [{}, {"scale": 1.5, "keyboard": True}])
def test_nothing_overlaps(drive, spooler, preferences):
    driver = start(drive, **preferences)
    steps = ["birthday", "Look", "Back", "Print"] + [
        "Test page",
        "Print them",
        "Back",
        "Back",
        "From a list",
        "guests.csv",
    ]
    guests()
    for key in [*steps, "Column", "Name", "Write all 2", "Change this one", "Back"]:
        assert driver.overlaps() == [], driver.screen
        driver.click(key)
