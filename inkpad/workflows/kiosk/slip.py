"""A claim code on a sheet of its own."""

import io
from html import escape

import font_roboto
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Flowable, Paragraph, SimpleDocTemplate

from inkpad.page.settings import paper_size
from inkpad.workflows.kiosk.config import Config

FONT = "inkpad-plain"

pdfmetrics.registerFont(TTFont(FONT, font_roboto.font_files["Roboto"]))


def slip_pdf(config: Config, code: str, advice: str, paper: str) -> bytes:
    lines = [(config.settings.title, 18), (config.text("your_code"), 14), (code, 36), (config.text(advice), 12)]
    story: list[Flowable] = [
        Paragraph(escape(line), ParagraphStyle("line", fontName=FONT, fontSize=size, leading=1.6 * size))
        for line, size in lines
    ]
    width, height = paper_size(paper)
    SimpleDocTemplate(content := io.BytesIO(), pagesize=(width * mm, height * mm)).build(story)
    return content.getvalue()
