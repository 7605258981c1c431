"""Mixes styles, by their writer vectors alone or character by character."""

from collections.abc import Sequence
from dataclasses import astuple, replace
from functools import cached_property

import numpy as np

from inkpad.glyphs.warping import outline, squared_distances, warp_onto
from inkpad.ink.ink import Array
from inkpad.page.habits import PageHabits
from inkpad.runtime.models import Models
from inkpad.style.habits import Habits
from inkpad.style.learning import make_style
from inkpad.style.style import NO_RUN, Style, Templates
from inkpad.text import alphabet

FURTHEST_FORM = 3.0  # Between outlines. Glyphs further apart are different forms, whose mean is neither.
SERIALS = 1_000_000  # More than any one style has, so that no run passes from one hand to another.
SHARE_WEIGHT = 1.5  # Where forms cannot be mixed, the larger share's should mostly win.


class Mixer:
    """Pairs the styles' glyphs once, so that a slider can ask for many mixtures. `shares` add up to 1."""

    def __init__(self, styles: Sequence[Style], models: Models) -> None:
        self.styles, self.models = styles, models

    def by_writer(self, shares: Array) -> Style:
        """The hand of the mixed writer vector, with no glyph of anyone's own."""
        return replace(make_style(self._writer(shares), self._habits(shares), self.models), page=self._page(shares))

    def by_character(self, shares: Array, only: str = "") -> Style:
        """Each character's vector and glyphs mixed. With `only`, all else stays the first style's."""
        first = np.eye(len(shares))[0]
        mixed = alphabet.token_mask(only) if only else np.ones(alphabet.TOKENS, bool)
        mixed[alphabet.OTHER :] = False
        by_token, overall = np.where(mixed[:, None], shares, first), first if only else shares
        tables = []
        for number, (style, partners) in enumerate(zip(self.styles, self._partners, strict=True)):
            own = style.templates
            weights = by_token[own.token]
            odds = np.log(np.bincount(own.token, np.exp(own.likelihood))[own.token])
            likelihood = own.likelihood - odds + SHARE_WEIGHT * np.log(weights[:, number] + 1e-9)
            serial = np.where(own.serial == NO_RUN, NO_RUN, own.serial + number * SERIALS)
            points = np.einsum("ts,stpx->tpx", weights.astype(np.float32), partners)
            tables.append(replace(own, points=points, likelihood=likelihood, serial=serial)[weights[:, number] > 0])
        templates = Templates.join(tables)
        vectors = np.einsum("cs,sci->ci", by_token, [style.writer_character for style in self.styles])
        return Style(
            self._writer(overall),
            vectors.astype(np.float32),
            templates[np.argsort(templates.token, kind="stable")],
            self._habits(overall),
            self.styles[0].strokes,
            page=self._page(overall),
        )

    def _writer(self, shares: Array) -> Array:
        return (shares @ [style.writer for style in self.styles]).astype(np.float32)

    def _habits(self, shares: Array) -> Habits:
        return Habits(*(shares @ [astuple(style.habits) for style in self.styles]).tolist())

    def _page(self, shares: Array) -> PageHabits:
        mixed = PageHabits(*(shares @ [astuple(style.page) for style in self.styles]).tolist())
        known = shares @ [style.page.pitch > 0 for style in self.styles]
        return replace(mixed, pitch=float(mixed.pitch / (known or 1)))

    @cached_property
    def _partners(self) -> list[Array]:
        """For each style, (styles, templates, POINTS, 2): each template as each style would form it."""
        return [
            np.stack(
                [
                    own.templates.points if other is own else _alike(own.templates, other.templates)
                    for other in self.styles
                ]
            )
            for own in self.styles
        ]


def _alike(templates: Templates, others: Templates) -> Array:
    """The nearest of `others` to each own glyph, point for point; the glyph itself where none is of its form."""
    rows = np.flatnonzero(templates.own & (templates.token != alphabet.OTHER))
    own, points = templates[rows], templates.points.copy()
    if not len(rows):
        return points
    distances = squared_distances(outline(own), outline(others))
    fits = (own.structure[:, None] == others.structure) & (distances < FURTHEST_FORM)
    nearest, found = np.where(fits, distances + FURTHEST_FORM * ~others.own, np.inf).argmin(1), fits.any(1)
    points[rows[found]] = warp_onto(own.points[found], others.points[nearest[found]], own.pieces[found])
    return points
