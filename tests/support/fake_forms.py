"""Forms to fill in: with named fields, flat, from a word processor, and photographed."""

from pathlib import Path

import cv2
import numpy as np
import pypdfium2
from reportlab.lib.pagesizes import A4
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas


class Sheet:
    """Draws in mm from the top left."""

    def __init__(self, path, **options):
        self.pdf = Canvas(str(path), A4, **options)

    def text(self, x, y, words, size=11, font="Helvetica"):
        self.pdf.setFont(font, size)
        self.pdf.drawString(x * mm, (297 - y) * mm, words)

    def line(self, left, y, right):
        self.pdf.line(left * mm, (297 - y) * mm, right * mm, (297 - y) * mm)

    def box(self, x, y, width, height, **options):
        self.pdf.rect(x * mm, (297 - y - height) * mm, width * mm, height * mm, **options)

    def field(self, kind, name, x, y, width, height=None, **options):
        size = {"width": width * mm, "height": height * mm} if height else {"size": width * mm}
        getattr(self.pdf.acroForm, kind)(name=name, x=x * mm, y=(297 - y - (height or width)) * mm, **size, **options)


def named(path="form.pdf", **options):
    sheet = Sheet(path, **options)
    sheet.text(20, 25, "Library membership", 20, "Helvetica-Bold")
    for y, words in ((45, "Full name:"), (60, "Date of birth"), (75, "Address"), (112, "Card"), (127, "Branch")):
        sheet.text(20, y, words)
    sheet.field("textfield", "applicant.name[0]", 55, 39, 110, 9)
    sheet.field("textfield", "dob", 55, 54, 56, 9, maxlen=8, fieldFlags="comb", tooltip="Birthday, as DDMMYYYY")
    sheet.field("textfield", "Address", 55, 70, 110, 28, fieldFlags="multiline", value="Old Mill Lane")
    for x, value, words in ((55, "A", "Adult"), (90, "C", "Child")):
        sheet.field("radio", "card", x, 108, 5, value=value, selected=value == "A")
        sheet.text(x + 7, 112, words)
    sheet.field("choice", "branch", 55, 121, 50, 8, options=["North", "South"], value="North")
    sheet.pdf.showPage()
    sheet.text(27, 34, "Send me the newsletter")
    sheet.field("checkbox", "news", 20, 30, 5)
    sheet.text(20, 55, "Signed")
    sheet.field("textfield", "signed", 40, 47, 70, 11)
    sheet.pdf.save()
    return Path(path).absolute()


FLAT = [  # Kind, label, and the left and bottom of each blank of `flat`.
    ("lines", "Name", 35, 45),
    ("lines", "Class", 145, 45),
    ("comb", "Postcode", 45, 63),
    ("tick", "Walk", 20, 84),
    ("tick", "Bus", 50, 84),
    ("tick", "Bicycle", 80, 84),
    ("lines", "Why do leaves fall?", 20, 108),
    ("lines", "Seven times eight is", 57, 140),
    ("text", "Allergies", 70, 160),
    ("text", "Doctor", 70, 170),
    ("text", "Anything else", 20, 210),
    ("lines", "Signature", 20, 240),
]


def flat(path="flat.pdf", pages=1):
    sheet = Sheet(path)
    for _ in range(pages):
        sheet.text(20, 25, "OUTDOOR DAY 2080: BOOKING", 22, "Helvetica-Bold")
        sheet.line(20, 27, 190)
        sheet.text(20, 45, "Name:")
        sheet.line(35, 45, 120)
        sheet.text(132, 45, "Class:")
        sheet.text(145, 45, "_" * 18)
        sheet.text(20, 61, "Postcode")
        for cell in range(7):
            sheet.box(45 + 7 * cell, 55, 7, 8)
        sheet.text(20, 76, "How will you come? Please tick one box.")
        sheet.line(56, 76.7, 67)
        for x, words in ((20, "Walk"), (50, "Bus"), (80, "Bicycle")):
            sheet.box(x, 80, 4, 4)
            sheet.text(x + 6, 83.5, words)
        sheet.text(20, 98, "Why do leaves fall?")
        for y in (108, 117, 126):
            sheet.line(20, y, 190)
        sheet.text(20, 140, "Seven times eight is " + "." * 30)
        for y, words in ((150, "Allergies"), (160, "Doctor")):
            sheet.box(20, y, 50, 10)
            sheet.box(70, y, 120, 10)
            sheet.text(22, y + 6.5, words)
        sheet.box(20, 180, 170, 30)
        sheet.text(22, 184, "Anything else", 8)
        sheet.line(20, 240, 100)
        sheet.text(20, 244, "Signature", 9)
        sheet.line(20, 285, 190)
        sheet.pdf.showPage()
    sheet.pdf.save()
    return Path(path).absolute()


def photo(pdf, path="photo.jpg", seed=0):
    """Of its first page, askew on a table, in uneven light."""
    random, page = np.random.default_rng(seed), pypdfium2.PdfDocument(pdf)[0].render(3).to_numpy()[..., :3]
    corners = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]])
    seen = (corners * [1650, 2330] + [200, 180] + random.uniform(-70, 70, (4, 2))).astype(np.float32)
    warp = cv2.getPerspectiveTransform(corners * np.float32(page.shape[1::-1]), seen)
    picture = cv2.GaussianBlur(cv2.warpPerspective(page, warp, (2050, 2700), borderValue=(60, 85, 120)), (0, 0), 0.9)
    light = np.linspace(0.62, 0.92, 2050, dtype=np.float32)[None, :, None] * np.float32([0.9, 0.97, 1])
    noise = 3 * random.standard_normal((2700, 2050, 1), np.float32)
    cv2.imwrite(str(path), (picture * light + noise).clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 80])
    return Path(path).absolute()


def office(path="office.fodt", controls=False):
    """For LibreOffice to make a PDF of."""
    spaces = "".join(
        f' xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{long or short}:1.0"'
        for short, _, long in (
            own.partition("=")
            for own in [
                "office",
                "style",
                "text",
                "table",
                "form",
                "draw=drawing",
                "fo=xsl-fo-compatible",
                "svg=svg-compatible",
            ]
        )
    )

    def control(name, width, height):
        size = f'svg:width="{width}mm" svg:height="{height}mm"'
        return f'<draw:control text:anchor-type="as-char" draw:style-name="c" {size} draw:control="{name}"/>'

    def row(*cells):
        inner = (f'<table:table-cell table:style-name="b"><text:p>{own}</text:p></table:table-cell>' for own in cells)
        return f"<table:table-row>{''.join(inner)}</table:table-row>"

    lines, forms, table = [f"Surname: {control('a', 70, 8)}", f"{control('b', 5, 5)} I agree"], "", ""
    if controls:
        forms = '<office:forms><form:form form:name="F"><form:text form:name="Text Box 1" form:id="a"/>'
        forms += '<form:checkbox form:name="Check Box 1" form:id="b"/></form:form></office:forms>'
    else:
        lines = ["Surname: " + "_" * 30, "Town: " + "…" * 14, "Do you drive? Yes ☐ No ☐", "Phone:<text:tab/>"]
        table = '<table:table><table:table-column table:number-columns-repeated="2"/>'
        table += f"{row('Medicine', 'Dose')}{row('', '')}{row('Chemist:', 'Since:')}</table:table>"
    body = "".join(f'<text:p text:style-name="p">{line}</text:p>' for line in lines)
    Path(path).write_text(
        f'<?xml version="1.0" encoding="UTF-8"?><office:document{spaces} office:version="1.2" '
        'office:mimetype="application/vnd.oasis.opendocument.text"><office:automatic-styles>'
        '<style:style style:name="c" style:family="graphic"><style:graphic-properties style:vertical-pos="middle" '
        'style:vertical-rel="text"/></style:style>'
        '<style:style style:name="b" style:family="table-cell">'
        '<style:table-cell-properties fo:border="0.5pt solid #000000" fo:padding="1.5mm"/></style:style>'
        '<style:style style:name="p" style:family="paragraph"><style:paragraph-properties fo:margin-bottom="6mm">'
        '<style:tab-stops><style:tab-stop style:position="90mm" style:leader-style="dotted" style:leader-text="."/>'
        "</style:tab-stops></style:paragraph-properties></style:style></office:automatic-styles>"
        f"<office:body><office:text>{forms}{body}{table}</office:text></office:body></office:document>",
        encoding="utf-8",
    )
    return Path(path).absolute()
