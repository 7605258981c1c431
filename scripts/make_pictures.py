"""Make the pictures in docs/ from the demo hands.

python scripts/make_pictures.py
"""

from pathlib import Path

from PIL import Image

from inkpad import Hand, Page
from inkpad.render.raster import draw

DOCS, DPI = Path(__file__).parents[1] / "docs", 170
LINES = {
    "demo-cursive": "Thank you for the flowers. They fill the whole kitchen!",
    "demo-print": "Lunch is on Sunday the 14th, at 12:30. Bring the dog.",
    "demo-mixed": "Wishing you a very happy birthday, with all our love",
    "demo-upright": "Congratulations to you both on your new home",
    "demo-italic": "Joyeux Noël, ¡feliz año! and viele Grüße from all of us",
    "demo-round": "Get well soon \u2013 the garden misses you ♡",
    "demo-casual": "Each line here was typed, and is a different demo hand.",
}


def main() -> None:
    page = Page("none", margin_mm=(2, 6, 2, 6))
    documents = [Hand.load(name).write(text, page, seed=0) for name, text in LINES.items()]
    rows = [draw(document.printed[0], DPI) for document in documents]
    pitch = max(row.height for row in rows)
    picture = Image.new("P", (max(row.width for row in rows), pitch * len(rows)))
    picture.putpalette(rows[0].getpalette())
    for number, row in enumerate(rows):
        picture.paste(row, (0, number * pitch))
    picture.save(DOCS / "demo-hands.png", optimize=True)


if __name__ == "__main__":
    main()
