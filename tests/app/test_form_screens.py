"""Filling in forms in the app."""

from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader

import fake_forms
from driving import Gaze, on_real_window
from inkpad import Bin


def saved_pages():
    [pdf] = Path("Documents").glob("*filled in.pdf")
    return [" ".join(page.extract_text().split()) for page in PdfReader(pdf).pages]


@pytest.fixture
def real(x_server):
    fake_forms.named("Documents/form.pdf")
    return on_real_window(x_server)


def fill_two_pages(press):
    press("Fill in a form", "form.pdf", "key j", "key o", "key Enter", "key 5", "key 2", "Next", "Next", "Child")
    press("South", "Tick it", "key j", "key Enter", "Save", "Save here")
    first, second = saved_pages()
    assert first.endswith("Jo 52 ✓ South") and "Library membership" in first and second.endswith("Signed ✓ J")


def test_a_two_page_form_by_one_switch_on_the_real_window(real):
    for _ in range(3):
        real.press_switch()
    real.app.prefer(scan_s=0.05)
    real.scan_to("Back")
    fill_two_pages(real.scan_to)


def test_a_two_page_form_by_jittery_dwell_on_the_real_window(real):
    left, top = real.app.window.position
    gaze = Gaze(real, move=lambda at: real.xdotool("mousemove", max(0, at[0] + left), max(0, at[1] + top)))
    gaze.click("Rest here to click by resting")
    if real.screen != "HomeScreen":
        gaze.click("Back")
    fill_two_pages(gaze.click)


def test_answers_are_kept_and_the_original_is_not_changed(drive):
    before, driver = (form := fake_forms.named()).read_bytes(), drive()
    driver.drop(form)
    driver.type("Ada\n1815\nMill Lane\nYork\n\n")
    assert "Adult" in driver.keys
    driver.click("Back")
    (driver := drive()).drop(form)
    driver.click("Carry on", "Finish", "Save", "Save here")
    assert saved_pages()[0].endswith("Ada 1815 Mill Lane York") and form.read_bytes() == before
    driver.click("Back", "Back", "My writing", "form (form)", "Back", "Delete", "Delete it")
    assert Bin().restore(Bin().find(1)) == "form (form)"


def test_a_signature_is_placed_only_when_it_is_picked(drive, mine, samples):
    driver = drive()
    driver.app.use(mine.keep_phrase(samples("Ada King")[0]))
    driver.drop(fake_forms.named())
    driver.type("Ada")
    driver.click("Questions", "7. Signed")
    assert not driver.app.screen.progress.blocks(1)
    driver.click("Signature", "Phrase Ada King", "Next", "Save", "Save here")
    assert saved_pages()[1].endswith("Ada King")


def test_a_place_is_added_by_squares_and_printed(drive, spooler):
    driver = drive(switches=2)
    driver.drop(fake_forms.flat(pages=2))
    driver.scan_to("Fill it in", "Add a place", "Show page 2", "Square 11", "Square 5", "Move down", "Write here")
    [spot] = driver.app.screen.progress.blank.spots
    assert spot.page == 1 and 93 < spot.left < 117 and 241 < spot.bottom < 260
    driver.scan_to("key h", "key i", "Finish", "Print", "Print it")
    assert {"Hi", "Signature"} < set(spooler.texts()[1].split())


def test_an_answer_that_does_not_fit_is_never_saved_short(drive):
    driver = drive()
    driver.drop(fake_forms.named())
    driver.type("\n123456789\n")
    assert "8 boxes" in driver.notice
    driver.click("Finish")
    assert "Save" not in driver.keys and "Go to that answer" in driver.keys


def test_a_photo_on_its_side_is_turned(drive):
    Image.open(photo := fake_forms.photo(fake_forms.flat())).rotate(90, expand=True).save(photo, quality=92)
    (driver := drive()).drop(photo)
    driver.click("Fill it in", "Add a place", "Turn it", "Back")
    assert [own.kind for own in driver.app.screen.progress.blanks] == [own[0] for own in fake_forms.FLAT]


@pytest.mark.parametrize("manner", [{"dwell_s": 9.0}, {"switches": 2}])
def test_every_step_fits_at_the_largest_size(drive, manner):
    (driver := drive(scale=1.5, **manner)).drop(fake_forms.named())
    for key in ["Questions", "Back", "Add a place", "Square 1", "Square 1", "Write here", *["Next"] * 8]:
        driver.click(key)
        assert not [own for own in driver.overlaps() if "keyboard" not in str(own)]
    assert driver.screen == "FinishScreen"


def test_a_picture_that_is_chosen_to_learn_from_is_not_asked_about(drive, monkeypatch):
    opened, driver = [], drive()
    monkeypatch.setattr("inkpad.app.screens.hands.importing.open_form", lambda app, path, _: opened.append(path.name))
    fake_forms.flat("Documents/letter.pdf")
    driver.click("Hands", "Learn from a picture or ink file", "letter.pdf")
    assert opened == ["letter.pdf"]
