import numpy as np
import pytest

from inkpad import Hand, Page, Store
from inkpad.hand.blending import Blend
from inkpad.hand.identifying import looks_like_someone_else, rank_hands
from inkpad.hand.teaching import teach
from inkpad.hand.traits import traits

NAMES = ("demo-print", "demo-cursive")


@pytest.fixture
def blend():
    return Blend([Hand.load(name) for name in NAMES])


@pytest.mark.parametrize("by", ["character", "writer"])
def test_a_blend_moves_from_one_hand_to_the_other(blend, by):
    hands = [blend.preview([1 - share, share], by) for share in (0, 0.5, 1)]
    strokes = [len(hand.write("minimum wages were common", seed=0).sheets[0].lines[0].ink.ends) for hand in hands]
    slants = [hand.style.habits.slant for hand in hands]
    assert strokes[0] >= strokes[1] > strokes[2] and slants == sorted(slants)


def test_the_ends_of_a_blend_by_character_are_the_hands_themselves(blend):
    assert np.allclose(blend.style([1, 0]).templates.points, blend.hands[0].style.templates.points)


def test_mixing_some_characters_leaves_the_rest(blend):
    first, mixed = blend.hands[0].style, blend.style([0, 1], only="e")
    for letter, same in (("a", True), ("e", False)):
        own, other = (style.templates.points[style.candidates(letter)[0, 0]] for style in (first, mixed))
        assert np.allclose(own, other) == same
    assert mixed.habits == first.habits


def test_the_command_stores_a_hand_between_the_two(run):
    assert "25% demo-print and 75% demo-italic" in run("blend", "new", "demo-print:1", "demo-italic:3").stdout
    low, new, high = (Hand.load(name).style.habits.slant for name in ("demo-print", "new", "demo-italic"))
    assert new == pytest.approx(low + 0.75 * (high - low), abs=0.07)
    assert "already a hand" in run("blend", "new", *NAMES).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["demo-print"], "2 to 6"),
        (["demo-print:1", "demo-round"], "every hand a share"),
        (["demo-print:-1", "demo-round:2"], "0 or more"),
        (["demo-print:nan", "demo-round:2"], "0 or more"),
        (["demo-print", "nobody"], "no hand called"),
        ([*NAMES, "--only", "é"], "ASCII"),
    ],
)
def test_a_bad_blend_makes_no_hand(run, arguments, cause):
    assert cause in run("blend", "new", *arguments).stderr
    assert Store().names() == []


def test_one_word_is_enough_to_name_a_demo_hand(samples):
    hands = [Hand.load(name) for name in Store().demo_names()]
    for hand in hands:
        assert rank_hands(samples("birthday", hand.name), hands)[0].hand is hand


def test_someone_elses_ink_is_doubted_but_not_a_little_of_it(mine, samples):
    text = "many happy returns of the day"
    assert looks_like_someone_else(samples(text, "demo-cursive"), mine)
    assert not looks_like_someone_else(samples(text), mine)
    assert not looks_like_someone_else(samples("many", "demo-cursive"), mine)


def test_identify_ranks_the_users_hands_and_passes_over_a_damaged_one(run, mine, samples, ink_file, home):
    Hand.enroll("joined", *samples(hand="demo-cursive"))
    (home / "hands/broken.hand").write_bytes(b"?")
    result = run("identify", ink_file("thank you", "demo-cursive"))
    assert [line.split()[1] for line in result.stdout.splitlines()] == ["joined", "mine"]
    assert "Left out broken" in result.stderr


def test_traits_tell_print_from_cursive():
    printed, cursive = (traits(Hand.load(name)) for name in NAMES)
    assert (printed["Kind"].split()[0], cursive["Kind"].split()[0]) == ("print", "cursive")
    assert float(printed["Pen lifts per word"]) > float(cursive["Pen lifts per word"]) + 1
    assert cursive["Slant"].endswith("right") and float(printed["x-height"].split()[0]) == pytest.approx(
        Page.size_mm, abs=0.3
    )


def test_a_blend_keeps_the_first_hands_accents_and_taught_characters(samples):
    mine = Hand.enroll("mine", *samples(), *samples("café née été")).hand
    mine = teach(mine, "☺", samples("&"))
    made = Blend([mine, Hand.load("demo-round")]).save("new", [1, 1])
    assert (made.style.taught, list(made.style.accents)) == ("☺", ["\u0301"])


def test_a_blend_keeps_a_shared_hands_taught_characters(mine, samples):
    teach(teach(mine, "☺", samples("&")), "@", samples("8")).export("shared.hand")
    shared = Hand.import_file("shared.hand")
    made = Blend([shared, Hand.load("demo-round")]).save("new", [9, 1])  # Another slant would shear it.
    assert made.style.taught == "☺" and "@" in made.seen
    before, after = (hand.style.drawings[hand.style.drawn.index("☺")] for hand in (shared, made))
    assert after == pytest.approx(before, abs=0.15)
