import base64
import io
import re
import zipfile
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from PIL import Image, PngImagePlugin
from pypdf import PdfReader, PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, StreamObject, TextStringObject
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from inkpad.page.artwork import Artwork
from inkpad.page.visible_artwork import shown
from inkpad.workflows.merge.jobs import load_job

SECRET = "Zanzibar"


def everything_in(content):
    """A file's bytes, and those of all that is packed in it."""
    parts = [content]
    if content.startswith(b"%PDF"):
        reader = PdfReader(io.BytesIO(content))
        things = [reader.get_object(number) for number in reader.xref[0]]
        parts += [repr(thing).encode() for thing in things]
        parts += [thing.get_data() for thing in things if isinstance(thing, StreamObject)]
        parts += [page.extract_text().encode() for page in reader.pages]
    parts += [base64.b64decode(own) for own in re.findall(rb'base64,([^"]*)"', content)]
    return b"\n".join(parts)


def leaks(content):
    return SECRET.encode() in everything_in(content)


def photo(kind="JPEG"):
    image, exif, notes = Image.new("RGB", (300, 420), (0, 0, 250)), Image.Exif(), PngImagePlugin.PngInfo()
    exif.get_ifd(0x8825)[18] = SECRET
    notes.add_text("Comment", SECRET)
    image.save(stream := io.BytesIO(), kind, exif=exif.tobytes(), comment=SECRET, xmp=SECRET.encode(), pnginfo=notes)
    return stream.getvalue()


def form(hide):
    """Twice as wide as a card, so that its ends are trimmed off."""
    canvas = Canvas(stream := io.BytesIO(), (600, 420), pageCompression=0)
    canvas.drawString(250, 380, "Season's greetings")
    canvas.rect(200, 20, 200, 10, fill=1)
    hide(canvas)
    canvas.save()
    return stream.getvalue()


def covered(canvas):
    canvas.drawString(250, 200, SECRET)
    canvas.rect(240, 190, 100, 30, fill=1)


def white(canvas):
    canvas.setFillGray(1)
    canvas.drawString(250, 200, SECRET)


def clipped(canvas):
    canvas.saveState()
    canvas.clipPath((path := canvas.beginPath(), path.rect(0, 0, 9, 9))[0], stroke=0)
    canvas.drawString(250, 200, SECRET)
    canvas.restoreState()


def in_a_form(canvas):
    canvas.beginForm("inner")
    canvas.drawString(5, 200, SECRET)
    canvas.endForm()
    canvas.doForm("inner")


def in_a_layer():
    writer = PdfWriter(
        clone_from=io.BytesIO(form(lambda canvas: canvas.addLiteral(f"/OC /L BDC BT 250 99 Td ({SECRET}) Tj ET EMC")))
    )
    layer = DictionaryObject({NameObject("/Type"): NameObject("/OCG"), NameObject("/Name"): TextStringObject("Notes")})
    layer.indirect_reference = None
    layers = ArrayObject([layer.clone(writer).indirect_reference])
    off = DictionaryObject({NameObject("/OFF"): layers})
    writer.root_object[NameObject("/OCProperties")] = DictionaryObject(
        {NameObject("/OCGs"): layers, NameObject("/D"): off}
    )
    writer.pages[0]["/Resources"][NameObject("/Properties")] = DictionaryObject({NameObject("/L"): layers[0]})
    writer.write(stream := io.BytesIO())
    return stream.getvalue()


def attached():
    writer = PdfWriter(clone_from=io.BytesIO(form(lambda canvas: canvas.setAuthor(SECRET))))
    writer.add_attachment("notes.txt", SECRET.encode())
    writer.write(stream := io.BytesIO())
    return stream.getvalue()


STAYS_TEXT = {
    "trimmed off": lambda: form(lambda canvas: canvas.drawString(5, 200, SECRET)),
    "off the page": lambda: form(lambda canvas: canvas.drawString(250, -50, SECRET)),
    "on another page": lambda: form(lambda canvas: (canvas.showPage(), canvas.drawString(250, 200, SECRET))),
    "invisible": lambda: form(lambda canvas: canvas.drawString(250, 200, SECRET, mode=3)),
    "in a comment": lambda: form(lambda canvas: canvas.addLiteral(f"% {SECRET}")),
    "in a tag": lambda: form(lambda canvas: canvas.addLiteral(f"/Span << /Alt ({SECRET}) >> BDC 300 99 9 9 re f EMC")),
    "in a link": lambda: form(lambda canvas: canvas.linkURL(f"mailto:{SECRET}", (250, 9, 300, 50))),
    "covered": lambda: form(covered),
    "white": lambda: form(white),
    "clipped": lambda: form(clipped),
    "in a layer": in_a_layer,
    "attached": attached,
}
BECOMES_PIXELS = {
    "half trimmed": lambda: form(lambda canvas: canvas.drawString(90, 200, f"{SECRET} and what shows after it")),
    "in a form": lambda: form(in_a_form),
    "in a photo": lambda: form(lambda canvas: canvas.drawImage(ImageReader(io.BytesIO(photo())), 250, 99, 30, 40)),
}


@pytest.mark.parametrize("where", STAYS_TEXT | BECOMES_PIXELS)
def test_a_pdf_keeps_its_look_and_loses_what_does_not_show(where):
    artwork = Artwork((STAYS_TEXT | BECOMES_PIXELS)[where](), shape=105 / 148)
    bare = shown(artwork, 52.5, 74)
    assert leaks(artwork.content) and not leaks(bare.content)
    assert bare.is_pdf == (where in STAYS_TEXT) == (b"greetings" in everything_in(bare.content))
    before, after = (
        np.asarray(Image.alpha_composite(Image.new("RGBA", (840, 1184), "white"), own.pixels(840, 1184)).reduce(8), int)
        for own in (artwork, bare)
    )
    assert np.abs(before - after).max() < 40 and before.min() == 0


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "PDF"])
def test_no_output_holds_more_of_a_background_than_shows(run, kind):
    Path("art").write_bytes(STAYS_TEXT["trimmed off"]() if kind == "PDF" else photo(kind))
    Path("list.csv").write_text("name\nAnn\nBob\n")
    options = "-t", "card-a6", "--background", "art"
    for name in ("a.pdf", "a.svg", "a.jpg"):
        assert not run("card", "hi", *options, "--outlines", "--dpi", 30, "-o", name).exit_code
    assert not run("merge", "list.csv", "--text", "Dear {name}", *options, "-o", "b.pdf").exit_code
    [job] = Path().rglob("*.inkjob")
    with zipfile.ZipFile(job) as archive:
        stored = [archive.read(name) for name in archive.namelist()]
    stored += [own.content for own in load_job(job).templates[0].backgrounds.values()]
    made = [path.read_bytes() for path in Path().glob("[ab]*.*")]
    assert leaks(Path("art").read_bytes()) and len(made) >= 4 and not any(map(leaks, made + stored))


def test_what_is_trimmed_or_rubbed_out_of_a_picture_is_gone():
    pixels = np.full((40, 120, 4), (0, 0, 255, 255), np.uint8)
    pixels[:, :30], pixels[10:20, 50:60] = (255, 0, 0, 255), (255, 0, 0, 0)
    Image.fromarray(pixels).save(stream := io.BytesIO(), "PNG")
    bare = np.asarray(Image.open(io.BytesIO(shown(Artwork(stream.getvalue(), shape=1), 50, 50).content)))
    assert bare.shape == (40, 40, 4) and not bare[..., 0].any() and bare[15, 15, 3] == 0


@pytest.mark.parametrize("kind", ["HEIF", "AVIF", "WEBP", "BMP", "TIFF", "GIF", "JPEG2000"])
def test_every_kind_of_picture_is_a_background(run, kind):
    image = Image.new("RGB", (120, 80), (0, 0, 250))
    if kind == "HEIF":
        pytest.importorskip("pillow_heif").from_pillow(image).save("art")
    else:
        image.save("art", kind)
    run("card", "hi", "--background", "art", "-o", "a.pdf")
    seen = pypdfium2.PdfDocument("a.pdf")[0].render(0.2).to_pil()
    assert seen.getpixel((70, 45)) == pytest.approx((0, 0, 250), abs=12)


def test_it_says_which_of_several_pages_is_the_background(run):
    canvas = Canvas("three.pdf", (300, 400))
    for word in ("one", "two", "three"):
        canvas.drawString(99, 99, word)
        canvas.showPage()
    canvas.save()
    assert "page 1 of the 3 pages" in run("card", "hi", "--background", "three.pdf", "-o", "a.pdf").stderr
    assert not run("card", "hi", "--background", "three.pdf", "--background-page", 3, "-o", "c.pdf").stderr
    assert [PdfReader(name).pages[0].extract_text().split()[0] for name in ("a.pdf", "c.pdf")] == ["one", "three"]
    assert "no page 4" in run("card", "hi", "--background", "three.pdf", "--background-page", 4, "-o", "d.pdf").stderr


@pytest.mark.parametrize(("paper", "ink"), [((90, 90, 90), "black"), ((0, 0, 0), "white")])
def test_pale_strokes_let_the_background_through_in_a_pdf_as_in_pixels(run, paper, ink):
    Image.new("RGB", (90, 30), paper).save("art.png")
    for name in ("a.pdf", "a.png"):
        run("card", "minimum", "--background", "art.png", "--pen", "pencil", "--colour", ink, "--seed", 1, "-o", name)
    seen = pypdfium2.PdfDocument("a.pdf")[0].render(300 / 72).to_pil(), Image.open("a.png")
    outlined, drawn = ((np.asarray(own.convert("L"), float) - paper[0])[9:500, 9:1500].sum() for own in seen)
    assert outlined == pytest.approx(drawn, rel=0.2) and abs(drawn) > 10_000
