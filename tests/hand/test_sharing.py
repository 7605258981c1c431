"""A shared hand writes as its writer does, and holds nothing that they said."""

import os
import signal
import string
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import fake_paper
import stored
from inkpad import Hand, HandError, Ink, Sample, teach
from inkpad.hand import enrolment
from inkpad.hand.identifying import rank_hands
from inkpad.text.alphabet import EDGE
from inkpad.workflows.kiosk.vault import Vault

SECRET = "the money is under the garden shed\ndo not tell your brother about it"


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def given(hand, name="given", **options):
    hand.export(f"{name}.hand", **options)
    return Hand.import_file(f"{name}.hand")


def writes_like(hand, original):
    [sheet] = hand.write("we had a lovely time by the sea\nand hope to see you again soon", seed=3).sheets
    others = [Hand.load(name) for name in (original, "demo-cursive", "demo-mixed")]
    best, *_ = rank_hands([Sample(line.text, line.ink) for line in sheet.lines], others)
    return best.hand.name == original and best.likeness > 0.6


def test_it_holds_no_word_picture_date_or_excluded_letter(samples, run):
    Hand.enroll("gran", fake_paper.save(fake_paper.page_of(SECRET), "her-letter.png"), text=SECRET)
    hand = Hand.enroll("gran", *samples("Quiz Week 42")).hand.exclude(2).keep_phrase(samples("Granny")[0]).freeze()
    told = run("hands", "export", "gran").output
    assert told.index("loose shapes") < told.index("Saved") and "1 kept phrase" in told
    everything = b"".join(members("gran.hand").values()).lower()
    traces = ["money", "garden", "brother", "her-letter", "quiz", "granny", "png", f"{hand.sessions[0].date:%Y-%m}"]
    assert not [trace for trace in traces if trace.encode() in everything]
    assert all(trace.encode() in b"".join(members(hand.back_up(".")).values()) for trace in ("money", "Quiz", "PNG"))
    copy = Hand.import_file("gran.hand", "copy")
    own = copy.style.templates[copy.style.templates.own]
    assert set(own.before) | set(own.after) <= {-1, EDGE} and (np.diff(own.token) >= 0).all()
    assert set(copy.seen) <= set(SECRET) and not (copy.sessions or copy.phrases or copy.frozen)
    assert copy.page().colour == hand.page().colour != Hand.load("demo-print").page().colour


def test_it_writes_like_the_original_under_later_models_too(mine, monkeypatch):
    copy = given(mine)
    assert copy.seen == mine.seen and writes_like(copy, "mine")
    monkeypatch.setattr(enrolment, "STYLE_VERSION", enrolment.STYLE_VERSION + 1)
    later = Hand.load("given")
    assert later.seen == mine.seen and later.style.habits == copy.style.habits and writes_like(later, "mine")


def test_it_can_be_taught_added_to_and_passed_on(mine, samples):
    taught = given(teach(mine, "\N{GREEK SMALL LETTER OMICRON}", samples("o")))
    taught = teach(taught, "\N{CYRILLIC SMALL LETTER ES}", samples("c"))
    assert len(taught.style.taught) == 2 and taught.write(taught.style.taught).sheets
    more = Hand.enroll("given", *samples("Yours Truly 1234")).hand
    assert set(more.seen) > set(taught.seen) and given(more, "again").seen == more.seen
    assert set(more.exclude(1).exclude(2).seen) == set(mine.seen) | {"\N{GREEK SMALL LETTER OMICRON}"}


def test_a_phrase_that_is_asked_for_goes_without_its_time_or_place(mine):
    line = Hand.enroll("paper", fake_paper.save(fake_paper.page_of()), text=fake_paper.NOTE).hand.samples[0]
    times = {"T": 1.7e12 + np.arange(len(line.ink.xy))}
    hand = mine.keep_phrase(replace(line, ink=Ink(line.ink.xy, line.ink.ends, times)))
    [phrase] = given(hand, phrases=True).phrases
    assert (
        phrase.ink.channels["T"][0] == 0 and not phrase.ink.xy.min(0).any() and phrase.clipping.png == line.clipping.png
    )
    assert line.text in hand.shared(phrases=True).contents[-1]


def test_the_pens_weight_does_not_tell_which_letters_were_joined():
    page = fake_paper.page_of(SECRET, "demo-cursive")
    page = 255 - (255 - page) * np.linspace(1, 0.5, page.shape[1])[:, None]
    hand = Hand.enroll("gran", fake_paper.save(page.astype(np.uint8)), text=SECRET).hand
    for style, tells in ((hand.style, True), (hand.shared().style, False)):
        own = style.templates[style.templates.own & style.templates.joined_in & style.templates.joined_out]
        assert len(own) > 5 and own.inking[:, 0].any() == own.inking[np.arange(len(own)), own.exit_point].any() == tells


def test_a_kiosks_take_home_copy_has_no_words(home):
    stored.kept_hand()
    Vault(home / "kiosk", 30).hand_over(stored.CODE, Path("home.hand"))
    assert b"quick" not in b"".join(members("home.hand").values())
    assert writes_like(Hand.import_file("home.hand"), "visitor")


def test_one_that_an_earlier_inkpad_shared_still_writes_like_its_writer():
    hand = Hand.import_file(Path(__file__).parent / "data/shared-1.hand")
    assert hand.seen == string.ascii_lowercase and writes_like(hand, "demo-print")


def test_it_never_replaces_a_backup(mine):
    whole = (backup := mine.back_up(".")).read_bytes()
    with pytest.raises(HandError, match="a whole hand"):
        mine.export(backup, overwrite=True)
    assert backup.read_bytes() == whole
    for _ in range(2):
        mine.export("again.hand", overwrite=True)


def test_the_person_sees_it_first(mine, run, drive):
    assert run("hands", "export", "mine", "--preview", "shapes.png").exit_code == 0
    assert np.array(Image.open("shapes.png").convert("L")).min() < 100 and not Path("mine.hand").exists()
    shared = mine.shared()
    strokes = sum(len(line.ink.ends) for line in shared.sheet().sheets[0].lines)
    assert strokes == shared.style.templates.pieces[shared.style.templates.own].sum()
    driver = drive()
    driver.click("My handwriting", "Give someone a copy")
    assert driver.screen == "ShareScreen" and not driver.overlaps()
    driver.click("Save a copy", "Save here")
    assert b"quick" not in Path("Documents/mine.hand").read_bytes()


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_a_terminated_export_leaves_no_copy(mine):
    Path("out").mkdir()
    stop = "import os; os.fsync = lambda _: os.kill(os.getpid(), 15); from inkpad.cli.main import main; main()"
    ended = subprocess.run([sys.executable, "-c", stop, "hands", "export", "mine", "out/mine.hand", "--yes"])
    assert ended.returncode == -signal.SIGTERM and not list(Path("out").iterdir())
