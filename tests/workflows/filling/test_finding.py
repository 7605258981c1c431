"""Finding the lines and boxes of forms that have no fields."""

import numpy as np
import pytest

import fake_forms
from inkpad import Hand, fill_form, read_form


def test_a_flat_pdf_has_its_blanks_and_their_labels_found():
    blanks = read_form(fake_forms.flat()).blanks
    assert [(own.kind, own.label) for own in blanks] == [own[:2] for own in fake_forms.FLAT]
    corners = [(own.spots[0].left, own.spots[0].bottom) for own in blanks]
    assert np.abs(np.subtract(corners, [own[2:] for own in fake_forms.FLAT])).max() < 1.5
    assert (blanks[2].cells, len(blanks[6].spots)) == (7, 3)


@pytest.mark.parametrize("seed", range(2))
def test_a_photo_has_the_same_blanks(seed):
    blanks = read_form(fake_forms.photo(fake_forms.flat(), seed=seed)).blanks
    assert [own.kind for own in blanks] == [own[0] for own in fake_forms.FLAT]


def test_what_is_filled_in_is_no_longer_blank():
    answers = {"Name": "Ada King", "Postcode": "YO1 7HH", "bus": True, "Doctor": "Dr Shah"}
    fill_form(Hand.load(), fake_forms.flat(), answers, seed=0).save("out.pdf")
    assert [own.name for own in read_form("out.pdf").blanks if own.name in ("Name", "Bus", "Doctor", "Walk")] == [
        "Walk"
    ]
