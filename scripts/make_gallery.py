"""Make the pictures of docs/gallery.md from the demo hands.

python scripts/make_gallery.py
"""

import io
import tempfile
from pathlib import Path

import pypdfium2
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

from inkpad import Hand, Page
from inkpad.page.pens import PENS
from inkpad.page.templates import Panel, load_template
from inkpad.render.paper_grain import textured
from inkpad.render.raster import draw
from inkpad.workflows.cards.scribe import Card, Scribe
from inkpad.workflows.fonts import save_font

DOCS, TABLE, SCALE, FINE = Path(__file__).parents[1] / "docs", "#b9ab97", 4.4, 2  # Pixels a mm, and oversampling.
THANKS = (
    "Dear Sam,\nThank you for the beautiful teapot. We use it every day, and think of you!\nWith all our love,\nAlex"
)
NAMES = "Ann Bob Cleo Dev Eve Finn Gus Hana Ivy Jo"
LETTER = (
    "Dear Sam,\n\nThe apples are in, and there are more than we can eat. I have put a box by for you, "
    "with a jar of the plum jam that you liked so much.\n\nCome on Sunday if it is fine.\n\nLove always,\nAlex"
)

Laid = tuple[Image.Image, float, float, float]  # A picture, its middle in mm, and its tilt in degrees.


def card(template: str, hand: str, pen: str, colour: str, **texts: str) -> Card:
    scribe = Scribe(Hand.load(f"demo-{hand}"), 0.5, {"pen": pen, "colour": colour})
    return scribe.fill(load_template(template), texts, seed=3)


def paper(own: Card, panel: Panel | None = None) -> Image.Image:
    face = draw(own.face(panel), SCALE * FINE * 25.4, own.dynamics).convert("RGB")
    return ImageChops.multiply(face, textured(*face.size, SCALE * FINE))


def printed(own: Card, *others: Card) -> list[Image.Image]:
    pages = pypdfium2.PdfDocument(own.document(*others).pdf())
    return [page.render(SCALE * FINE * 25.4 / 72 * 0.36).to_pil() for page in pages]


def on_table(name: str, width_mm: float, height_mm: float, *things: Laid) -> None:
    unit = SCALE * FINE
    table = Image.new("RGB", (round(width_mm * unit), round(height_mm * unit)), TABLE)
    for picture, x, y, tilt in things:
        turned = picture.convert("RGBA").rotate(tilt, Image.Resampling.BICUBIC, expand=True)
        left, top = round(x * unit - turned.width / 2), round(y * unit - turned.height / 2)
        shadow = Image.new("L", table.size)
        shadow.paste(90, (left + 5, top + 9), turned.getchannel("A"))
        table.paste("black", None, shadow.filter(ImageFilter.GaussianBlur(10)))
        table.paste(turned, (left, top), turned)
    save(table.reduce(FINE), name)


def save(picture: Image.Image, name: str) -> None:
    picture.save(DOCS / f"gallery-{name}.jpg", quality=86, optimize=True, subsampling=0)


def pens() -> None:
    picture, colours = textured(1400, 640, 11), ("#1f3a93", "#1b2a57", "#8f2433", "#3a3a3e")
    for row, (name, hand, colour) in enumerate(
        zip(PENS, ("mixed", "cursive", "round", "casual"), colours, strict=False)
    ):
        page = Page("none", margin_mm=1, pen=name, colour=colour)
        [sheet] = Hand.load(f"demo-{hand}").write(f"{PENS[name].label}, with all my love", page, seed=2).printed
        ink = draw(sheet, 11 * 25.4, None, "transparent")
        picture.paste(ink, (50, 100 + 150 * row - round(sheet.lines[0].baseline_mm * 11)), ink)
    save(picture, "pens")


def fonts() -> None:
    picture = Image.new("RGB", (1400, 330), "white")
    for row, hand in enumerate(("demo-print", "demo-cursive")):
        with tempfile.TemporaryDirectory() as folder:
            save_font(Hand.load(hand), path := Path(folder, "hand.ttf"), seed=1)
            font = ImageFont.truetype(io.BytesIO(path.read_bytes()), 60)
        ImageDraw.Draw(picture).text(
            (50, 110 + 140 * row), "Three green teapots, typed in a font", "#1b2a57", font, "ls"
        )
    save(picture, "font")


def main() -> None:
    thanks = card("thank-you", "cursive", "fountain", "#1b2a57", message=THANKS)
    address = "Sam Taylor\n12 Mill Lane\nAshford\nTN23 1AB"
    envelope = card("envelope-c6", "cursive", "fountain", "#1b2a57", address=address)
    on_table(
        "thanks",
        330,
        242,
        (paper(envelope), 112, 170, 4),
        (paper(thanks, "front"), 88, 66, -3),
        (paper(thanks), 245, 105, 2),
    )
    wishes = "Dear Robin,\n\nSeven already! I hope your day is full of cake.\n\nHugs from Gran ♡"
    birthday = card("birthday", "round", "felt", "#27548f", message=wishes)
    tag = card("gift-tag", "upright", "ballpoint", "#1d5a3c", message="For Robin,\nwith love")
    places = [card("place-card", "italic", "fountain", "#53307f", name=name) for name in ("Zoë", "Uncle Tom")]
    on_table(
        "birthday",
        330,
        175,
        (paper(birthday), 168, 88, -2),
        (paper(birthday, "front"), 63, 86, 3),
        (paper(tag), 277, 38, 7),
        *((paper(place), 276, 94 + 48 * row, 3 - 6 * row) for row, place in enumerate(places)),
    )
    letter = card("letter-ruled", "mixed", "ballpoint", "#1f3a93", message=LETTER)
    news = "Dear Sam,\nThe sea is warm and the ice cream is cold. Wish you were here!\nAlex"
    postcard = card("postcard", "casual", "pencil", "#2e2e32", message=news, address=address)
    on_table("letter", 330, 190, (paper(letter), 116, 160, 1.5), (paper(postcard), 245, 128, -5))
    tags = [card("gift-tag", "print", "felt", "#8f2433", message=f"For {name}") for name in NAMES.split()]
    sheets = [*printed(thanks), *printed(birthday), *printed(*tags)]
    on_table("sheets", 330, 122, *((sheet, 43.5 + 81 * index, 61, 0) for index, sheet in enumerate(sheets)))
    pens()
    fonts()


if __name__ == "__main__":
    main()
