import string

import cv2
import numpy as np
import pytest

from inkpad import Hand, InkError, Page, teach
from inkpad.app.screens.hands.teaching import TeachScreen
from inkpad.runtime.models import current_models
from inkpad.scan.forms import read_form
from inkpad.scan.pictures import Picture

BOX, SMALL = 130, string.ascii_lowercase


def form(characters=SMALL, gap=20, guidelines=False):
    """Seven boxes to a row. With `guidelines`, each has a label in its corner too."""
    paper, hand = np.full((900, 1200, 3), 255, np.uint8), Hand.load("demo-print")
    for number, character in enumerate(characters.ljust(28)):
        corner = 80 + np.array([number % 7, number // 7]) * (BOX + gap)
        if guidelines:
            for y in (50, 85):
                cv2.line(paper, corner + [0, y], corner + [BOX, y], (205, 205, 205), 2)
            cv2.putText(paper, "x", corner + [10, 24], cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 0, 0), 2)
        cv2.rectangle(paper, corner, corner + BOX, (0, 0, 0), 2)
        if character != " ":
            ink = hand.write(character, Page("none"), neatness=1, seed=0).sheets[0].lines[0].ink
            middle = (ink.xy.min(0) + ink.xy.max(0)) / 2
            strokes = [np.rint((xy - middle) * 11 + corner + BOX / 2).astype(np.int32) for xy in ink.strokes]
            cv2.polylines(paper, strokes, False, (20, 40, 150), 3, cv2.LINE_AA)
    return paper


def read(paper, text=None):
    samples = read_form(Picture("the form", np.ascontiguousarray(paper)), text, current_models())
    return samples and "".join(sample.text for sample in samples).replace(" ", "")


def test_a_form_enrols_in_its_own_ink(run):
    cv2.imwrite("form.png", form()[..., ::-1])
    assert run("enroll", "boxes", "form.png", "--text", " ".join(SMALL)).exit_code == 0
    hand = Hand.load("boxes")
    red, _, blue = hand.page().rgb
    assert hand.seen == SMALL and blue > 2 * red


def test_guidelines_and_labels_are_not_learned():
    plain, ruled = (read_form(Picture("", form(gap=0, guidelines=on)), SMALL, current_models()) for on in (False, True))
    assert ruled[0].text == plain[0].text and abs(len(ruled[0].ink.ends) - len(plain[0].ink.ends)) <= 3


def test_a_photo_may_be_sideways_and_askew():
    corners = np.float32([[0, 0], [1200, 0], [1200, 900], [0, 900]])
    tilt = cv2.getPerspectiveTransform(corners, corners + np.float32([[60, 20], [-50, 60], [0, 0], [10, -40]]))
    assert read(np.rot90(cv2.warpPerspective(form(), tilt, (1200, 900), borderValue=(90, 70, 50))), SMALL) == SMALL


def test_empty_boxes_may_be_named_or_not():
    paper, filled = form(SMALL.replace("c", " ")), SMALL.replace("c", "")
    assert read(paper, SMALL) == read(paper, filled) == filled


def test_only_a_usual_order_needs_no_transcript():
    assert read(form()) == SMALL and read(form(SMALL.upper())) == SMALL.upper()
    with pytest.raises(InkError, match="needs a transcript"):
        read(form(SMALL[::-1]))


@pytest.mark.parametrize("text", [SMALL[1:], SMALL.replace("r", "")])
def test_a_transcript_that_is_out_of_step_is_refused(text):
    with pytest.raises(InkError, match="26 of its 28 boxes"):
        read(form(), " ".join(text))


@pytest.mark.parametrize("side", [30, 45, 59, 90])
def test_writing_on_squared_paper_is_no_form(side):
    Hand.load("demo-mixed").write("with love from all of us here\n" * 6, Page("none", size_mm=3), seed=0).save("a.png")
    paper = cv2.imread("a.png")
    for offset in range(2):
        paper[offset::side], paper[:, offset::side] = 150, 150
    assert read(paper) is None


def test_a_character_is_taught_from_its_picture(mine, run):
    paper = np.full((300, 300, 3), 240, np.uint8)
    cv2.polylines(paper, [np.array([[50, 150], [110, 240], [250, 50]])], False, (30, 30, 30), 9, cv2.LINE_AA)
    cv2.imwrite("tick.png", paper)
    assert "from 1 sample" in run("teach", "mine", "✓", "tick.png").output
    [stroke] = Hand.load("mine").samples[-1].ink.strokes
    shape = (stroke - stroke.min(0)) / np.ptp(stroke, axis=0)
    np.testing.assert_allclose(shape[[0, shape[:, 1].argmax(), -1]], [[0, 0.53], [0.3, 1], [1, 0]], atol=0.06)
    cv2.imwrite("blank.png", paper[:30, :30])
    with pytest.raises(InkError, match="blank"):
        teach(mine, "✓", ["blank.png"])


def test_the_app_takes_a_form_and_a_picture_of_a_character(drive, tmp_path):
    cv2.imwrite("form.png", form())
    cv2.imwrite("sign.png", cv2.circle(np.full((99, 99), 255, np.uint8), (50, 50), 30, 0, 3))
    driver = drive()
    driver.drop(tmp_path / "form.png")
    driver.click("Learn the handwriting")
    driver.key("return")
    driver.app.show(TeachScreen(driver.app, "☀"))
    driver.drop(tmp_path / "sign.png")
    assert set(driver.app.hand.seen) >= set(SMALL) and "☀" in driver.app.hand.style.taught
