import base64
import errno
import io
import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from pypdf import PdfReader

from inkpad import FileError, Hand, Page, SettingError
from inkpad.document import free_name
from inkpad.ink.reading import read_samples

TEXT = "Dear Łucja, <b>&amp;</b> (100%s) \\ “ok” ]]> ♡"


@pytest.fixture
def card():
    return Hand.load("demo-mixed").write(TEXT, Page("250x40", colour="darkred"), seed=1)


@pytest.fixture
def pages():
    return Hand.load("demo-mixed").write("line\n" * 7, Page("60x50"), seed=1)


def darkness(image):
    return 1 - np.asarray(image.convert("RGB"), float)[..., 1] / 255


@pytest.mark.parametrize("raster", [False, True])
def test_pdf_has_its_size_and_searchable_text(card, raster):
    card.save("card.pdf", raster=raster, dpi=100)
    [page] = PdfReader("card.pdf").pages
    assert (page.mediabox.width, page.mediabox.height) == pytest.approx((250 / 25.4 * 72, 40 / 25.4 * 72), abs=0.01)
    assert page.extract_text().split() == TEXT.split()
    assert [image.image.size for image in page.images] == [(984, 157)] * raster


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs poppler's pdftoppm")
@pytest.mark.parametrize("raster", [False, True])
def test_pdf_and_png_show_the_same_ink_and_nothing_else(card, raster):
    card.save("card.pdf", raster=raster, dpi=254)
    card.save("card.png", dpi=254)
    subprocess.run(["pdftoppm", "-r", "254", "-png", "-singlefile", "card.pdf", "seen"], check=True)
    drawn, seen = darkness(Image.open("card.png")), darkness(Image.open("seen.png"))[:400, :2500]
    assert np.abs(drawn - seen).sum() < 0.3 * drawn.sum()


def test_png_has_its_colour_and_resolution(card):
    card.save("card.PNG", dpi=254)
    with Image.open("card.PNG") as image:
        assert (image.size, image.info["dpi"]) == ((2500, 400), pytest.approx((254, 254)))
        x, y = (card.sheets[0].lines[0].ink.xy[5] * 10).astype(int)
        pixels = np.asarray(image.convert("RGB"))
        assert pixels[0, 0].tolist() == [255, 255, 255] and pixels[y, x, 1] < 128
        assert pixels.min((0, 1)) == pytest.approx([139, 0, 0], abs=4)


def test_svg_holds_the_strokes_at_true_size_and_text_as_text(card):
    root = ElementTree.parse(card.save("card.svg")[0]).getroot()
    assert (root.get("width"), root.findtext("{*}title")) == ("250mm", TEXT)
    data, ink = root.find(".//{*}path").get("d"), card.sheets[0].lines[0].ink
    points = np.array(data.replace("m", " ").split(), float).reshape(-1, 2).cumsum(0)
    assert np.allclose(points * 250 / float(root.get("viewBox").split()[2]), ink.xy, atol=0.005)
    assert data.count("m") == len(ink.ends)


def test_raster_svg_holds_pixels(card):
    root = ElementTree.parse(card.save("card.svg", raster=True, dpi=127)[0]).getroot()
    link = root.find("{*}image").get("{http://www.w3.org/1999/xlink}href")
    assert Image.open(io.BytesIO(base64.b64decode(link.split(",")[1]))).size == (1250, 200)


def test_inkml_reads_back(card):
    [sample], ink = read_samples(card.save("card.inkml")[0]), card.sheets[0].lines[0].ink
    assert sample.text == TEXT
    assert np.array_equal(sample.ink.ends, ink.ends) and np.allclose(sample.ink.xy, ink.xy, atol=0.001)


@pytest.mark.parametrize("suffix", ["pdf", "svg", "png", "inkml"])
def test_the_same_seed_gives_the_same_file(suffix):
    first, second = (Hand.load().write("again", Page("a6"), seed=3).save(f"{n}.{suffix}")[0] for n in "ab")
    assert first.read_bytes() == second.read_bytes()


def test_several_pages(pages):
    count = len(pages.sheets)
    assert len(PdfReader(pages.save("many.pdf")[0]).pages) == count > 1
    assert [path.name for path in pages.save("many.svg")] == [f"many-{n + 1}.svg" for n in range(count)]
    assert len(read_samples(pages.save("many.inkml")[0])) == 7


def test_a_file_is_replaced_only_when_asked(pages):
    Path("old-2.svg").write_text("precious")
    with pytest.raises(FileError, match="exists"):
        pages.save("old.svg")
    assert [path.read_text() for path in Path().glob("old*")] == ["precious"]
    pages.save("old.svg", overwrite=True)
    assert Path("old-2.svg").read_text().startswith("<?xml")


def test_a_disk_that_fills_on_a_later_page_changes_nothing(pages, monkeypatch):
    Path("old-1.svg").write_text("precious")
    room = iter([True])

    def fsync(_):
        if not next(room, False):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(FileError, match="No space left"):
        pages.save("old.svg", overwrite=True)
    assert [path.read_text() for path in Path().glob("*old*")] == ["precious"]


def test_too_many_pixels_are_refused():
    with pytest.raises(SettingError, match="lower the dpi"):
        Hand.load().write("big", Page("a3")).save("big.png", dpi=2400)


def test_any_character_is_searchable_in_a_pdf(card):
    [sheet], words = card.sheets, ["".join(map(chr, range(0x4E00, 0x4E96))), "\U0001f60a", "Привет"]
    [line] = sheet.lines
    placed = tuple(replace(word, text=text, spaced=True) for word, text in zip(line.words, words, strict=False))
    content = replace(card, sheets=(replace(sheet, lines=(replace(line, words=placed),)),)).pdf()
    assert pypdfium2.PdfDocument(content)[0].get_textpage().get_text_range().split() == words


def test_jpeg_looks_as_the_png_does(card):
    jpeg, png = (Image.open(card.save(name, dpi=200)[0]) for name in ("a.JPG", "a.png"))
    assert jpeg.format == "JPEG" and jpeg.info["dpi"] == (200, 200)
    assert np.abs(darkness(jpeg) - darkness(png)).sum() < 0.15 * darkness(png).sum()
    with pytest.raises(SettingError, match="cannot be transparent"):
        card.save("b.jpeg", backdrop="transparent")


def test_the_app_finds_a_name_that_no_sheet_has(pages):
    pages.save("a.png", dpi=30)
    assert [free_name(Path(name)).name for name in ("a.png", "a.svg")] == ["a (2).png", "a.svg"]
