import shutil
import sys
from pathlib import Path

import click
import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from fake_paper import NOTE, page_of, pasted, save
from inkpad import Hand, Ink, Sample, sort_writing
from inkpad.align.extraction import DOUBT_CHANNEL, LETTER_CHANNEL, UNREAD
from inkpad.errors import SeveralWritersError
from inkpad.hand.shoebox import believing, piles
from inkpad.hand.shoebox.believing import believed
from inkpad.hand.shoebox.doubts import corrected, find_doubts
from inkpad.scan import samples as scan_samples
from inkpad.scan.traced import Guess, TracedLine

OTHER = "We are having a wonderful time here\nand the weather has been very good"
LONG = "\n".join([NOTE, OTHER] * 6)


@pytest.fixture
def folder():
    """Two pages by one writer, and one by another."""
    Path("box/.thumbnails").mkdir(parents=True)
    for name, text, hand in (("a", NOTE, "demo-print"), ("b", OTHER, "demo-print"), ("c", NOTE, "demo-cursive")):
        save(page_of(text, hand), f"box/{name}.png")
    shutil.copy("box/c.png", "box/.thumbnails/d.png")
    return Path("box")


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr(click.testing._NamedTextIOWrapper, "isatty", lambda stream: stream is sys.stdin)
    monkeypatch.setattr(click, "launch", lambda path: shutil.copy(path, "shown.png"))


def sources(box):
    return [[Path(source).stem for source in pile.sources] for pile in box.piles]


def test_a_picture_needs_no_transcript_and_no_letter_is_learned_under_another_name(run, home):
    output = run("enroll", "gran", save(page_of())).output
    seen = set(Hand.load("gran").seen)
    assert len(seen & set(NOTE)) >= 15
    assert not {character for character in seen if character.isalnum()} - set(NOTE)
    assert "Still wanted: the capitals A B" in output
    assert not list((home / "reading").rglob("*"))


def test_a_transcript_given_later_frees_the_letters_that_were_in_doubt(monkeypatch):
    def unread(done):
        return sum((sample.ink.channels[DOUBT_CHANNEL] == UNREAD).sum() for sample in done.hand.samples)

    monkeypatch.setattr(believing, "SURE", 1)
    assert unread(Hand.enroll("gran", save(page_of()))) > 0
    assert unread(Hand.enroll("gran", "page.png", text=NOTE)) == 0
    assert unread(Hand.enroll("gran", "page.png")) == 0


def test_a_folder_is_sorted_by_writer_and_what_is_no_use_is_named(folder):
    Path("box/torn.jpg").write_bytes(b"\xff\xd8\xff" + bytes(99))
    save(cv2.resize(np.rot90(page_of()), None, fx=1.3, fy=1.3), "box/copy.jpg")
    shares = []
    with sort_writing(folder, progress=shares.append) as box:
        assert sources(box) == [["a", "b"], ["c"]]
        assert [note.split()[0] for note in box.passed_over] == [str(folder / "copy.jpg"), str(folder / "torn.jpg")]
        assert np.asarray(box.piles[1].picture()).min() < 100
    assert shares == sorted(shares)
    assert shares[-1] > 0.9


def test_with_nobody_to_ask_the_other_writer_is_left_out(run, folder):
    assert "Left out as someone else's" in run("enroll", "gran", folder).output
    assert len(Hand.load("gran").samples) == 4


def test_each_writer_is_shown_and_named_at_a_terminal(run, folder, terminal):
    run("enroll", "gran", folder, input="\nnot/a/name\ngrandad\n")
    assert [len(Hand.load(name).samples) for name in ("gran", "grandad")] == [4, 2]
    assert Image.open("shown.png").width > 1000


def test_a_card_signed_by_two_is_not_mixed(run):
    card = pasted((900, 620), (page_of(NOTE), 0, 0), (page_of(OTHER, "demo-cursive"), 60, 330))
    refused = run("enroll", "gran", save(card))
    assert refused.exit_code == 1
    assert "2 writers" in refused.output
    run("enroll", "gran", "page.png", "--writer", "1")
    assert len(Hand.load("gran").samples) == 2


def test_reading_that_was_stopped_carries_on_from_there(folder, home, monkeypatch):
    def stop(share):
        if share > 0.6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sort_writing(folder, progress=stop)
    kept = [path for path in (home / "reading").rglob("*") if path.is_file()]
    assert [path.stat().st_mode & 0o077 for path in kept] == [0, 0]
    kept[0].write_bytes(b"damaged")
    read, trace = [], scan_samples.trace_picture
    monkeypatch.setattr(scan_samples, "trace_picture", lambda *given: read.append(given[0].name) or trace(*given))
    with sort_writing(folder) as box:
        assert sources(box) == [["a", "b"], ["c"]]
    assert len(read) == 2


def test_only_so_much_of_a_large_box_is_learned_from(folder, monkeypatch):
    monkeypatch.setattr(piles, "MOST_PAPER_LETTERS", 20)
    done = Hand.enroll("gran", folder)
    assert done.added == 2
    assert "were not needed" in done.notes[-1]


def test_a_sign_off_is_offered_and_kept_with_the_name_under_it(run):
    text = f"{NOTE}\nWith love\nGran"
    assert "--sign-offs keeps it" in run("enroll", "gran", save(page_of(text)), "--text", text).output
    assert not Hand.load("gran").phrases
    run("enroll", "gran", "page.png", "--text", text, "--sign-offs")
    assert Hand.load("gran").write("[[With love Gran]]").sheets[0].lines[0].pasted


def printed():
    image = Image.new("RGB", (900, 300), "white")
    ImageDraw.Draw(image).text((40, 40), f"{NOTE}\n{OTHER}", "black", ImageFont.load_default(40))
    return np.array(image)


def shapes():
    rng, rgb = np.random.default_rng(0), np.full((600, 800, 3), 240, np.uint8)
    for x, y, size in rng.integers(20, 580, (60, 3)).tolist():
        cv2.circle(rgb, (x + 100, y), size // 8, (90, 40, 40), 2)
    return rgb


@pytest.mark.parametrize("make", [printed, shapes])
def test_a_picture_with_no_handwriting_gets_one_message_and_changes_nothing(run, mine, home, make):
    before = {path: path.read_bytes() for path in home.rglob("*.hand")}
    result = run("enroll", mine.name, save(make()))
    assert (result.exit_code, len(result.output.splitlines())) == (1, 1)
    assert "no handwriting" in result.output
    assert {path: path.read_bytes() for path in home.rglob("*.hand")} == before


def test_two_writers_in_a_first_enrolment_are_refused(run, ink_file, home):
    own, stranger = ink_file(LONG), ink_file(OTHER, "demo-cursive")
    result = run("enroll", "gran", own, stranger)
    assert result.exit_code == 1
    assert "--writer" in result.output
    with pytest.raises(SeveralWritersError):
        Hand.enroll("gran", own, stranger)
    assert not list(home.rglob("*.hand"))


def test_a_stranger_is_not_added_unasked(run, ink_file):
    run("enroll", "gran", ink_file(NOTE))
    stranger = ink_file(OTHER, "demo-cursive")
    assert run("enroll", "gran", stranger).exit_code == 1
    assert "Left out" in run("enroll", "gran", ink_file(OTHER, seed=1), stranger).output
    assert len(Hand.load("gran").samples) == 4
    run("enroll", "gran", stranger, "--writer", "all")
    assert len(Hand.load("gran").samples) == 6


def test_a_stranger_at_the_end_of_a_long_file_is_found(samples, monkeypatch, ink_file):
    own, stranger = samples(LONG), samples(f"{NOTE}\n{OTHER}", "demo-cursive")
    monkeypatch.setattr("inkpad.hand.shoebox.finds.read_note", lambda *_: own + stranger)
    assert Hand.enroll("gran", ink_file()).hand.samples == own


def line_of(text, sureness, confidence=-0.05):
    letters = np.arange(len(text.replace(" ", "")), dtype=float)
    points = np.column_stack([letters, letters % 2, letters, np.full(len(letters), -confidence)])
    sample = Sample(text, Ink.from_strokes([points], [LETTER_CHANNEL, DOUBT_CHANNEL]))
    looks = np.eye(128)[[ord(character) for character in text.replace(" ", "")]]
    return TracedLine(sample, guesses=tuple(map(Guess, sureness)), looks=looks)


def test_only_doubtful_words_that_would_add_a_letter_are_asked_about():
    lines = [line_of("the heat", (0.99, 0.99)), line_of("Quat that Zeta", (0.1, 0.1, 0.1), -2)]
    sure = believed(lines)
    assert sure[0].all()
    assert not sure[1][[0, 1, 8]].any()
    assert sure[1].sum() > believed(lines[1:])[0].sum()  # The sure words bear out letters like their own.
    assert [(doubt.text, doubt.adds) for doubt in find_doubts(lines, sure, "Z")] == [("Quat", "Qu")]


@pytest.mark.parametrize(
    ("answer", "labels", "unread"),
    [
        ("Hlary", [0, 1, 2, 3, 4, 5, 6, 7], []),
        ("Mary", [0, 1, 2, 2, 3, 4, 5, 6], []),
        ("Illary", [0, 1, 2, 4, 5, 6, 7, 8], [2, 3]),
    ],
)
def test_an_answer_relabels_only_the_ink_that_it_surely_can(answer, labels, unread):
    ink = (sample := corrected(line_of("to Ilary x", (1, 0, 1)).sample, 1, answer)).ink
    assert sample.text == f"to {answer} x"
    assert ink.channels[LETTER_CHANNEL].tolist() == labels
    assert np.flatnonzero(ink.channels[DOUBT_CHANNEL] == UNREAD).tolist() == unread
