"""The prompt sheet: lines to copy, between corner marks that tell a photo of it what it says and how it lies."""

import io
from dataclasses import replace

import cv2
import numpy as np

from inkpad.ink.ink import Array
from inkpad.scan.pictures import Picture

# Printed sheets outlive any release, so never change a page or the measures below. Add a page: its marks will differ.
PAGES = (
    (
        "The quick brown fox jumps over",
        "the lazy dog, and away we go!",
        "With love and very best wishes",
        "Thank you for the amazing gift.",
        "Happy birthday, my dear friend",
        "Did Jack enjoy his quiet week?",
        "I'll be home by six, or just after.",
        "0 1 2 3 4 5 6 7 8 9 (20% off)",
        "Mum & Dad: 14 Park Road, York",
    ),
    (
        "A B C D E F G H I J K L M",
        "N O P Q R S T U V W X Y Z",
        "Good luck, Olive and Ben!",
        "Five dozen jugs were packed up",
        "Every Sunday we walk for miles",
        "Nobody expected such a squeeze",
        "Lots of hugs; see you in June",
        '"Call 0758 396 421" - Uncle Ray',
        "Keep well, and write back soon.",
    ),
)
PAPERS_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
# Millimetres from the top left of the printed area, which is centred on the paper.
WIDTH, HEIGHT, MARK = 184, 254, 12
FIRST_ROW, ROW_PITCH = 16, 24.5
PROMPT_BASELINE, PROMPT_BAND, RULE = 4.2, 6.0, 17.0  # Below the top of a row.
MARK_CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
MARK_PLACES = MARK_CORNERS * [WIDTH - MARK, HEIGHT - MARK]
MARK_CELLS = 6
LEAST_MARKS = 3  # A thumb may cover one.
SEARCH_SIDE, FINEST_PIXEL_MM = 1600, 0.085
ADVICE = (
    "Copy each line onto the rule below it, in your everyday hand, with a dark pen.",
    "Then photograph or scan the whole sheet, with all four corner marks showing.",
)


def sheet_pdf(paper: str) -> bytes:
    from reportlab.lib.units import mm
    from reportlab.pdfgen.canvas import Canvas

    width, height = PAPERS_MM[paper]
    canvas = Canvas(stream := io.BytesIO(), (width * mm, height * mm), invariant=1)
    canvas.setTitle("inkpad prompt sheet")
    for number, prompts in enumerate(PAGES):
        canvas.scale(mm, mm)
        canvas.translate((width - WIDTH) / 2, (height + HEIGHT) / 2)
        cells, side = canvas.beginPath(), MARK / MARK_CELLS
        for corner, (x, y) in enumerate(MARK_PLACES):
            for row, column in np.argwhere(_marks().generateImageMarker(4 * number + corner, MARK_CELLS) == 0):
                cells.rect(x + column * side, -y - (row + 1) * side, side, side)
        canvas.drawPath(cells, stroke=0, fill=1)
        canvas.setFont("Helvetica", 3.6)
        for row, advice in enumerate(ADVICE):
            canvas.drawCentredString(WIDTH / 2, -4.5 - 5 * row, advice)
        canvas.drawCentredString(WIDTH / 2, 4.5 - HEIGHT, f"inkpad prompt sheet, page {number + 1} of {len(PAGES)}")
        canvas.setFont("Helvetica", 4.8)
        canvas.setStrokeGray(0.75)
        canvas.setLineWidth(0.2)
        for row, prompt in enumerate(prompts):
            top = FIRST_ROW + row * ROW_PITCH
            canvas.drawString(2, -top - PROMPT_BASELINE, prompt)
            canvas.line(2, -top - RULE, WIDTH - 2, -top - RULE)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def find_sheet(picture: Picture) -> tuple[Picture, str] | None:
    """If this is a prompt sheet: its writing alone, square on, and what that should say."""
    shrink = min(1, SEARCH_SIDE / max(picture.rgb.shape))
    if min(picture.rgb.shape[:2]) * shrink < 10 * MARK_CELLS:
        return None
    small = cv2.resize(picture.rgb, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    corners, found, _ = cv2.aruco.ArucoDetector(_marks()).detectMarkers(small)
    marks = {} if found is None else dict(zip(found.ravel().tolist(), corners, strict=True))
    for number, prompts in enumerate(PAGES):
        if len(seen := [corner for corner in range(4) if 4 * number + corner in marks]) >= LEAST_MARKS:
            pixels = np.concatenate([marks[4 * number + corner].reshape(4, 2) for corner in seen]) / shrink
            places = np.concatenate([MARK_PLACES[corner] + MARK * MARK_CORNERS for corner in seen])
            return _writing_area(picture, pixels, places, prompts), "\n".join(prompts)
    return None


def _marks() -> cv2.aruco.Dictionary:
    return cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)


def _writing_area(picture: Picture, pixels: Array, places: Array, prompts: tuple[str, ...]) -> Picture:
    pixel_mm = max(float(np.sqrt(places.var(0).sum() / pixels.var(0).sum())), FINEST_PIXEL_MM)
    matrix, _ = cv2.findHomography(pixels, (places - [-3, FIRST_ROW + PROMPT_BAND]) / pixel_mm)
    size = int((WIDTH + 6) / pixel_mm), int((len(prompts) * ROW_PITCH - PROMPT_BAND + 3) / pixel_mm)
    rgb = cv2.warpPerspective(picture.rgb, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    wipe = np.ones((int(2 / pixel_mm) | 1,) * 2, np.uint8)
    for row in range(1, len(prompts)):
        band = slice(int((row * ROW_PITCH - PROMPT_BAND - 0.5) / pixel_mm), int((row * ROW_PITCH + 0.5) / pixel_mm))
        rgb[band] = cv2.morphologyEx(rgb[band], cv2.MORPH_CLOSE, wipe)
    return replace(picture, rgb=rgb, pixel_mm=pixel_mm)
