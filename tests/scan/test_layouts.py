import cv2
import numpy as np
import pytest

import inkpad
from fake_paper import NOTE, page_of, pasted, photographed, samples_in, save
from inkpad.scan.paper.framing import flatten
from inkpad.scan.pictures import Picture
from inkpad.scan.sign_offs import is_sign_off

LINES = NOTE.splitlines()
LEFT, RIGHT = (
    "two cups of flour\none pound of butter\nthree large eggs",
    "a pinch of salt\nsome warm water\nhalf a lemon",
)


def texts(rgb, text=NOTE):
    return [sample.text for sample in samples_in(save(rgb, "page.jpg", quality=92), text)]


def grain(shape, size, seed=0):
    rough = np.random.default_rng(seed).normal(size=(shape[0] // size[0] + 2, shape[1] // size[1] + 2))
    return cv2.resize(rough.astype(np.float32), shape[1::-1], interpolation=cv2.INTER_CUBIC)[..., None]


def on_wood_under_a_thumb():
    page = np.pad(page_of(per_mm=20, pen=8), ((200, 700), (150, 150), (0, 0)), "edge")
    photo = (np.array([150, 105, 60]) * (1 + 0.16 * grain((3024, 4032), (9, 300)))).clip(0, 255).astype(np.uint8)
    photo[700 : 700 + len(page), 600 : 600 + page.shape[1]] = page
    return cv2.ellipse(photo, (650, 1750), (420, 150), -20, 0, 360, (205, 150, 125), -1)


def curled():
    page = np.pad(page_of(), ((80, 80), (0, 0), (0, 0)), "edge")
    y, x = np.indices(page.shape[:2], np.float32)
    return cv2.remap(page, x, y - 160 * (x / x.max() - 0.4) ** 2, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def stained_and_showing_through():
    page = page_of()
    back = cv2.resize(page_of(LEFT, "demo-cursive"), page.shape[1::-1])[:, ::-1] / 255
    stains = np.where(grain(page.shape, (90, 90)) > 0.8, [0.95, 0.85, 0.65], 1)
    return (page * (0.78 + 0.22 * cv2.GaussianBlur(back, (0, 0), 1.5)) * stains).astype(np.uint8)


def pencil():
    page = page_of(colour=(165, 160, 150), paper=(225, 210, 180))
    return (page[0, 0] + (page - page[0, 0].astype(float)) * (1 + 0.4 * grain(page.shape, (2, 2))).clip(0)).astype(
        np.uint8
    )


PICTURES = {
    "twelve megapixels, on wood, under a thumb": on_wood_under_a_thumb,
    "curled": curled,
    "faded": lambda: page_of(colour=(208, 214, 226), paper=(224, 224, 220)),
    "pencil": pencil,
    "stained, and showing through": stained_and_showing_through,
}


@pytest.mark.parametrize("kind", PICTURES)
def test_every_word_is_found_in_a_picture_as_people_have_them(kind):
    assert texts(PICTURES[kind]()) == LINES


def test_columns_are_read_down_and_then_across():
    left = page_of(LEFT)
    card = pasted((1300, 330), (left, 0, 0), (page_of(RIGHT), left.shape[1], 0))
    assert texts(card, f"{LEFT}\n{RIGHT}") == [*LEFT.splitlines(), *RIGHT.splitlines()]


def test_amounts_are_read_across_with_what_they_measure():
    amounts = page_of("two\none\nsix")
    card = pasted((800, 330), (amounts, 0, 0), (page_of(RIGHT), amounts.shape[1] - 30, 0))
    assert [line.split()[0] for line in inkpad.read(save(card)).text.splitlines()] == ["two", "one", "six"]


def test_a_postcard_gives_its_sideways_message_and_its_address():
    message, address = np.rot90(page_of(LEFT)), page_of(RIGHT)
    card = pasted((1000, 620), (message, 0, 0), (address, 400, 250))
    card[30:-30, 380:382] = 60
    assert texts(card, f"{LEFT}\n{RIGHT}") == [*LEFT.splitlines(), *RIGHT.splitlines()]
    assert texts(card, RIGHT) == RIGHT.splitlines()


def test_a_sheet_on_a_table_is_laid_flat_but_a_panel_with_writing_outside_it_is_not_cut_out():
    page = np.pad(page_of(), ((150, 150), (0, 0), (0, 0)), "edge")
    photo = Picture("photo", photographed(page))
    assert flatten(photo).rgb.size < 0.7 * photo.rgb.size
    card = pasted((1300, 900), (page_of(paper=(150, 190, 150)), 0, 700))
    card[100 : 100 + len(page), 200 : 200 + page.shape[1]] = page
    assert flatten(picture := Picture("card", card)) is picture


@pytest.mark.parametrize("suffix", ["webp", "avif", "bmp", "jfif"])
def test_a_picture_enrols_in_any_format(run, suffix):
    assert (
        "Traced 1 words" in run("enroll", "gran", save(page_of("birthday"), f"a.{suffix}"), "--text", "birthday").output
    )


def test_sign_offs_are_told_from_sentences():
    assert all(map(is_sign_off, ["Love, Gran", "With all my love", "Je t'embrasse", "Liebe Grüße", "Un abrazo"]))
    assert not any(map(is_sign_off, ["Lovely weather", "love the garden", "I love you", "Yourself"]))
