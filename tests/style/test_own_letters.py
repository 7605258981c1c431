from dataclasses import replace

import numpy as np
import pytest

from inkpad import Hand, Ink, Sample, missing_letters, seeding
from inkpad.align.accents import own_accents
from inkpad.align.cutting import Letter
from inkpad.align.extraction import DOUBT_CHANNEL, LETTER_CHANNEL, UNREAD, label_points
from inkpad.align.strays import drop_strays, return_marks
from inkpad.glyphs.drawings import draw
from inkpad.glyphs.schools import SCHOOLS
from inkpad.runtime.models import current_models
from inkpad.style.learning import read_sample
from inkpad.style.sharing import without_words
from inkpad.style.stand_ins import LOOPED
from inkpad.synthesis.choosing import choose_templates, runs_on
from inkpad.synthesis.spelled import spell
from inkpad.text.alphabet import CHARACTERS, EDGE, tokens


def choose(style, text, neatness=0.4):
    """The templates that write it, and whether each runs on from the one before."""
    words = text.split()
    spelled = spell(words, seeding.word_keys(words, 0), style.taught, style.habits.in_capitals)
    rows = choose_templates(style, spelled, neatness)
    return style.templates[rows], runs_on(style, rows, spelled.tokens)


def as_traced(sample, doubt):
    """As if from paper, with this doubt of each letter."""
    labels = label_points(sample.ink, read_sample(sample, 0, current_models()))
    channels = {LETTER_CHANNEL: labels, DOUBT_CHANNEL: np.take(doubt, labels.astype(int))}
    return replace(sample, ink=Ink(sample.ink.xy, sample.ink.ends, channels))


@pytest.fixture
def cursive(samples):
    return Hand.enroll("cursive", *samples(hand="demo-cursive")).hand


def test_a_word_that_the_person_wrote_keeps_its_own_joins(cursive):
    chosen, in_run = choose(cursive.style, "brown today over", neatness=0)
    assert chosen.own.all() and in_run.sum() >= 9


def test_no_two_uses_of_an_own_word_are_alike(cursive):
    words = cursive.writer(0).write(["brown"] * 6, seeding.word_keys(["brown"] * 6, 0))
    assert len({round(word.width, 3) for word in words}) == 6


def test_a_shared_style_has_the_letters_but_not_the_words(cursive):
    shared = without_words(cursive.style)
    assert shared.seen == cursive.style.seen and not choose(shared, "the quick brown fox")[1].any()
    own = shared.templates[shared.templates.own]
    assert {*own.before, *own.after} == {-1, EDGE}
    exits = own.points[np.arange(len(own)), own.exit_point, 1][own.joined_out]
    assert not np.isin(exits, own.points[own.joined_in, 0, 1]).any()


def test_an_ornate_capital_is_kept_though_it_reads_badly(samples):
    [line] = samples("reat lakes and rivers", "demo-cursive")
    left, bottom = line.ink.xy[:, 0].min(), np.percentile(line.ink.xy[:, 1], 92)
    capital = draw(SCHOOLS["American"]["G"]).points[0] @ [[2.8, 0], [1, -2.8]] + [left - 4, bottom]
    labels = label_points(line.ink, read_sample(line, 0, current_models())) + 1
    labels = np.append(np.zeros(len(capital)), labels)
    ink = Ink.from_strokes([capital, *line.ink.strokes])
    ink = replace(ink, channels={LETTER_CHANNEL: labels, DOUBT_CHANNEL: 3.0 * (labels == 0)})
    hand = Hand.enroll("ornate", Sample("Great lakes and rivers", ink)).hand
    assert "G" in hand.seen and choose(hand.style, "Grandma")[0].own[0]
    assert not choose(hand.style, "GOOD")[0].own[0]


def test_a_letter_whose_label_is_a_guess_is_never_written(samples):
    [line] = samples("the quick fox")
    style = Hand.enroll("guessed", as_traced(line, [0, UNREAD, *[0] * 9])).hand.style
    assert choose(style, "the", neatness=0)[0].own.tolist() == [True, False, True]


def test_unseen_capitals_follow_the_kind_of_hand(cursive, mine):
    assert (choose(cursive.style, "Dear Love")[0].blockiness[[0, 4]] == LOOPED).all()
    assert LOOPED not in choose(cursive.style, "DL5 2DL")[0].blockiness
    assert LOOPED not in mine.style.templates.blockiness


def test_made_up_digits_differ_between_hands(samples, mine):
    other = Hand.enroll("other", *samples(hand="demo-round")).hand
    ours, theirs = (choose(hand.style, "23456789")[0].points for hand in (mine, other))
    apart = np.abs(ours - theirs).mean((1, 2))
    assert apart.min() > 0.02 and apart.mean() > 0.08


def test_someone_who_copies_in_capitals_is_written_in_capitals(samples):
    lines = [replace(line, text=line.text.lower()) for line in samples("THE QUICK BROWN FOX\nHAS A LAZY DOG")]
    hand = Hand.enroll("block", *lines).hand
    chosen = choose(hand.style, "Dear Sarah")[0]
    assert "".join(CHARACTERS[token] for token in chosen.token) == "DEARSARAH" and chosen.own.all()
    assert missing_letters(hand, "Dear jam").characters == "JM"


@pytest.mark.parametrize("hand", ["demo-cursive", "demo-italic"])
def test_an_address_has_no_bare_stroke_for_an_i_or_a_one(hand):
    chosen = choose(Hand.load(hand).style, "Ian Ives, Ilford IG21 1LL")[0]
    width, height = np.ptp(chosen.points[np.isin(chosen.token, tokens("I1"))], axis=1).T
    assert len(width) == 6 and (width > 0.25 * height).all()


def test_the_missing_letters_are_asked_for_in_the_cards_own_words(mine, samples, run):
    text = "Dear [[underline: Grandma]], see you on 7 May. [[Zed]]"
    missing = missing_letters(mine, text)
    assert (missing.characters, missing.line) == ("DGM7", "Dear Grandma 7 May")
    assert "D G M 7" in run("write", "Dear Grandma, on 7 May", "-o", "card.svg").output
    assert not missing_letters(Hand.enroll("mine", *samples(missing.line)).hand, text).characters
    assert not missing_letters(Hand.load("demo-print"), "&").characters


def test_a_dot_goes_back_to_its_i_and_dirt_is_dropped():
    strokes = [np.linspace(*ends, 20) for ends in ([(0, 1), (0, 0)], [(1, 1), (1.4, 0)])]
    xy = np.vstack([*strokes, [(0.3, 1.6), (0.35, 1.6)], [(1.2, -1), (1.25, -1)]])
    stem, body, dot, dirt = np.split(np.arange(len(xy)), [20, 40, 42])
    i, n = (
        Letter(int(token), pieces, []) for token, pieces in zip(tokens("in"), ([stem], [body, dot, dirt]), strict=True)
    )
    return_marks([i, n], xy)
    drop_strays([i, n], xy)
    assert [[stroke[0] for stroke in letter.strokes()] for letter in (i, n)] == [[0, 40], [20]]


@pytest.mark.parametrize(("path", "kept"), [("-.15,1.3 .25,1.7", 1), ("-.3,1.3 0,1.7 0,1.7 .3,1.3", 0)])
def test_an_accent_that_looks_like_another_is_not_learned(path, kept):
    assert len(own_accents(draw(f".4,.8 -.4,.6 0,0 .4,1 .4,0 | {path}"), ["\u0301"])) == kept


def test_symbols_are_doodled_and_not_equal_is_no_z():
    writer, signs = Hand.load().writer(), ["✓", "😊", "★", "●", "→", "₹", "⅓", "₂", "π", "≤", "√", "™", "\u02bb", "≠"]
    writer.check(" ".join(signs))
    *_, unequal = writer.write(signs, seeding.word_keys(signs, 0))
    assert len(unequal.ink.strokes) == 3 and np.ptp(unequal.ink.xy[:, 1]) > 1.4


def test_a_traced_page_of_capitals_is_known_by_its_look(samples):
    [line] = samples("THE BROWN DOG RAN AND HID UNDER THE BED")
    hand = Hand.enroll("block", replace(as_traced(line, [1.0] * 40), text=line.text.lower())).hand
    assert hand.style.habits.in_capitals and set("THEBROWNDG") <= set(hand.seen)


@pytest.mark.parametrize(("doubt", "moved"), [(1.0, True), (0.0, False)])
def test_a_stroke_goes_back_to_its_letter_unless_a_person_made_the_cut(samples, doubt, moved):
    [line] = samples("silver shoes")
    traced = as_traced(line, [doubt] * 11)
    labels = traced.ink.channels[LETTER_CHANNEL]
    labels[labels == 2] = 3
    found = [origin.letter for row in read_sample(traced, 0, current_models()) for origin in row.origins]
    assert (2 in found) == moved


def test_someone_who_leaves_dots_off_is_dotted_only_when_neat(samples):
    [line] = samples("in this mini mill it is", "demo-print")
    bare = Ink.from_strokes([stroke for stroke in line.ink.strokes if np.ptp(stroke, axis=0).max() > 0.9])
    hand = Hand.enroll("bare", replace(line, ink=bare)).hand
    hurried, neat = (hand.writer(dial).write(["i"] * 9, seeding.word_keys(["i"] * 9, 0)) for dial in (0, 0.4))
    assert {len(word.ink.strokes) for word in neat} == {2} and 1 in {len(word.ink.strokes) for word in hurried}
