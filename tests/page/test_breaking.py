"""Where lines end, and how lists and tables are lined up."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkpad import Hand, Page, Scribe, TextError, load_template
from inkpad.text.breaks import parts_of

WIDTHS = range(44, 120, 3)


def lines_of(text, width, seed=0, hand="demo-mixed", **settings):
    page = Page(f"{width}x900", margin_mm=4, **settings)
    return Hand.load(hand).write(text, page, seed=seed).sheets[0].lines


def test_no_line_starts_with_closing_punctuation_or_ends_with_an_opening():
    text = "Où es-tu ce soir ? Viens ! Il a dit : « oui » ; puis ( enfin ) 20 % \u2013 non ... ¿ qué tal ?"
    for width in range(30, 100, 3):
        lines = [line.text for line in lines_of(text, width, width)]
        assert " ".join(lines) == text
        assert not [line for line in lines if line[0] in "?!:;»)%.\u2013" or line[-1] in "«(¿"]


@given(st.text("ab-/.,(\u0301", min_size=1, max_size=40), st.integers(1, 12))
def test_a_word_is_cut_into_parts_that_fit_and_nothing_is_lost(word, length):
    parts = parts_of(word, length)
    assert "".join(parts) == word and all(0 < len(part) <= length for part in parts)


def test_a_long_word_is_cut_at_its_own_hyphens():
    assert parts_of("Stratford-upon-Avon,", 16) == ["Stratford-upon-", "Avon,"]
    assert parts_of("lovely,", 6) == ["lovel", "y,"]


def test_no_short_last_word_is_left_alone():
    broken = [[line.text for line in lines_of("With love from us all", width, width)] for width in WIDTHS]
    assert not [lines for lines in broken if lines[-1] == "all"]
    assert ["With love", "from us all"] in broken


@pytest.mark.parametrize("names", ["Rupert & Alice", "Rupert and Alice", "Mrs. Whitby"])
def test_names_stay_together(names):
    broken = [lines_of(f"With all our love from {names}", width, width) for width in range(80, 150, 4)]
    assert sum(len(lines) > 1 for lines in broken) > 5
    assert all(lines[-1].text.endswith(names) for lines in broken)


@pytest.mark.parametrize(
    "table",
    [
        "Who\tAge\tTown\nBo\t7\tRye\nAlexandrina\t102\tEly",
        "Who\t\tAge\tTown\nBo\t\t\t7\tRye\nAlexandrina\t102\t\tEly",
    ],
)
def test_tabs_line_up_in_columns(table):
    lines = lines_of(table, 150)
    assert np.ptp([[word.left_mm for word in line.words] for line in lines], axis=0).max() < 3
    assert all(a.right_mm + 2 < b.left_mm for line in lines for a, b in pairwise(line.words))


def test_an_empty_cell_keeps_its_column():
    full, gapped = lines_of("one\ttwo\tthree\nfour\t\tsix", 150)
    assert gapped.words[1].left_mm == pytest.approx(full.words[2].left_mm, abs=3)


def test_a_table_wider_than_the_page_stays_on_it():
    lines = lines_of("alpha\tbeta\tgamma\tdelta\tepsilon\n" * 3, 60)
    assert max(line.ink.xy[:, 0].max() for line in lines) < 56
    assert sum(len(line.words) for line in lines) == 15


@pytest.mark.parametrize("bullet", ["   - ", "12. ", "b) ", "•\t", "Monday\t"])
def test_a_wrapped_item_hangs_under_its_text(bullet):
    first, *later = lines_of(bullet + "we shall walk over the hill and down to the mill for our tea", 90)
    assert later and all(line.words[0].left_mm == pytest.approx(first.words[1].left_mm, abs=3) for line in later)


def test_an_indented_paragraph_wraps_to_the_margin():
    first, second, *_ = lines_of("\tWe shall walk over the hill and down to the mill for our tea", 90)
    assert second.words[0].left_mm < first.words[0].left_mm - 6


def test_whether_a_text_fits_does_not_depend_on_the_seed():
    scribe, tag = Scribe(Hand.load("demo-mixed")), load_template("gift-tag")

    def fits(words, seed):
        try:
            return bool(scribe.fill(tag, "many happy returns " * words, seed))
        except TextError:
            return False

    most = next(words for words in range(2, 30) if not fits(words + 1, 0))
    assert all(fits(most, seed) and not fits(most + 1, seed) for seed in range(1, 9))


def test_long_address_lines_use_the_room_and_then_wrap():
    scribe, envelope = Scribe(Hand.load("demo-print")), load_template("envelope-c6")
    long = "Professor Wilhelmina Montgomery"
    for name, rows in ((long, 3), (f"{long} and the Honourable Bartholomew Featherstonehaugh", 4)):
        card = scribe.fill(envelope, dict.fromkeys(("address", "sender"), f"{name}\n1 Mill Lane\nRye"), 1)
        [address], [sender] = card.blocks["address"], card.blocks["sender"]
        assert len(address.lines) >= rows and len(sender.lines) >= rows and address.page.size_mm > 1.6
        x = np.concatenate([line.ink.xy[:, 0] for line in card.face().lines])
        assert x.min() > 8 and x.max() < 162 * 0.92
