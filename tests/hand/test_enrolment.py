import re
from pathlib import Path

import numpy as np
import pytest

from inkpad import Hand, Ink, InkError, Sample, Store
from inkpad.ink.reading import read_samples

PANGRAM = "pack my box with five dozen liquor jugs"


def test_one_word_is_enough(samples):
    hand = Hand.enroll("new", *samples("garden")).hand
    assert hand.seen == "adegnr"
    assert len(hand.write("Quiz 42!").sheets[0].lines[0].ink.ends) >= 7


def test_enrolling_again_adds_a_session(mine, samples):
    hand = Hand.enroll("MINE", *samples("Room 2468")).hand
    assert (hand.name, len(hand.sessions)) == ("mine", 2)
    assert set(hand.seen) > set(mine.seen) | set("2468")


def test_the_same_ink_adds_nothing_wherever_it_lies_and_however_it_is_grouped(ink_file, home):
    path = ink_file()
    assert Hand.enroll("new", path, path).added == 2
    before, (line, _) = (home / "hands/new.hand").read_bytes(), read_samples(path)
    part = line.ink.cut(0, line.ink.ends[3])
    again = Hand.enroll("new", path, Sample("the", Ink(part.xy + 40, part.ends)))
    assert (again.added, again.already_there) == (0, 3)
    assert (home / "hands/new.hand").read_bytes() == before


def test_a_wrong_label_is_set_aside_then_mended(samples):
    good, other = samples()
    done = Hand.enroll("new", good, Sample("Whisky mixing by Bill 1987", other.ink))
    assert [(s.text, "does not read as its text" in s.reason) for s in done.set_aside] == [
        ("Whisky mixing by Bill 1987", True)
    ]
    assert "z" not in done.hand.seen
    mended = Hand.enroll("new", other)
    assert (mended.relabelled, "z" in mended.hand.seen) == (1, True)
    assert Hand.enroll("new", Sample("something else entirely", other.ink)).relabelled == 0


def test_unlabelled_ink_on_several_rows_takes_one_text(ink_file):
    Path("bare.inkml").write_text(re.sub("<annotation.*", "", ink_file().read_text()))
    hand = Hand.enroll("new", "bare.inkml", text="the quick brown fox jumps over a very lazy dog today").hand
    assert len(hand.seen) >= 24


def test_an_accented_letter_is_not_taken_for_its_base(samples):
    assert Hand.enroll("new", *samples("garçon fané")).hand.seen == "afgnor"


@pytest.mark.parametrize(
    ("strokes", "cause"),
    [
        ([[[1, 1]]], "single point"),
        ([[[1, 1], [1, 1]], [[5, 2]]], "only points"),
        ([[[0, 0], [0, 9]]], "too little ink"),
    ],
)
def test_unusable_ink_makes_no_hand(strokes, cause):
    with pytest.raises(InkError, match=cause):
        Hand.enroll("new", Sample("greetings", Ink.from_strokes(strokes)))
    assert Store().names() == []


def test_style_does_not_depend_on_size_or_place(samples):
    lines = samples()
    small = Hand.enroll("small", *lines).hand.style
    large = Hand.enroll("large", *(Sample(s.text, Ink(s.ink.xy * 64 + 1024, s.ink.ends)) for s in lines)).hand.style
    assert np.allclose(small.writer, large.writer, atol=0.05)


def test_a_hand_takes_after_its_ink(samples):
    names = ["demo-print", "demo-italic", "demo-cursive"]
    originals = [Hand.load(name).style for name in names]
    for number, name in enumerate(names):
        style = Hand.enroll(f"copy{number}", *samples(PANGRAM, name)).hand.style
        assert np.argmin([np.linalg.norm(style.writer - original.writer) for original in originals]) == number
        assert style.habits.slant == pytest.approx(originals[number].habits.slant, abs=0.1)


@pytest.mark.parametrize(
    "name", ["unipen-lines.dat", "unipen-words.dat", "unipen-time-pressure.dat", "imadoc-words.inkml"]
)
def test_real_files_enrol(shared, name):
    done = Hand.enroll("real", shared / "data/ink-files" / name)
    assert done.added and not done.set_aside
    assert {"a", "n", "r"} <= set(done.hand.seen)
