"""A page for the family: where the backup is and how to use it, under a few words in the person's own hand."""

import io
from html import escape
from pathlib import Path
from typing import Any

from inkpad.errors import FileError
from inkpad.page.paper_policy import usual_paper
from inkpad.page.settings import paper_size
from inkpad.page.templates import FORMAT, PRECUT, Box, Design, Template
from inkpad.storage import files
from inkpad.text.mentions import mention, name_key
from inkpad.workflows.banking import wording
from inkpad.workflows.banking.bank import Backup, Bank
from inkpad.workflows.cards.making import make_card

MARGIN_MM, WRITING_TOP_MM, WRITING_MM, X_HEIGHT_MM = 22, 34, 54, 3.4
MOST_PHRASES_NAMED = 12
INK, QUIET = "#22252e", "#8a8578"
STEPS = (
    "Install inkpad on any computer, and open it. It needs no account and no internet.",
    "Press <b>Hands</b>, then <b>Restore or import a hand</b>, and choose the file named above.",
    "Press <b>Write a card</b> or <b>Write a letter</b>, and type. It comes out in this handwriting.",
)
CARE = (
    "Keep two copies, in different places. A stick can fail after some years, so copy it afresh now and then.",
    "Keep it private. The file holds every word that was written for it, and anyone who has it can write in this hand.",
    "While I can tell you what I want to say, please use it only for my own words.",
)


def family_sheet(bank: Bank, message: str | None = None, paper: str | None = None) -> bytes:
    """A PDF of one page. `message` is handwritten at its top, over the person's sign-off and never their signature."""
    from pypdf import PdfReader, PdfWriter

    if not (bank.is_backed_up and (backup := bank.choices.backup)):
        raise FileError("the sheet says where the backup is, so a backup with all the ink must be made first")
    hand, (width, height) = bank.hand, paper_size(paper := paper or usual_paper())
    sign_offs = [
        mention(own) for own in (wording.SIGN_OFF, wording.OWN_NAME) if name_key(own) in hand.placeable_phrases
    ]
    box = Box(
        "message", at=(MARGIN_MM, WRITING_TOP_MM, width - 2 * MARGIN_MM, WRITING_MM), size=X_HEIGHT_MM, valign="middle"
    )
    template = Template("the sheet", Design(FORMAT, "", (box,), paper, paper=PRECUT))
    writing = make_card(
        hand, template, "\n".join([message or wording.SHEET_MESSAGE, *sign_offs[:1]]), faces=True, seed=1
    )
    sheet = PdfWriter(clone_from=io.BytesIO(_printed_part(bank, backup, width, height)))
    sheet.pages[0].merge_page(PdfReader(io.BytesIO(writing.pdf())).pages[0])
    sheet.pages[0].compress_content_streams()
    sheet.write(content := io.BytesIO())
    return content.getvalue()


def save_family_sheet(bank: Bank, message: str | None = None, paper: str | None = None) -> Path:
    """Save it beside the backup, under a free name."""
    content = family_sheet(bank, message, paper)
    assert bank.choices.backup
    backup = Path(bank.choices.backup.path)
    files.save_file(path := files.unused(backup.with_name(f"{backup.stem}, read me.pdf")), content, overwrite=False)
    return path


def _sections(bank: Bank, backup: Backup) -> dict[str, list[str]]:
    path, phrases = Path(backup.path), [escape(phrase.text) for phrase in bank.hand.phrases]
    disk = "on the computer where it was made" if backup.same_disk else "on a separate stick or disk"
    named = ", ".join(f"“{own}”" for own in phrases[:MOST_PHRASES_NAMED]) + " and more" * bool(
        phrases[MOST_PHRASES_NAMED:]
    )
    kept = [f"<b>Phrase</b> puts in these, exactly as I wrote them: {named}."] * bool(phrases)
    return {
        "Where it is": [
            f"The file is <b>{escape(path.name)}</b>",
            f"It is {disk}, in the folder <b>{escape(str(path.parent))}</b>",
            f"It was saved on {backup.day.day} {backup.day:%B %Y}, then opened again and found whole.",
            f"<br/>A copy is also kept: <font color='{QUIET}'>{'_' * 58}</font>",
        ],
        "How to write with it": [f"{number}. {step}" for number, step in enumerate([*STEPS, *kept], 1)],
        "Looking after it": list(CARE),
    }


def _printed_part(bank: Bank, backup: Backup, width: float, height: float) -> bytes:
    import font_roboto
    from reportlab.lib.colors import HexColor
    from reportlab.lib.styles import ParagraphStyle
    from reportlab.lib.units import mm
    from reportlab.pdfbase.pdfmetrics import registerFont, registerFontFamily
    from reportlab.pdfbase.ttfonts import TTFont
    from reportlab.pdfgen.canvas import Canvas
    from reportlab.platypus import Flowable, Frame, KeepInFrame, Paragraph

    for font in ("Roboto", "RobotoBold"):
        registerFont(TTFont(font, font_roboto.font_files[font]))
    registerFontFamily("Roboto", "Roboto", "RobotoBold")
    body = ParagraphStyle("body", fontName="Roboto", fontSize=12, leading=16.5, spaceAfter=4, textColor=HexColor(INK))
    heading = ParagraphStyle("heading", body, fontName="RobotoBold", fontSize=15, spaceBefore=16, spaceAfter=7)
    story: list[Flowable] = []
    for title, paragraphs in _sections(bank, backup).items():
        story += [Paragraph(title, heading), *(Paragraph(own, body) for own in paragraphs)]
    canvas: Any = Canvas(io.BytesIO(), (width * mm, height * mm))
    canvas.setTitle(title := "My handwriting, for my family")
    canvas.setFont("RobotoBold", 22)
    canvas.setFillColor(INK)
    canvas.drawString(MARGIN_MM * mm, (height - WRITING_TOP_MM + 8) * mm, title)
    canvas.setStrokeColor(QUIET)
    canvas.setLineWidth(0.5)
    for y in (height - WRITING_TOP_MM + 3, below := height - WRITING_TOP_MM - WRITING_MM - 3):
        canvas.line(MARGIN_MM * mm, y * mm, (width - MARGIN_MM) * mm, y * mm)
    room = (width - 2 * MARGIN_MM) * mm, (below - MARGIN_MM - 4) * mm
    Frame(MARGIN_MM * mm, (MARGIN_MM - 4) * mm, *room, 0, 0, 0, 0).addFromList([KeepInFrame(*room, story)], canvas)
    return canvas.getpdfdata()
