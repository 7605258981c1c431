"""Visits, privacy, faults and the operator's tools."""

import errno
import gc
import os
import re
import time
import weakref
from pathlib import Path

import numpy as np
import pygame
import pytest
from PIL import Image

import real_cups
from driving import Driver, RealDriver
from inkpad import Hand, Printer, SettingError
from inkpad.app.kiosk.start import open_kiosk
from inkpad.app.kit.canvas import Canvas
from inkpad.app.preferences import Preferences
from inkpad.ink.reading import read_samples
from inkpad.printing import cups
from inkpad.training.corpus import read_corpus
from inkpad.workflows.kiosk import codes
from inkpad.workflows.kiosk.config import english, load_config
from inkpad.workflows.kiosk.kiosk import Kiosk
from inkpad.workflows.kiosk.printing import PrivatePrinter
from visiting import PIN, claim, finish, keep, make_card, pin_line, write_lines

STUDY = '[study]\nconsent = "For the clinic"\nprompts = ["minimum", "lullaby"]\nsets = 2\n'


def config(settings=""):
    Path("kiosk.toml").write_text(pin_line() + settings)
    return Path("kiosk.toml")


@pytest.fixture
def kiosk(desktop, spooler):
    def kiosk(settings=""):
        desktop.append(app := open_kiosk(config(f"lines = 1\n{settings}"), windowed=True))
        app.window.size = (1280, 720)
        return Driver(app)

    return kiosk


def stored(home):
    return sorted(
        path.suffix for path in home.rglob("*") if path.is_file() and path.name not in (".lock", ".counts.json.spare")
    )


def test_a_whole_visit_on_a_real_window(x_server, spooler, home):
    x_server.append(open_kiosk(config()))
    driver = RealDriver(x_server[0])
    write_lines(driver)
    driver.click(
        "Make a card", "key h", "key a", "key word Happy", "key b", "key word birthday", "Next", "Card birthday"
    )
    driver.click("Print it")
    code = keep(driver)
    driver.click("Print a slip", "I have noted it")
    finish(driver)
    assert (driver.screen, driver.app.window.size) == ("AttractScreen", (1280, 720))
    assert "Happy birthday" in spooler.texts(1)[0]
    assert (code in spooler.texts(1)[0], code in spooler.texts(2)[0]) == (False, True)
    assert stored(home) == [".hand", ".json"]
    assert not any(code.encode() in path.read_bytes() + bytes(path) for path in home.rglob("*.*"))


def test_nothing_of_a_visitor_who_declines_is_left_on_disk_in_memory_or_on_the_keyboard(kiosk, spooler, home):
    driver = kiosk()
    driver.click("Ease of use", "High contrast", "Back")
    write_lines(driver)
    ink = weakref.ref(driver.app.screen.hand.samples[0].ink)
    make_card(driver, "Zanzibar Zanzibar")
    driver.click("Print it")
    finish(driver)
    gc.collect()
    assert ink() is None
    assert stored(home) == [".json"]
    assert "Zanzibar" in spooler.texts()[0] and not spooler.kept() and not cups.own_jobs()
    assert driver.app.preferences == Preferences()
    write_lines(driver)
    driver.click("Make a card", "key z")
    assert "key word Zanzibar" not in driver.keys


def test_a_code_brings_back_its_own_hand_and_erases_it(kiosk, home):
    driver, kept = kiosk(), {}
    for hand in ("demo-print", "demo-cursive"):
        write_lines(driver, hand=hand)
        ink = driver.app.screen.hand.samples[0].ink.xy
        kept[keep(driver)] = ink
        driver.key("escape")
        driver.click("I have noted it")
        finish(driver)
    for code, ink in kept.items():
        claim(driver, code.lower().replace("-", " "))
        assert np.array_equal(driver.app.screen.hand.samples[0].ink.xy, ink)
        driver.click("Erase my writing", "Erase my writing")
    assert stored(home) == [".json"]
    claim(driver, code)
    assert "not known" in driver.notice


def test_guessing_is_slowed_and_kept_hands_expire(kiosk, home, monkeypatch):
    driver = kiosk("keep_days = 2")
    write_lines(driver)
    code = keep(driver)
    driver.app.end_visit()
    driver.settle()
    claim(driver, "WRONG")
    driver.click("Done", "Done")
    driver.app.screen.buffer.select_all()
    driver.type(f"{code}\n")
    assert "Too many tries" in driver.notice
    [path] = home.rglob("*.hand")
    os.utime(path, (0, time.time() - 1.9 * 86400))
    driver.app.end_visit()
    assert path.exists()
    os.utime(path, (0, time.time() - 2.1 * 86400))
    driver.app.end_visit()
    assert not path.exists()


def test_walking_away_hides_the_work_and_then_forgets_it_but_a_slow_writer_stays(kiosk):
    driver = kiosk("idle_s = 60\nwarning_s = 30")
    driver.click("Start", "I agree")
    driver.write("My")
    driver.app.used_at -= 100
    driver.settle()
    assert driver.screen == "LinesScreen"
    driver.app.used_at -= 100
    driver.until(lambda: driver.keys == ["Continue", "New visitor"])
    driver.click("Continue")
    assert not driver.app.screen.paper.empty
    driver.app.used_at -= 200
    driver.until(lambda: driver.screen == "AwayScreen")
    driver.app.screen.deadline -= 100
    driver.settle()
    assert (len(driver.app.screens), driver.app.kiosk.ledger.today["walked away"]) == (1, 1)


def test_scribbles_a_palm_and_a_full_disk_get_kind_messages(kiosk, home, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    driver = kiosk()
    driver.click("Start", "I agree")
    driver.drag((np.random.default_rng(0).normal(size=(300, 2)).cumsum(0) * 5 + (600, 500)).tolist())
    driver.click("Done with this line")
    assert driver.notice == english()["unread"]
    for kind in (pygame.FINGERDOWN, pygame.FINGERUP):
        for finger in range(4):
            driver.post(kind, finger_id=finger, x=0.5 + finger / 50, y=0.7)
    driver.settle()
    assert (driver.notice, len(driver.app.screen.paper.sample("").ink.ends)) == (english()["palm"], 1)
    driver.click("Back", "Finish")
    monkeypatch.setattr(os, "fsync", full)
    write_lines(driver)
    assert (keep(driver), driver.notice) == (None, english()["keep_failed"])
    make_card(driver, "Hi")
    driver.click("Print it")
    assert (driver.notice, stored(home)) == (english()["printed"], [".json"])


@pytest.mark.parametrize("fault", ["broken", "jam"])
def test_a_failed_print_is_cancelled_and_does_not_use_up_the_limit(kiosk, spooler, fault):
    driver = kiosk("print_wait_s = 2\nprints_per_visit = 1")
    spooler.fault(fault)
    write_lines(driver)
    make_card(driver, "Hi")
    driver.click("Print it")
    assert driver.notice == english()["print_failed"] and not spooler.kept()
    spooler.fault(fault, on=False)
    driver.click("Print it")
    assert (driver.notice, "Print it" in driver.keys, len(spooler.jobs)) == (english()["printed"], False, 1)


def test_cards_are_made_for_the_printers_own_paper(kiosk, spooler):
    spooler.install(real_cups.driver(["Letter", "A4"]))
    write_lines(driver := kiosk())
    make_card(driver, "Hi")
    driver.click("Print it")
    assert "media=na_letter_8.5x11in" in spooler.arguments()


def test_what_a_crash_leaves_is_cleared_at_the_next_start(kiosk, spooler, home, monkeypatch):
    crashed = Kiosk(load_config(config()))
    Printer().print(others := Hand.load().write("Not the kiosk's").pdf())
    with monkeypatch.context() as killed:
        killed.setattr(PrivatePrinter, "purge", lambda _: None)
        assert crashed.printer.print(others)
    crashed.vault.folder.mkdir(parents=True)
    (crashed.vault.folder / ".inkpad-abc.part").write_bytes(b"half a hand")
    assert len(spooler.kept()) == 2
    kiosk()
    assert (stored(home), [job.number for job in cups.own_jobs()], len(spooler.kept())) == ([], [1], 1)


def test_only_the_pin_leads_out_or_to_files(kiosk, mine, tmp_path):
    driver = kiosk()
    write_lines(driver)
    code = keep(driver)
    driver.app.end_visit()
    driver.post(pygame.QUIT)
    driver.drop(tmp_path / "home/hands/mine.hand")
    assert (driver.app.running, driver.screen, driver.app.store.names()) == (True, "AttractScreen", [])
    driver.click("Staff")
    driver.type("0000\n")
    assert driver.screen == "Ask"
    driver.click(*(f"key {digit}" for digit in PIN), "Done", "Copy a visitor's hand")
    driver.type(f"{code}\n")
    driver.click("Save here", "Close the kiosk", "Close it")
    assert not driver.app.running
    assert Hand.import_file("Documents/My hand.hand").seen


def test_every_word_that_a_visitor_sees_can_be_changed(kiosk, monkeypatch):
    def word(text):
        return f"({text})"

    shown, draw = set(), Canvas.text
    monkeypatch.setattr(Canvas, "text", lambda *all, **more: (shown.add(all[2]), draw(*all, **more)))
    wording = "".join(f'{name} = "({text})"\n' for name, text in english().items())
    driver = kiosk(f'language = "fr"\ntitle = "(T)"\nprompts = ["(hello you)"]\n[wording]\n{wording}')
    driver.click("Ease of use", "Back")
    write_lines(driver, word=word)
    make_card(driver, "Hi", word)
    driver.click(word("Print it"))
    code = keep(driver, word)
    driver.click(word("I have noted it"))
    finish(driver, word)
    assert {text for text in shown if re.search("[a-z]{2}", text) and text[0] != "("} - {code, "abc"} == set()


@pytest.mark.parametrize("scale", [1, 1.5])
def test_the_screens_fit(kiosk, scale, monkeypatch):
    Image.new("RGB", (300, 100), "teal").save("logo.png")
    driver, click = kiosk(f'logo = "logo.png"\n{STUDY}'), Driver.click

    def checked(driver, *keys):
        for key in keys:
            assert driver.overlaps() == []
            click(driver, key)

    monkeypatch.setattr(Driver, "click", checked)
    driver.app.prefer(scale=scale)
    driver.app.wake()
    driver.settle()
    driver.click("I have a code", "Back")
    write_lines(driver)
    make_card(driver, "Hi")
    keep(driver)
    driver.click("I have noted it")


@pytest.mark.parametrize("kind", ["inkml", "unipen"])
def test_a_study_is_collected_over_two_sessions_and_exported_for_training(kiosk, run, kind):
    def sit(seed):
        while "Finish" not in driver.keys:
            sitting = driver.app.screen.sitting
            driver.write(sitting.order[sitting.done], seed=seed + sitting.done)
            driver.click("Done with this line")
            if "Continue" in driver.keys:
                rests.append(sitting.done)
                driver.click("Continue")
        driver.click("Finish")

    driver, rests = kiosk(STUDY), []
    write_lines(driver)
    keep(driver)
    driver.app.end_visit()
    driver.settle()
    driver.click("Take part in the study", "This is my first time", "I agree")
    code = driver.app.screen.code
    driver.click("I have noted it")
    driver.write("oops")
    driver.click("Done with this line", "Redo the last")
    sit(0)
    claim(driver, code)
    driver.click("Begin a session", "I agree")
    sit(10)
    assert rests == [2, 2]

    assert run("kiosk", "export", "out", "--format", kind).exit_code == 0
    records = read_corpus(Path("out"))
    assert sorted(record.sample.text for record in records) == ["lullaby"] * 4 + ["minimum"] * 4
    [writer] = {record.writer for record in records}
    first = Path(f"out/{writer}/session-001.{kind}")
    assert all(note in first.read_text() for note in ("For the clinic", "mouse or touch", "100"))
    assert np.ptp(read_samples(first)[0].ink.xy[:, 0]) > 25  # Not the redone "oops".
    header, row = (line.split(",") for line in Path("out/measures.csv").read_text().splitlines())
    measures = dict(zip(header, row, strict=True))
    assert (measures["sessions"], measures["lines"], measures["x_height_mm"]) == ("2", "8", "")
    assert 4 < float(measures["lifts_per_word"]) < 10 and float(measures["slant_deg_sd"]) < 5
    assert "in use" in run("kiosk", "export", "out").output

    claim(driver, code)
    driver.click("Erase my writing", "Erase my writing")
    assert "no ink" in run("kiosk", "export", "again").output


def test_the_sample_settings_work_and_hold_no_pin(run):
    assert run("kiosk", "init", input="918273\n918273\n").exit_code == 0
    text = Path("kiosk.toml").read_text()
    assert "918273" not in text
    assert codes.pin_matches("918273", load_config(Path("kiosk.toml")).settings.pin)
    Path("all.toml").write_text(re.sub(r"^# (?!logo)(?=\w+ = |\[)", "", text, flags=re.MULTILINE))
    assert load_config(Path("all.toml")).words == english()
    assert run("kiosk", "init").exit_code == 1
    Kiosk(load_config(Path("kiosk.toml"))).begin()
    assert run("kiosk", "--config", "kiosk.toml", "counts").output.splitlines()[1].split(",")[1] == "1"


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        ('idle_s = "long"', "idle_s"),
        ("keep_dayz = 3", "keep_dayz"),
        ('templates = ["thank-you"]', "templates"),
        ('templates = ["none"]', "templates"),
        ('logo = "kiosk.toml"', "logo"),
        ('prompts = ["漢", "a", "b"]', "prompts"),
        ('prompts = ["one"]', "lines"),
        ("visits = false", "visits"),
        ('[wording]\nhello = "x"', "wording.hello"),
        ('[wording]\nwait = "{minutes}"', "wording.wait"),
        ("[study]\nconsent = 'x'\nprompts = []", "study.prompts"),
    ],
)
def test_a_wrong_setting_is_named(settings, key):
    with pytest.raises(SettingError, match=f"`{key}`"):
        load_config(config(settings))


def test_a_tablet_unplugged_mid_stroke_leaves_the_ink_and_a_way_on(kiosk):
    driver = kiosk()
    driver.click("Start", "I agree")
    strokes = driver.strokes_on_paper("Gone")
    driver.replay(strokes, unplugged=True)
    driver.app.pen.stream.surface = None
    driver.until(lambda: driver.notice == english()["no_tablet"])
    assert len(driver.app.screen.paper.sample("").ink.ends) == len(strokes)
    driver.click("Start again")
    driver.write(driver.app.screen.capture.prompt)
    driver.click("Done with this line")
    assert driver.screen == "HandScreen"


def test_a_prompt_copied_in_block_capitals_is_taken_as_such(kiosk):
    driver = kiosk()
    driver.click("Start", "I agree")
    driver.write(shouted := driver.app.screen.capture.prompt.upper())
    driver.click("Done with this line")
    assert (driver.notice, driver.app.screen.hand.samples[0].text) == ("", shouted)


def test_a_keyboard_of_its_own_still_has_punctuation_and_is_named_if_misplaced(kiosk):
    setting = 'keyboard = ["azertyuiop", "qsdfghjklm", "wxcvbn"]\n'
    write_lines(driver := kiosk(setting))
    driver.click("Make a card", "key Layer")
    assert {f"key {sign}" for sign in ",.!'"} <= set(driver.keys)
    with pytest.raises(SettingError, match=r"wording.keyboard.*above \[wording\]"):
        load_config(config(f"[wording]\n{setting}"))
