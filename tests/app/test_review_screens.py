import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from fake_paper import NOTE, page_of, save
from inkpad import Hand, Ink, Sample
from inkpad.hand.gallery import own_glyphs
from inkpad.scan.lines import bearings, parts
from inkpad.scan.lines import written_lines as lines
from inkpad.workflows.review import recutting

LINES = NOTE.splitlines()


def opened(driver, rgb=None):
    driver.drop(save(page_of() if rgb is None else rgb))
    if driver.screen == "Question":
        driver.click("Learn the handwriting")
    assert driver.screen == "ReviewScreen", driver.notice
    return driver.app.screen.review


def checked(review):
    return [line.sample.text for find in review.finds() for line in find.lines() if not line.guesses]


def test_a_line_that_was_read_can_be_mended_or_left_out(drive):
    driver = drive()
    looked_over = opened(driver)
    assert "you" in looked_over.parts[0].rows[0].text
    driver.tab_to("Line 1", "Leave it out", "Mend the text")
    driver.app.screen.buffer.select_all()
    driver.type("and the kind\n")
    driver.tab_to("Next letter", "Reject", "Use it", "Learn from it")
    driver.type("gran\n")
    hand = Hand.load("gran")
    assert [sample.text for sample in hand.sessions[0].samples] == ["and the kind"]
    assert [glyph.letter for glyph in own_glyphs(hand.record, hand.models) if glyph.struck] == [1]


def test_a_dropped_transcript_checks_every_line_and_can_be_undone(drive):
    driver = drive()
    looked_over = opened(driver)
    Path("wrong.txt").write_text("Minutes of the annual general meeting")
    driver.drop("wrong.txt")
    assert "does not match" in driver.notice
    Path("words.txt").write_text(" ".join(LINES))
    driver.drop("words.txt")
    assert checked(looked_over) == LINES
    driver.click("Undo")
    assert checked(looked_over) == []


def test_one_writer_is_picked_from_a_card_and_a_part_kept_as_written(drive):
    top, bottom = page_of("best wishes", "demo-cursive"), page_of("Love, Mum", colour=(190, 20, 20))
    card = np.full((360, 500, 3), top[0, 0])
    for rgb, y in ((top, 0), (bottom, 190)):
        card[y : y + len(rgb), : rgb.shape[1]] = rgb
    Path("page.RTF").write_text(r"{\rtf1 best wishes\par Love, Mum}")
    driver = drive(switches=2)
    looked_over = opened(driver, card)
    driver.scan_to("Pick a part")
    driver.click(*["Edge plus"] * 24, "Keep it as written")
    assert driver.screen == "Ask", driver.notice
    driver.type("Mum")
    driver.click("Done")
    assert "[[Mum]]" in driver.notice
    driver.scan_to("Learn from this part")
    assert checked(looked_over) == ["Love, Mum"]
    driver.click("Learn from it", "Done", "No")
    [phrase] = driver.app.hand.phrases
    assert Image.open(io.BytesIO(phrase.clipping.png)).getpixel((0, 0))[0] > 150
    assert driver.app.hand.write("[[Mum]]").sheets[0].lines[0].pasted


def test_a_misjudged_word_is_read_again_in_the_app_as_by_command(drive, run, monkeypatch):
    monkeypatch.setattr(parts, "best_attempt", lambda marks, models: bearings.attempt(marks, models, 180))
    monkeypatch.setattr(lines, "LEGIBLE", 0)
    Path("page.txt").write_text("birthday")
    assert checked(opened(drive(), page_of("birthday"))) == ["birthday"]
    assert "Traced 1 words" in run("enroll", "gran", "page.png", "--text", "birthday").output


def test_a_blank_picture_is_explained(drive):
    driver = drive()
    opened(driver, np.full((200, 300, 3), 255, np.uint8))
    assert "blank" in driver.notice


@pytest.mark.parametrize("preferences", [{}, {"scale": 1.5, "keyboard": True}])
def test_every_review_screen_fits(drive, preferences):
    driver = drive(**preferences)
    opened(driver)
    for keys in ([], ["Line 1"], ["Mend the text"], ["Back", "Back", "Give the text"], ["Back", "Pick a part"]):
        driver.click(*keys)
        assert driver.overlaps() == []


def test_a_cut_moves_along_a_join_and_past_a_loose_stroke():
    joined = [(x, 0, x >= 10, 2) for x in range(20)]
    ink = Ink.from_strokes(
        [joined, [(25, y, 2, 2) for y in range(5)], [(30, y, 2, 2) for y in range(5)]], ["LETTER", "DOUBT"]
    )
    sample = recutting.with_rejected(Sample("ab c", ink), {1})

    def counts(letter, later):
        moved = recutting.move_cut(sample, letter, later)
        assert recutting.rejected(moved) == {1}
        return np.bincount(recutting.labels_of(moved)).tolist()

    assert [counts(0, True), counts(0, False), counts(1, True)] == [[13, 7, 10], [7, 13, 10], [10, 15, 5]]
    assert counts(2, False) == [10, 10, 10]
