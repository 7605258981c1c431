from pathlib import Path

import numpy as np
import pytest

import fake_notes
from inkpad import Hand, InkError, Page
from inkpad.hand.notes import read_note
from inkpad.runtime.models import current_models

ROWS = ["Jobs for the weekend", "paint the kitchen table", "bring five little pots in"]
TEXT = "\n".join(ROWS)


def written(rows=ROWS, hand="demo-print"):
    """The strokes of each row."""
    [sheet] = Hand.load(hand).write("\n".join(rows), Page("none"), seed=1).sheets
    return [[stroke.astype(float) for stroke in line.ink.strokes] for line in sheet.lines]


def found(strokes, text=TEXT):
    Path("note").write_bytes(fake_notes.inkml(strokes))
    return [(sample.text, len(sample.ink.ends)) for sample in read_note("note", text, current_models())]


def whole(rows, texts=ROWS):
    return [(text, len(row)) for text, row in zip(texts, rows, strict=True)]


def box_of(strokes):
    return (xy := np.concatenate(strokes)).min(0), xy.max(0)


@pytest.mark.parametrize("hand", ["demo-print", "demo-cursive"])
def test_a_title_may_be_written_last(hand):
    title, first, second = rows = written(hand=hand)
    assert found(second + first + title) == whole(rows)


def test_dots_may_be_added_when_the_page_is_done():
    rows = written()
    strokes = sorted((stroke for row in rows for stroke in row), key=lambda stroke: np.ptp(stroke[:, 1]) < 0.7)
    assert np.ptp(strokes[-3][:, 1]) < 0.7
    assert found(strokes) == whole(rows)


def test_underlines_and_drawings_are_stepped_over():
    title, first, second = rows = written()
    (left, _), (right, bottom) = box_of(title)
    along, (_, corner) = np.linspace(0, 1, 80), box_of(second)
    underline = np.column_stack([left + along * (right - left), bottom + 0.5 + 0.2 * np.sin(6 * along)])
    sun = [corner + [0, 30] + size * np.column_stack([np.cos(7 * along), np.sin(7 * along)]) for size in (2, 15)]
    wave = corner + np.column_stack([6 + 12 * along, np.sin(9 * along) - 3])
    margin = np.array([[left - 3, -20], [left - 3, 60]])
    shading = [sun[0] * [1, 4] + [n / 9 - 40, -130] for n in range(200)]
    assert found([margin, *shading, *title, *sun, *first, *second, wave, underline]) == whole(rows)


def test_a_word_that_was_scribbled_out_is_not_learned():
    [sheet] = Hand.load("demo-print").write("please bring the wrong paper plates today", Page("none"), seed=1).sheets
    row, word = sheet.lines[0].ink.strokes, sheet.lines[0].words[3]
    lefts = np.array([stroke[:, 0].min() for stroke in row])
    middle, along = np.median(np.concatenate(row)[:, 1]), np.linspace(0, 1, 90)
    across = word.left_mm + (word.right_mm - word.left_mm) * (0.5 + 0.5 * np.cos(20 * along))
    scribble = np.column_stack([across, middle - 1.2 + 2.4 * along])
    before, after = (lefts < word.left_mm - 1).sum(), (lefts > word.right_mm).sum()
    samples = found([*row, scribble], "please bring the paper plates today")
    assert " ".join(text for text, _ in samples) == "please bring the paper plates today"
    assert sum(count for _, count in samples) == before + after


@pytest.mark.parametrize("degrees", [-12, 90, 180, 270])
def test_the_page_may_be_turned(degrees):
    rows, angle = written(), np.radians(degrees)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    assert found([stroke @ turn for row in rows for stroke in row]) == whole(rows)


def test_columns_are_rows_of_their_own():
    title, first, second = rows = written()
    beside = [stroke + [120, box_of(title)[0][1] - box_of(second)[0][1]] for stroke in second]
    assert found(title + first + beside) == whole(rows)


def test_a_long_transcript_may_cover_other_pages():
    rows, other = written(), "nothing of these lines was written down by anyone " * 60
    assert found([stroke for row in rows for stroke in row], f"{other}{TEXT} {other}") == whole(rows)


def test_a_note_with_no_transcript_is_read():
    samples = found([stroke for row in written()[::-1] for stroke in row], None)
    assert all(text in TEXT for text, _ in samples) and sum(len(text.split()) for text, _ in samples) >= 9
    along = np.linspace(0, 7, 50)
    with pytest.raises(InkError, match="does not say what it reads"):
        found([np.column_stack([np.cos(along) + n, np.sin(along) * n]) * 9 for n in range(1, 4)], None)


def test_the_transcript_of_another_page_is_refused():
    with pytest.raises(InkError, match="does not read as"):
        found([stroke for row in written() for stroke in row], "Dear Anna, we had a splendid voyage across the bay")


def test_several_notes_enrol_with_one_transcript(run):
    title, first, second = written()
    Path("one.pdf").write_bytes(fake_notes.pdf(first + title))
    Path("two.rm").write_bytes(fake_notes.remarkable(second))
    said = run("enroll", "notes", "one.pdf", "two.rm", "--text", f"{TEXT} tomorrow").output
    assert "Added 3 samples" in said and "1 could not be found" in said
    assert [(sample.text, sample.clipping) for sample in Hand.load("notes").samples] == [(row, None) for row in ROWS]


def test_the_app_opens_a_note_with_the_text_beside_it(drive):
    Path("note.xopp").write_bytes(fake_notes.xournal([stroke for row in written()[::-1] for stroke in row]))
    Path("note.txt").write_text(TEXT)
    driver = drive()
    driver.drop(Path("note.xopp").absolute())
    driver.key("return")
    assert [sample.text for sample in driver.app.hand.samples] == ROWS
