"""An OpenType font whose letters take turns among several drawings."""

import io
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from inkpad.ink.dynamics import Dynamics
from inkpad.ink.ink import Array, Ink
from inkpad.page.settings import Page
from inkpad.render.outlines import silhouette
from inkpad.render.tracks import pen_track

EM, X_HEIGHT = 2048, 780  # A smaller x-height than type has leaves room for a hand's long ascenders.
LEADING = 0.1  # x-heights above and below the usual reach.
UNDERLINE, SUBSCRIPT, SUPERSCRIPT = 0.3, 0.4, 0.95  # x-heights from the baseline.
SCRIPT_SIZE = 0.65
OVERLAPS = 0x40  # The flag that tells renderers that a glyph's strokes cross.
ZERO_DATE = 3_786_912_000  # 2024, so that the same drawings give the same file.


@dataclass(frozen=True)
class Drawing:
    """In x-heights, with y down from the baseline and x from where the glyph begins."""

    ink: Ink
    advance: float


@dataclass(frozen=True)
class Typeface:
    family: str
    drawings: Mapping[str, Sequence[Drawing]]  # By character. Longer keys are typed out to give one glyph.
    space: float
    reach: tuple[float, float]  # Above and below the baseline.
    terms: str


MISSING = Drawing(Ink.from_strokes([[(0.2, -1.6), (1.2, -1.6), (1.2, 0), (0.2, 0), (0.2, -1.6), (1.2, 0)]]), 1.4)


def font(face: Typeface, page: Page, dynamics: Dynamics) -> bytes:
    """`page` gives the pen."""
    from fontTools.fontBuilder import FontBuilder

    def drawn(drawing: Drawing) -> Any:
        track = pen_track(replace(drawing.ink, xy=drawing.ink.xy * page.size_mm), page, dynamics)
        return _glyph([polygon * [X_HEIGHT, -X_HEIGHT] / page.size_mm for polygon in silhouette(track)])

    glyphs = {".notdef": drawn(MISSING), "space": _glyph([])}
    advances, turns = {".notdef": MISSING.advance, "space": face.space}, {}
    for index, (text, drawings) in enumerate(face.drawings.items()):
        base = _name(text) if len(text) == 1 else f"phrase{index}"
        turns[text] = [base + f".alt{turn}" * bool(turn) for turn in range(len(drawings))]
        for name, drawing in zip(turns[text], drawings, strict=True):
            glyphs[name], advances[name] = drawn(drawing), drawing.advance

    builder = FontBuilder(EM, isTTF=True)
    plain = re.sub("[^A-Za-z0-9]", "", unicodedata.normalize("NFKD", face.family))[:50] or "Hand"
    builder.setupGlyphOrder(list(glyphs))
    letters = {ord(text): names[0] for text, names in turns.items() if len(text) == 1}
    builder.setupCharacterMap(letters | dict.fromkeys(map(ord, " \u00a0"), "space"))
    builder.setupGlyf(glyphs, calcGlyphBounds=False)
    builder.setupHorizontalMetrics({name: (round(advances[name] * X_HEIGHT), glyphs[name].xMin) for name in glyphs})
    ascent, descent = (round((reach + LEADING) * X_HEIGHT) for reach in face.reach)
    builder.setupHorizontalHeader(ascent=ascent, descent=-descent)
    names = {"familyName": face.family, "fullName": face.family, "styleName": "Regular", "version": "Version 1.0"}
    identity = dict.fromkeys(("psName", "uniqueFontIdentifier"), f"{plain}-Regular")
    builder.setupNameTable(names | identity | {"licenseDescription": face.terms, "copyright": face.terms}, mac=False)
    pen = round(page.pen_width_mm / page.size_mm * X_HEIGHT)
    builder.setupOS2(
        version=4,
        sTypoAscender=ascent,
        sTypoDescender=-descent,
        sTypoLineGap=0,
        usWinAscent=max(ascent, *(glyph.yMax for glyph in glyphs.values())),  # Windows clips to these two.
        usWinDescent=max(descent, *(-glyph.yMin for glyph in glyphs.values())),
        sxHeight=X_HEIGHT,
        sCapHeight=glyphs[turns["H"][0]].yMax,
        yStrikeoutSize=pen,
        yStrikeoutPosition=(X_HEIGHT + pen) // 2,
        ySubscriptYOffset=round(SUBSCRIPT * X_HEIGHT),
        ySuperscriptYOffset=round(SUPERSCRIPT * X_HEIGHT),
        **{f"y{kind}script{axis}Size": round(SCRIPT_SIZE * EM) for kind in ("Sub", "Super") for axis in "XY"},
        fsSelection=0b11000000,  # Regular, and spaced by the typographic metrics.
        fsType=0b1000,  # It may be embedded in documents, but not installed from them.
    )
    builder.font["OS/2"].recalcCodePageRanges(builder.font)
    builder.setupPost(underlinePosition=-round(UNDERLINE * X_HEIGHT), underlineThickness=pen)
    builder.addOpenTypeFeatures(_features(turns))
    builder.updateHead(created=ZERO_DATE, modified=ZERO_DATE)
    builder.font.recalcTimestamp = False
    builder.save(stream := io.BytesIO())
    return stream.getvalue()


def _name(character: str) -> str:
    from fontTools.agl import UV2AGL

    return UV2AGL.get(ord(character), f"u{ord(character):04X}")


def _glyph(polygons: Sequence[Array]) -> Any:
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    pen = TTGlyphPen(None)
    for first, *rest in (np.rint(polygon).astype(int).tolist() for polygon in polygons):
        pen.moveTo(tuple(first))
        for point in rest:
            pen.lineTo(tuple(point))
        pen.closePath()
    glyph = pen.glyph()
    if polygons:
        glyph.flags[0] |= OVERLAPS
    glyph.recalcBounds(None)
    return glyph


def _features(turns: Mapping[str, Sequence[str]]) -> str:
    """Each glyph takes the turn after its neighbour's. Half the letters skip one, so that no period shows."""
    letters = {text: names for text, names in turns.items() if len(text) == 1}
    count = max(map(len, letters.values()))
    classes = [[names[turn] for names in letters.values()] for turn in range(count)]
    lines = ["languagesystem DFLT dflt;", "languagesystem latn dflt;"]
    lines += [f"@turn{turn} = [{' '.join(names)}];" for turn, names in enumerate(classes)]
    lines.append("feature calt {")
    for text in sorted(turns.keys() - letters.keys()):
        typed = " ".join("space" if character == " " else _name(character) for character in text)
        lines.append(f"sub {typed} by {turns[text][0]};")
    for turn, names in enumerate(classes):
        for skip in (1, 2):
            if following := (turn + skip) % count:
                before = f"[{' '.join(names[skip - 1 :: 2])}]"
                lines += [f"sub {before} {gap} @turn0' by @turn{following};" for gap in ("", "space")]
    return "\n".join([*lines, "} calt;"])
