from dataclasses import replace

import numpy as np
import pytest

from inkpad.align.extraction import label_points
from inkpad.errors import HandError
from inkpad.hand.enrolment import Learner, add_samples
from inkpad.hand.gallery import own_glyphs
from inkpad.hand.record import Record, Session
from inkpad.runtime.models import current_models


def enrolled(samples):
    return add_samples(Record(), samples, current_models())[0]


def sample_glyphs(sample, models):
    return own_glyphs(Record((Session(None, (sample,)),)), models)


def labelled(sample, labels):
    return replace(sample, ink=replace(sample.ink, channels={"LETTER": labels}))


def test_the_gallery_shows_each_letter_and_which_are_templates(samples):
    record = enrolled(samples())
    glyphs = own_glyphs(record, current_models())
    assert "".join(glyph.character for glyph in glyphs) == "thequickbrownfoxjumpsoveraverylazydogtoday"
    assert {glyph.sample for glyph in glyphs} == {0, 1}
    assert sum(glyph.used for glyph in glyphs) == record.style.templates.own.sum()


@pytest.mark.parametrize("hand", ["demo-print", "demo-cursive"])
def test_a_struck_letter_leaves_the_style_and_its_neighbours_stay(samples, hand):
    first, second = samples(hand=hand)
    [c] = [glyph for glyph in sample_glyphs(first, current_models()) if glyph.character == "c"]
    record = enrolled([replace(first, struck=(c.span,)), second])
    assert "c" in enrolled([first, second]).style.seen and "c" not in record.style.seen
    assert [(g.character, g.used) for g in own_glyphs(record, current_models()) if g.struck] == [("c", False)]


def test_striking_every_letter_is_refused(samples):
    [line] = samples("the quick fox")
    with pytest.raises(HandError, match="struck"):
        enrolled([replace(line, struck=((0, len(line.ink.xy)),))])


@pytest.mark.parametrize("hand", ["demo-print", "demo-cursive"])
def test_a_letter_channel_decides_the_cuts(samples, hand):
    [line], models = samples("a little café today", hand), current_models()
    found, labels = sample_glyphs(line, models), label_points(line.ink, Learner(models).read(line))
    again = sample_glyphs(labelled(line, labels), models)
    assert [len(glyph.ink.ends) for glyph in again] == [len(glyph.ink.ends) for glyph in found]
    assert np.abs(np.subtract([g.span for g in again], [g.span for g in found])).max() <= 2
    merged = sample_glyphs(labelled(line, np.where(labels == 6, 5, labels)), models)
    assert "".join(glyph.character for glyph in merged) == "".join(g.character for g in found).replace("e", "", 1)
    assert len(merged) == len(found) - 1 > 12
