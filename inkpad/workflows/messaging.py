"""Writing as one picture, for the clipboard or an email."""

import contextlib
import time

import numpy as np
from PIL import Image

from inkpad.document import Document
from inkpad.errors import FileError, SettingError, TextError
from inkpad.page.printed import Printed
from inkpad.page.settings import UNITS_MM
from inkpad.render.finish import Finish
from inkpad.render.raster import png
from inkpad.storage.handing_over import open_content

DPI = 200  # Sharp on a phone, and small enough for any message.
BORDER_MM, MOST_SHEETS = 8, 10
CLIPBOARD_WAIT_S = 3
SUBJECT = "A handwritten note"


def picture(document: Document, backdrop: str = "textured") -> Image.Image:
    """Its sheets one below another. A plain sheet is cut down to its writing, and a blank one left out."""
    sheets = [sheet for sheet in document.printed if sheet.lines or sheet.art]
    if not sheets:
        raise TextError("there is no text to write")
    if len(sheets) > MOST_SHEETS:
        raise SettingError(f"one picture holds {MOST_SHEETS} pages, and this is {len(sheets)}; save it as a PDF")
    finish = Finish(dpi=DPI, backdrop=backdrop)
    parts = [finish.pixels(sheet, document.dynamics).crop(_shown(sheet)).convert("RGBA") for sheet in sheets]
    size = max(part.width for part in parts), sum(part.height for part in parts)
    whole, top = Image.new("RGBA", size, 0 if backdrop == "transparent" else "white"), 0
    for part in parts:
        whole.paste(part, (0, top))
        top += part.height
    return whole


def copy_picture(document: Document, backdrop: str = "textured", *, outlast: bool = True) -> None:
    """Put it on the clipboard. On Linux, `outlast` leaves a process to hold it there after this program ends."""
    import copykitten

    image = picture(document, backdrop)
    pixels, deadline = image.tobytes(), time.monotonic() + CLIPBOARD_WAIT_S
    try:
        copykitten.copy_image(pixels, *image.size, detach=outlast)
        while outlast:  # That process reports no failure, so see whether the picture has arrived.
            with contextlib.suppress(copykitten.CopykittenError):
                if copykitten.paste_image()[1:] == image.size:
                    break
            if time.monotonic() > deadline:
                raise copykitten.CopykittenError("no desktop took the picture")
            time.sleep(0.02)
    except copykitten.CopykittenError as error:
        raise FileError(f"cannot reach the clipboard: {error}") from None


def email_draft(document: Document) -> bytes:
    """An unsent message with the picture attached, and the words beside it for those who cannot see it."""
    from email.message import EmailMessage

    message = EmailMessage()
    message["Subject"], message["X-Unsent"] = SUBJECT, "1"
    message.set_content("\n".join(line.text for sheet in document.sheets for line in sheet.lines))
    message.add_attachment(png(picture(document).convert("RGB"), DPI), "image", "png", filename="note.png")
    return bytes(message)


def send(document: Document) -> None:
    """Open it in the person's mail program, for them to address. inkpad itself sends nothing."""
    open_content("note.eml", email_draft(document), "mail program")


def _shown(sheet: Printed) -> tuple[int, int, int, int]:
    low, high = np.zeros(2), np.array([sheet.width_mm, sheet.height_mm])
    if not (sheet.art or sheet.rules):
        xy = np.concatenate([line.ink.xy for line in sheet.lines])
        low, high = np.maximum(low, xy.min(0) - BORDER_MM), np.minimum(high, xy.max(0) + BORDER_MM)
    left, top, right, bottom = (np.r_[low, high] * DPI / UNITS_MM["in"]).astype(int).tolist()
    return left, top, right, bottom
