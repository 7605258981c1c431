"""The app's screens."""

import shlex
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest
from PIL import Image

from inkpad import Hand, Ink, Sample, Store
from inkpad.app.kit.page_view import SHEET_GAP_MM
from inkpad.ink.ink import Guides
from inkpad.render.raster import draw
from inkpad.workflows.editor import drafts

LARGEST = {"scale": 1.5, "keyboard": True}
ROUTES = [
    ["Ease of use"],
    ["Tablet"],
    ["Hands", "Bank a new hand", "Done"],
    ["Hands", "Restore or import a hand"],
    ["My writing"],
    ["Write a letter", "Look", "Hand"],
    ["My handwriting", "Letter gallery", "Letter e", "Write it again"],
    ["My handwriting", "Sign-offs and phrases", "Write a new one"],
    ["My handwriting", "Sessions"],
    ["My handwriting", "Delete"],
]


@pytest.mark.parametrize("preferences", [{}, LARGEST])
def test_every_target_is_large_and_clear_of_the_others(drive, mine, preferences):
    driver = drive(**preferences)
    for route in ROUTES:
        for key in route:
            driver.click(key)
            assert driver.overlaps() == [], route
        while driver.screen != "HomeScreen":
            driver.click("Back")


def test_a_line_can_be_erased_undone_and_is_not_lost_by_leaving(drive):
    driver = drive()
    driver.click("Bank my handwriting", "Done")
    paper, prompt = driver.app.screen.paper, driver.app.screen.capture.prompt
    driver.write("Not the words at all")
    driver.click("Save this line")
    assert "does not look like" in driver.notice
    driver.click("Start again")
    driver.write(prompt)
    strokes = len(paper.sample("").ink.ends)
    driver.click("Eraser")
    driver.drag([tuple(driver.strokes_on_paper(prompt)[0][0])])
    assert len(paper.sample("").ink.ends) < strokes
    driver.click("Undo", "Back", "Keep it", "Save this line")
    assert len(Hand.load().samples[0].ink.ends) == strokes


def test_a_glyph_is_struck_out_brought_back_and_written_again(drive, mine):
    driver = drive()
    driver.click("My handwriting", "Letter gallery", "Letter z")
    glyph = driver.keys[0]
    driver.click(glyph)
    assert "z" not in Hand.load().seen
    driver.click(glyph)
    assert "z" in Hand.load().seen
    driver.click("Back", "Letter B", "Write it now")
    driver.write(driver.app.screen.prompt)
    driver.click("Save")
    assert "B" in Hand.load().seen


def test_a_backup_is_restored_beside_the_hand_and_a_session_excluded(drive, mine, samples):
    Hand.enroll("mine", *samples("a second day of writing"))
    driver = drive()
    driver.click("My handwriting", "Back up", "Save here", "Sessions")
    driver.click(driver.keys[0])
    assert [session.excluded for session in Hand.load().sessions] == [False, True]
    [backup] = Path("Documents").iterdir()
    driver.click("Back", "Back", "Hands", "Restore or import a hand", backup.name)
    assert Store().names() == ["mine", "mine 2"]
    assert [session.excluded for session in driver.app.hand.sessions] == [False, False]


def test_deleting_a_hand_asks_first(drive, mine):
    driver = drive()
    driver.click("My handwriting", "Delete", "Keep it")
    assert Store().names() == ["mine"]
    driver.click("Delete", "Delete it")
    assert (Store().names(), driver.screen) == ([], "HomeScreen")


def test_dropped_files_are_opened_or_refused_with_a_reason(drive, ink_file, tmp_path):
    driver = drive()
    driver.drop(ink_file())
    driver.click("Done")
    assert Store().names() == ["My hand"]
    for name in ("odd.exe", "broken.hand", "broken.inkpad", "broken.inkml"):
        (tmp_path / name).write_bytes(b"nonsense")
        driver.drop(tmp_path / name)
        assert (name in driver.notice, driver.screen) == (True, "HomeScreen")
    (tmp_path / "note.txt").write_bytes("Café\r\nnext".encode("cp1252"))
    driver.drop(tmp_path / "note.txt")
    assert driver.app.screen.editor.text == "Café\nnext"


def test_a_dropped_hand_never_takes_the_place_of_the_one_being_worked_on(drive, mine, tmp_path):
    mine.export(tmp_path / "other.hand")
    driver = drive()
    driver.click("My handwriting", "Letter gallery", "Letter e", "Write it again")
    driver.write("e")
    driver.drop(tmp_path / "other.hand")
    assert (driver.app.hand.name, driver.screen) == ("mine", "RewriteScreen") and "not saved" in driver.notice
    driver.click("Start again", "Back", "Back", "Back", "Delete")
    driver.drop(tmp_path / "other.hand")
    assert (driver.app.hand.name, driver.screen) == ("other", "HomeScreen")


def test_a_sign_off_is_written_from_the_editor_and_placed(drive, mine):
    driver = drive()
    driver.click("Write a letter", "Phrase", "Write a new one")
    driver.write("Love, Gran", "demo-cursive")
    driver.click("Keep it")
    driver.type("Love, Gran\n")
    driver.click("Phrase Love, Gran")
    assert driver.app.screen.editor.document().sheets[0].lines[0].text == "Love, Gran"


def test_editing_keys_clicks_and_an_input_method(drive):
    driver = drive()
    driver.click("Write a letter")
    editor = driver.app.screen.editor
    driver.type("one two")
    driver.key("left", mod=pygame.KMOD_CTRL | pygame.KMOD_SHIFT)
    driver.key("x", mod=pygame.KMOD_CTRL)
    driver.key("home")
    driver.key("v", mod=pygame.KMOD_CTRL)
    driver.post(pygame.TEXTEDITING, text="e")
    driver.key("backspace")
    driver.post(pygame.TEXTINPUT, text="ế")
    driver.type("漢")
    driver.click("Leave it out")
    assert editor.text == "twoếone "
    driver.key("end")
    caret = driver.app.ui.caret.centre
    driver.drag([(driver.target("Page").box.x + 5, caret[1]), caret])
    assert editor.selected == editor.text


def test_the_export_is_the_ink_on_screen(drive):
    driver = drive(still=True)
    driver.click("Write a letter")
    driver.type("Thank you for the flowers.\nWith love")
    driver.key("f5")
    view, document = driver.app.screen.view, driver.app.screen.editor.document()
    printed = draw(document.printed[0], view._scale * 25.4, document.dynamics).convert("L")
    left, top = round(view._box.x), round(view._box.y + SHEET_GAP_MM / 2 * view._scale)
    shown = Image.fromarray(driver.pixels()).convert("L").crop((left, top, left + printed.width, top + printed.height))
    inked = [255 - np.asarray(picture.crop((20, 20, 900, 400)).reduce(4), float) for picture in (printed, shown)]
    assert np.corrcoef(inked[0].ravel(), inked[1].ravel())[0, 1] > 0.9


def test_a_draft_opens_again_with_its_ink_and_the_view_follows_the_caret(drive):
    driver = drive()
    driver.click("Write a letter")
    driver.app.screen.editor.insert("line\n" * 70)
    driver.type("end")
    ink = driver.app.screen.editor.document().sheets[-1].lines[-1].ink.xy
    driver.click("Back", "My writing")
    driver.click(driver.keys[0])
    assert np.array_equal(driver.app.screen.editor.document().sheets[-1].lines[-1].ink.xy, ink)
    assert driver.app.screen.view.sheet_number == driver.app.screen.editor.manuscript.sheet_count > 2
    assert driver.target("Page").box.holds(*driver.app.ui.caret.centre)


def test_a_draft_that_cannot_be_saved_is_not_left_silently(drive):
    driver = drive()
    drafts.folder().write_text("in the way")
    driver.click("Write a letter")
    driver.type("precious")
    driver.click("Back", "Stay")
    driver.post(pygame.QUIT)
    driver.settle()
    driver.click("Stay")
    assert (driver.app.running, driver.app.screen.editor.text) == (True, "precious")


@pytest.mark.skipif(sys.platform != "linux", reason="launchers are made only on Linux")
def test_the_launcher_runs_this_python(desktop, run, tmp_path):
    assert run("launcher").exit_code == 0
    entry = (tmp_path / ".local/share/applications/inkpad.desktop").read_text()
    fields = dict(line.split("=", 1) for line in entry.splitlines()[1:])
    assert shlex.split(fields["Exec"]) == [sys.executable, "-m", "inkpad", "app", "%f"]
    assert Image.open(fields["Icon"]).size == (256, 256)


def test_with_no_screen_the_command_says_so(desktop, run, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "XDG_RUNTIME_DIR"):
        monkeypatch.delenv(name, raising=False)
    result = run()
    assert (result.exit_code, "cannot open a window" in result.output) == (1, True)


def test_capture_asks_before_adding_what_looks_like_someone_elses_line(drive, mine):
    driver = drive()
    driver.click("My handwriting", "Write more lines")
    driver.write(driver.app.screen.capture.prompt, "demo-cursive")
    driver.click("Save this line", "Leave it out", "Start again")
    assert len(Hand.load().sessions) == 1
    driver.write(driver.app.screen.capture.prompt, "demo-print")
    driver.click("Save this line")
    assert len(Hand.load().sessions) == 2


def test_a_taught_character_is_on_the_screen_keyboard(drive, mine):
    driver = drive(keyboard=True)
    loop = Ink.from_strokes([np.column_stack([np.cos(turn := np.linspace(0, 7, 40)), np.sin(2 * turn)])])
    driver.app.use(Hand.enroll("mine", Sample("ж", loop, guides=Guides(1, 2))).hand)
    driver.click("Write a letter", "key Layer", "key Layer", "key Layer", "key ж")
    assert driver.app.screen.editor.document().sheets[0].lines[0].text == "ж"
