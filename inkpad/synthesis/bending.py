"""Runs the generator, which bends each template as this writer would in this place."""

import numpy as np

from inkpad.glyphs import codec
from inkpad.glyphs.codec import Shapes
from inkpad.ink.ink import Array
from inkpad.runtime.models import Models
from inkpad.style.style import Style
from inkpad.synthesis.choosing import MOST_RISE, may_join, runs_on
from inkpad.synthesis.joining import shorten_tails
from inkpad.text import alphabet

# Each pair is the value at neatness 0, and at 1.
TIDYING = (0.0, 0.7)  # How far an own glyph moves towards the writer's usual form of it.
OWN_VARIATION, ALLOGRAPH_VARIATION = (0.24, 0.1), (0.6, 0.25)  # The share used of the generator's random variation.
GUIDANCE = (1.4, 0.9)  # Scales the writer vector for small allographs, which the generator bends too timidly.
PLAINER = 0.4  # The share of its bend for an allograph that stands in for an own letter, so as to be plainer.
MISREADING = 0.35  # x-heights, as a root mean square.
FORM_TRUST = 0.5  # The share of a bend that a capital, digit or sign takes. They are rare, so all of it can tangle one.
TANGLE = 0.16  # A change of form this large, in x-heights, is a step towards another stroke order.
BOX_TRUST = 0.25  # Likewise, of its box.
WHOLE_LINK = 9.0  # x-heights: longer than any join, so that those within a run stay as they were.
BOX_SCALES = (0.88, 1.4)  # The most that a bend may shrink and grow that box.


def bend_templates(style: Style, chosen: Array, tokens: Array, noise: Array, neatness: float, models: Models) -> Shapes:
    """`tokens` is (letters, 3) and `noise` (letters, VARIATIONS). Letters join only where both templates do."""
    start = style.templates[chosen]
    own = start.own | (start.token == alphabet.OTHER)  # All that is known of a drawn sign is its template.
    rise = np.abs(start.points[:, 0, 1] - np.roll(start.points[np.arange(len(start)), start.exit_point, 1], 1))
    in_run = runs_on(style, chosen, tokens)
    joined_in = start.joined_in & np.roll(start.joined_out, 1) & (in_run | may_join(tokens) & (rise < MOST_RISE))
    guidance = np.where(~own & alphabet.LOWER_CASE[start.token], np.interp(neatness, (0, 1), GUIDANCE), 1)
    vectors = np.hstack([np.tile(style.writer, (len(start), 1)), style.writer_character[start.token]])
    joined_out = np.roll(joined_in, -1)
    usual, varied = models.run(
        "generator",
        shape=style.shapes[chosen],
        tokens=tokens,
        pieces=start.pieces,
        flags=np.column_stack([start.joins, joined_in, joined_out, own]),
        style=(vectors * guidance[:, None]).astype(np.float32),
        noise=np.ascontiguousarray(noise[:, None]),
    )
    tidying, own_variation, allograph_variation = (
        low + neatness * (high - low) for low, high in (TIDYING, OWN_VARIATION, ALLOGRAPH_VARIATION)
    )
    # The generator knows only common stroke orders, so a great bend of an own glyph is a misreading of it.
    trust = 1 / (1 + ((usual**2).sum(1) / MISREADING**2) ** 2)
    share = np.where(style.shown[start.token], PLAINER, 1.0)
    pull, variation = np.where(own, tidying * trust, share), np.where(own, own_variation, allograph_variation * share)
    bend = (pull[:, None] * usual + variation[:, None] * varied[:, 0]).astype(np.float32)
    points = start.points + codec.decode(bend, start.pieces)
    if (rare := ~alphabet.LOWER_CASE[start.token]).any():
        points[rare] = _keep_form(start.points[rare], points[rare])
    bent = Shapes(points, start.token, start.pieces, start.joined_in, start.exit_piece)
    return shorten_tails(bent, joined_in, np.where(in_run, WHOLE_LINK, style.habits.longest_link))


def _keep_form(template: Array, bent: Array) -> Array:
    """Take a bend's size and place, and some of its change of form, unless that is a tangle."""
    (low, size), (new_low, new_size) = (
        (points.min(1, keepdims=True), np.ptp(points, axis=1, keepdims=True)) for points in (template, bent)
    )
    boxed = (template - low - size / 2) * np.clip(new_size / (size + 1e-6), *BOX_SCALES) + new_low + new_size / 2
    sound = 1 / (1 + (((bent - boxed) ** 2).sum(2).mean(1) / TANGLE**2) ** 2)
    return template + sound[:, None, None] * (BOX_TRUST * (boxed - template) + FORM_TRUST * (bent - boxed))
