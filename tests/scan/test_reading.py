import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw
from rapidfuzz.distance import Levenshtein

import inkpad
from fake_paper import NOTE, page_of, photographed, save

OTHER = "We hope to see you in the spring"


def error(read, written):
    return Levenshtein.normalized_distance(read.lower(), written.lower())


@pytest.mark.parametrize("hand", ["demo-print", "demo-cursive"])
def test_a_photo_is_read_a_line_for_each_line(run, hand):
    lines = run("read", save(photographed(page_of(hand=hand)))).stdout.splitlines()
    assert len(lines) == 2
    assert error("\n".join(lines), NOTE) < 0.1


def test_a_folder_is_read_in_order_and_its_bad_file_is_passed_over(run):
    Path("box").mkdir()
    save(page_of(), "box/a.png")
    Path("box/b.jpg").write_bytes(b"not a picture")
    save(page_of(OTHER), "box/c.png")
    Path("box/c.txt").write_text("A transcript is no picture")
    result = run("read", "box", "--json")
    pages = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(Path(page["name"]).name, len(page["lines"])) for page in pages] == [("a.png", 2), ("c.png", 1)]
    assert all(0 <= word["sureness"] <= 1 for page in pages for line in page["lines"] for word in line)
    assert (result.exit_code, result.stderr.count("Passed over"), "b.jpg" in result.stderr) == (0, 1, True)


def test_each_page_of_a_pdf_is_read():
    first, second = (Image.fromarray(page_of(text)) for text in (NOTE, OTHER))
    first.save("letter.pdf", save_all=True, append_images=[second], resolution=200)
    transcript = inkpad.read("letter.pdf")
    assert [page.name for page in transcript.pages] == ["page 1 of letter.pdf", "page 2 of letter.pdf"]
    assert error(str(transcript), f"{NOTE}\n\n{OTHER}") < 0.1


@pytest.mark.parametrize(
    ("name", "cause"), [("blank.png", "no handwriting"), ("empty", "no picture in"), ("gone.png", "gone.png")]
)
def test_nothing_to_read_gets_one_message(run, name, cause):
    save(np.full((400, 600, 3), 240, np.uint8), "blank.png")
    Path("empty").mkdir()
    result = run("read", name)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert cause in result.stderr


def test_the_stationerys_print_is_left_out_unless_it_is_asked_for():
    page = Image.fromarray(np.pad(page_of(), ((90, 0), (0, 0), (0, 0)), "edge"))
    ImageDraw.Draw(page).text((50, 40), "Recipes from the best kitchens in the street", "black", font_size=32)
    page.save("card.png")
    assert error(inkpad.read("card.png").text, NOTE) < 0.1
    assert inkpad.read("card.png", with_print=True).text.startswith("Recipes")


def test_a_scribble_is_marked_as_doubtful_and_plain_words_are_not(run):
    page = np.pad(page_of(), ((0, 0), (0, 200), (0, 0)), "edge")
    name = page_of("Qzvkw", "demo-cursive")[40:-40, 40:-40]
    page[40 : 40 + len(name), -230:][:, : name.shape[1]] = cv2.GaussianBlur(name, (0, 0), 1.5)
    words = run("read", save(page), "--mark").stdout.split()
    assert {"Thank", "you", "for", "the", "kind"} <= set(words)
    assert "[?]" in "".join(words[6:-7])
