"""Kept phrases, backups, and what hand format 2 adds."""

import io
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from inkpad import FileError, Hand, HandError, InkError, Page, Sample, Store, TextError
from inkpad.ink.ink import Clipping, Guides, Ink
from inkpad.storage import files


@pytest.fixture
def sign_off(samples):
    [sample] = samples("Love you, Gran", "demo-cursive")
    return sample


def shape(xy):
    return (xy - xy.min(0)) / np.ptp(xy[:, 0])


def test_a_phrase_is_placed_verbatim_however_its_name_is_typed(mine, sign_off):
    hand = mine.keep_phrase(sign_off)
    for typed in ("[[Love you, Gran]]", "[[ love  YOU, gran ]]"):
        [line] = Hand.load("mine").write(f"So: {typed}", seed=1).sheets[0].lines
        assert line.text == "So: Love you, Gran"
        assert np.allclose(shape(line.ink.xy[-len(sign_off.ink.xy) :]), shape(sign_off.ink.xy), atol=1e-5)
    assert hand.seen == mine.seen


def test_a_phrase_with_no_guides_comes_out_near_the_size_of_the_text(mine, sign_off):
    enlarged = Sample(sign_off.text, replace(sign_off.ink, xy=sign_off.ink.xy * 37))
    [line] = mine.keep_phrase(enlarged).write("[[Love you, Gran]]").sheets[0].lines
    assert np.ptp(line.ink.xy[:, 0]) == pytest.approx(np.ptp(sign_off.ink.xy[:, 0]), rel=0.3)


def test_a_wide_phrase_shrinks_to_the_line_in_one_piece(mine, sign_off):
    [line] = mine.keep_phrase(sign_off).write("[[Love you, Gran]]", Page("30x60", margin_mm=2)).sheets[0].lines
    assert 2 <= line.ink.xy[:, 0].min() < line.ink.xy[:, 0].max() <= 28


def test_brackets_that_name_no_phrase_or_are_broken_stay_text(mine, sign_off):
    hand = mine.keep_phrase(sign_off)
    assert hand.write("[[other]]").sheets[0].lines[0].text == "[[other]]"
    assert hand.write("[\u200b[Love you, Gran]]").sheets[0].lines[0].text == "[[Love you, Gran]]"


def test_a_phrase_may_be_named_in_a_script_that_cannot_be_written(mine, sign_off):
    hand = mine.keep_phrase(replace(sign_off, text="祖母"))
    assert hand.write("[[祖母]]").sheets[0].lines[0].text == "祖母"
    with pytest.raises(TextError):
        hand.write("祖母")


def test_bad_phrases_are_refused_and_none_is_replaced(mine, sign_off):
    hand = mine.keep_phrase(sign_off)
    with pytest.raises(HandError, match="already has"):
        hand.keep_phrase(replace(sign_off, text="LOVE YOU, GRAN"))
    with pytest.raises(TextError, match="brackets"):
        hand.keep_phrase(replace(sign_off, text="a]]b"))
    with pytest.raises(InkError, match="line of ink"):
        hand.keep_phrase(Sample("dot", Ink.from_strokes([[[1, 1]]])))
    with pytest.raises(HandError, match="frozen"):
        hand.freeze().forget_phrase(sign_off.text)
    assert len(Hand.load("mine").phrases) == 1


def test_phrases_are_in_a_backup_but_in_a_shared_hand_only_if_chosen(mine, sign_off, run, tmp_path):
    mine.keep_phrase(sign_off)
    assert "nor 1 kept phrase" in run("hands", "export", "mine", "shared.hand").output
    run("hands", "export", "mine", "chosen.hand", "--phrases")
    backups = [mine.back_up(tmp_path), mine.back_up(tmp_path)]
    kept = [len(Hand.import_file(path).phrases) for path in ("shared.hand", "chosen.hand", *backups)]
    assert kept == [0, 1, 1, 1]


def test_a_backup_that_reads_back_wrong_is_reported(mine, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "read_bytes", lambda path, most, afresh=False: path.read_bytes() + b"?" * afresh)
    with pytest.raises(FileError, match="does not read back"):
        mine.back_up(tmp_path)


def test_phrases_from_the_command_line(mine, ink_file, run):
    assert run("phrases", "keep", "mine", ink_file("Gran"), "Gran x").exit_code == 0
    assert run("phrases", "list", "mine").output == "[[Gran x]]\n"
    run("write", "Hello [[Gran x]]", "-o", "card.svg")
    assert "Hello Gran x" in Path("card.svg").read_text()
    assert run("phrases", "forget", "mine", "Gran x", input="n\n").exit_code == 1
    run("phrases", "forget", "mine", "Gran x", "--yes")
    assert not Hand.load("mine").phrases


def test_a_clipping_lies_over_its_strokes_and_outlasts_other_changes(mine, sign_off, samples):
    Image.new("RGBA", (8, 2), "navy").save(png := io.BytesIO(), "PNG")
    low, size = sign_off.ink.xy.min(0), np.ptp(sign_off.ink.xy, axis=0)
    clipping = Clipping(png.getvalue(), *low, *size, "#102080", 0.4, 0.9)
    mine.keep_phrase(replace(sign_off, guides=Guides(low[1] + 5, 3), clipping=clipping))
    Hand.enroll("mine", *samples("another line of ink"))
    hand = Hand.load("mine").exclude(2)
    assert hand.phrases[0].clipping == clipping
    _, line = hand.write("Hello\nSo: [[Love you, Gran]] too").sheets[0].lines
    [pasted] = line.pasted
    xy, box = np.concatenate([line.ink.strokes[stroke] for stroke in pasted.strokes]), pasted.clipping
    assert [box.left_mm, box.top_mm, box.width_mm, box.height_mm] == pytest.approx(
        [*xy.min(0), *np.ptp(xy, axis=0)], abs=1e-3
    )


def test_a_hand_in_format_1_opens_whole_and_can_be_added_to(samples):
    shutil.copy(Path(__file__).parent / "data/format-1.hand", files.private_folder(Store().folder) / "old.hand")
    old = Hand.load("old")
    assert old.frozen
    assert [(s.samples[0].text, s.excluded) for s in old.sessions] == [("hello there", False), ("good day", True)]
    old.unfreeze()
    new = Hand.enroll("old", *samples()).hand
    for before, after in zip(old.sessions, Hand.load("old").sessions[:2], strict=True):
        assert np.array_equal(before.samples[0].ink.xy, after.samples[0].ink.xy)
        assert np.array_equal(before.samples[0].ink.channels["T"], after.samples[0].ink.channels["T"])
    assert len(new.sessions) == 3
