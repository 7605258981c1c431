"""W3C InkML: a trace group for each line, with its text."""

from collections.abc import Sequence
from html import escape

from inkpad.export.paths import path_text
from inkpad.page.printed import Printed
from inkpad.page.settings import Page

HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<ink xmlns="http://www.w3.org/2003/InkML">
<context>
<traceFormat><channel name="X" type="decimal" units="mm"/><channel name="Y" type="decimal" units="mm"/></traceFormat>
<brush><brushProperty name="color" value="{colour}"/><brushProperty name="width" value="{pen:g}" units="mm"/></brush>
</context>
"""


def inkml(sheets: Sequence[Printed]) -> bytes:
    """InkML has no pages, so each sheet lies below the one before."""
    page = next((block.page for sheet in sheets for block in sheet.blocks), Page())
    parts, top = [HEAD.format(colour=page.hex_colour, pen=page.pen_width_mm)], 0.0
    for sheet in sheets:
        for line in sheet.lines:
            traces = path_text(line.ink.xy + [0, top], line.ink.ends, "<trace>%.3f %.3f", ", %.3f %.3f", "</trace>\n")
            parts.append(
                f'<traceGroup>\n<annotation type="truth">{escape(line.text)}</annotation>\n{traces}</traceGroup>\n'
            )
        top += sheet.height_mm
    return "".join([*parts, "</ink>\n"]).encode()
