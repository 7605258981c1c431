"""Editing handwriting, and its drafts."""

import re
import time
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkpad import Hand, InkpadError, Page, Store, TextError
from inkpad.page.phrases import Phrase
from inkpad.page.sway import Swayer
from inkpad.storage.autosave import Autosaver
from inkpad.text.buffer import TextBuffer
from inkpad.text.emphasis import PLAIN, Emphasis
from inkpad.workflows.editor import drafts
from inkpad.workflows.editor.editor import Editor

NARROW = Page("60x50", size_mm=3, margin_mm=4)
NOTE = "Thank you so much for the lovely flowers, which are on the kitchen table.\n\n  With love from us all"


def editor_with(text="", hand=None, page=NARROW):
    editor = Editor.blank(hand or Hand.load("demo-mixed"), page, seed=1)
    editor.insert(text)
    return editor


def points(editor):
    return np.concatenate([line.ink.xy for sheet in editor.document().sheets for line in sheet.lines])


def words(editor):
    return [item.word for item in editor.manuscript.items if item.word]


edits = st.lists(
    st.tuples(st.integers(0, 130), st.integers(0, 12), st.text("ab mm?-\n\t\u00a0é", max_size=24)), max_size=6
)


@given(edits)
def test_any_edits_give_the_plain_text_and_the_rows_of_a_fresh_layout(edits):
    editor, plain = editor_with(), TextBuffer(NOTE, lines=True)
    for word in re.findall(r"\s*\S+", NOTE):
        editor.insert(word)
    for start, length, typed in edits:
        for buffer in (editor, plain):
            buffer.place(start)
            buffer.place(start + length, select=True)
            for word in re.findall(r"\s*\S*", typed):  # Several at once would be a paste, which is set more tidily.
                buffer.insert(word)
        assert (editor.text, editor.caret) == (plain.text, plain.caret)
    manuscript = editor.manuscript
    fresh = manuscript.reflowed(0, len(manuscript.rows), manuscript.items, Swayer(Random(0)))
    assert [row.text for row in manuscript.rows] == [row.text for row in fresh.rows]
    assert manuscript.places == fresh.places
    for position in range(len(editor.text) + 1):
        assert 0 < editor.carets.x_of(position) < 60
    while editor.can_undo:
        editor.undo()
    assert editor.text == ""


def test_typing_never_moves_or_changes_earlier_words():
    editor, settled = editor_with(), np.empty((0, 2))
    for character in NOTE:
        editor.insert(character)
        assert np.array_equal(points(editor)[: len(settled)], settled)
        if character.isspace():
            settled = points(editor)
    assert editor.manuscript.sheet_count > 1


@pytest.mark.parametrize("settings", [{}, {"rule_mm": 12}, {"line_spacing": 1.5}])
def test_the_editor_stacks_its_rows_as_write_does(settings):
    page, text = Page("a6", **settings), "Dear Ann,\n\nmany thanks\nand love\n" * 5 + "Bo"
    typed, written = editor_with(text, page=page).document(), Hand.load("demo-mixed").write(text, page, seed=3)
    ours, theirs = ([[line.baseline_mm for line in sheet.lines] for sheet in own.sheets] for own in (typed, written))
    assert len(ours) > 1 and ours == [pytest.approx(sheet, abs=0.01) for sheet in theirs]
    assert (typed.seed, written.seed) == (None, 3)


def test_an_edit_in_the_middle_writes_only_its_own_word():
    editor = editor_with(NOTE)
    before = words(editor)
    editor.place(NOTE.index("much") + 2)
    editor.insert("uuu")
    assert [a is b for a, b in zip(before, words(editor), strict=True)] == [i != 3 for i in range(len(before))]


@pytest.mark.parametrize("caret", [6, 7, 9])
def test_redraw_changes_one_word_and_undo_brings_back_its_ink(caret):
    editor = editor_with("Thank you so")
    before, ink = words(editor), points(editor)
    editor.place(caret)
    editor.redraw()
    assert [np.array_equal(a.ink.xy, b.ink.xy) for a, b in zip(before, words(editor), strict=True)] == [1, 0, 1]
    editor.undo()
    assert np.array_equal(points(editor), ink)


def test_undo_takes_back_a_word_at_a_time():
    editor = editor_with()
    for character in "one two":
        editor.insert(character)
    editor.undo()
    assert editor.text == "one"
    editor.redo()
    assert (editor.text, editor.caret) == ("one two", 7)


def test_what_cannot_be_written_is_named_and_changes_nothing():
    editor = editor_with("Hello")
    draft = editor.draft
    with pytest.raises(TextError, match="U\\+6F22"):
        editor.insert(" 漢")
    assert editor.draft is draft


def test_an_accent_typed_after_its_letter_joins_it():
    editor = editor_with("cafe")
    editor.insert("\u0301")
    assert (editor.text, editor.caret) == ("café", 4)


def test_the_caret_moves_by_rows_and_finds_itself_on_the_paper():
    editor = editor_with(NOTE)
    for position in (0, 3, 20, len(NOTE)):
        row = editor.manuscript.row_at(position)
        assert editor.carets.nearest(row, editor.carets.x_of(position)) == position
    editor.place(3)
    editor.move_line(1)
    assert editor.manuscript.row_at(editor.caret) == 1
    editor.move_line(-1)
    assert editor.caret == 3
    editor.move_to_edge(1)
    assert editor.caret == len(editor.manuscript.rows[0].text)


def test_other_paper_keeps_the_ink_and_another_hand_does_not():
    editor = editor_with(NOTE)
    before = words(editor)
    editor.restyle(page=Page("a5"))
    assert words(editor) == before
    editor.restyle(hand=Hand.load("demo-cursive"))
    assert not set(words(editor)) & set(before)
    editor.undo()
    editor.undo()
    assert (editor.manuscript.page, words(editor)) == (NARROW, before)


def test_a_typed_phrase_becomes_its_ink_and_is_erased_whole(mine, samples):
    editor = editor_with(hand=mine.keep_phrase(samples("Love you, Gran")[0]))
    for character in "So [[love you, Gran]]":
        editor.insert(character)
    assert [isinstance(word, Phrase) for word in words(editor)] == [False, True]
    editor.erase(-1)
    assert editor.text == "So "


def test_a_draft_saves_itself_and_opens_with_the_same_ink_even_without_its_hand(mine, samples):
    editor = editor_with(hand=mine.keep_phrase(samples("Gran")[0]))
    saver = Autosaver(drafts.new_path(), editor.draft, drafts.pack)
    editor.insert(NOTE + " [[Gran]]")
    saver.offer(editor.draft)
    deadline = time.monotonic() + 20
    while not saver.path.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert saver.path.stat().st_mode & 0o077 == 0
    assert drafts.saved_drafts()[0].title.startswith("Thank you so much")
    Hand.delete("mine")
    draft, missing = drafts.read_draft(saver.path, Store(), Hand.load())
    opened = Editor(draft)
    assert (opened.text, missing) == (editor.text, "mine")
    assert np.array_equal(points(opened), points(editor))


def test_two_windows_on_one_draft_keep_both_versions():
    path, editors = drafts.new_path(), [editor_with(), editor_with()]
    savers = [Autosaver(path, editor.draft, drafts.pack) for editor in editors]
    for editor, saver, text in zip(editors, savers, ("first", "second"), strict=True):
        editor.insert(text)
        saver.offer(editor.draft)
        saver.flush()
    assert {saved.title for saved in drafts.saved_drafts()} == {"first", "second"}


def test_a_damaged_draft_is_refused_or_opens_but_never_crashes(tmp_path):
    content, rng, refused = drafts.pack(editor_with("Hi there\nyou").draft), np.random.default_rng(0), 0
    for trial in range(60):
        spoiled = bytearray(content[: rng.integers(len(content))] if trial % 4 == 0 else content + b"")
        if trial % 4:
            spoiled[rng.integers(400)] = rng.integers(256)
        (path := tmp_path / "draft.inkpad").write_bytes(spoiled)
        try:
            Editor(drafts.read_draft(path, Store(), Hand.load())[0]).document()
        except InkpadError:
            refused += 1
    assert refused >= 15


def emphases(editor):
    return {item.token.text: item.token.emphasis for item in editor.manuscript.items if item.token.emphasis != PLAIN}


def test_emphasis_keeps_the_words_ink_and_is_undone_and_saved():
    editor = editor_with("we miss you so")
    before, plain = words(editor), points(editor)
    editor.place(3)
    editor.place(11, select=True)
    editor.emphasise(underlined=True, colour="red")
    assert (words(editor), editor.selected) == (before, "miss you")
    assert emphases(editor) == dict.fromkeys(("miss", "you"), Emphasis(True, False, "red"))
    assert len(points(editor)) > len(plain)
    (path := Path("draft.inkpad")).write_bytes(drafts.pack(editor.draft))
    opened = Editor(drafts.read_draft(path, Store(), Hand.load())[0])
    assert emphases(opened) == emphases(editor) and np.array_equal(points(opened), points(editor))
    editor.undo()
    assert np.array_equal(points(editor), plain)


def test_typing_carries_emphasis_on_within_a_passage_or_once_it_is_chosen():
    editor = editor_with("[[underline: so much]]")
    for place, typed in ((7, "ly and "), (2, " very")):
        editor.place(place)
        for character in typed:
            editor.insert(character)
    assert (editor.text, list(emphases(editor))) == ("so very muchly and ", ["so", "very", "muchly"])
    editor.place(len(editor.text))
    for change, typed in (({"colour": "red"}, "in red "), ({"colour": ""}, "not")):
        editor.emphasise(**change)
        for character in typed:
            editor.insert(character)
    assert list(emphases(editor))[3:] == ["in", "red"]


def test_typed_markup_becomes_emphasis():
    editor = editor_with()
    for character in "a [[cross out: bad word]] b":
        editor.insert(character)
    assert (editor.text, list(emphases(editor))) == ("a bad word b", ["bad", "word"])


def test_a_typed_sign_off_settles_as_write_breaks_it():
    for width in range(50, 100, 2):
        editor = editor_with(page=Page(f"{width}x90", margin_mm=4))
        for word in ("With", " love", " from", " us", " all"):
            editor.insert(word)
        if editor.manuscript.rows[-1].text == " all\n":
            editor.settle()
            assert editor.manuscript.rows[-1].text != " all\n"
            return
    pytest.fail("no width left the word alone")


def test_a_column_moves_over_for_a_longer_entry_in_another_row():
    editor = editor_with("a\tone\nb\ttwo\nc\tthree\nd\tfour", page=Page("a5"))
    editor.place(1)
    editor.insert("rtichokes")
    lefts = [line.words[1].left_mm for line in editor.document().sheets[0].lines]
    assert np.ptp(lefts) < 3 and min(lefts) > 40
