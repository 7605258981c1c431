"""A style: all that the generator needs to write in one hand."""

from dataclasses import astuple, dataclass, fields
from functools import cached_property

import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.style import alphabet, glyphs
from inkpad.style.drawings import SIGNS
from inkpad.style.glyphs import Shapes
from inkpad.style.habits import Habits

HEADING_POINTS = 3
# Log odds, for choosing one template to follow another.
BROKEN_JOIN = 2.2
JOIN_REWARD = 1.1  # About what a good join pays below, so that mixed hands do not drift towards print.
HEIGHT_COST, HEADING_COST = 3.0, 1.0
REPEAT_COST = 2.0


@dataclass(frozen=True, eq=False)
class Templates(Shapes):
    """The glyphs that the generator starts from, sorted by token: the writer's own, allographs, then `SIGNS`."""

    own: Array
    before: Array  # The neighbours that an own glyph was written between; -1 for an allograph.
    after: Array
    likelihood: Array  # Log odds that the writer would use it.
    blockiness: Array  # Log odds added in a word of capitals, where looped forms look wrong.
    quality: Array  # 0 for a plain, well-cut letter; below that for worse.


@dataclass(frozen=True, eq=False)
class Style:
    writer: Array  # (DSD size,) the writer vector w
    writer_character: Array  # (TOKENS, DSD size) C_c w for every character
    templates: Templates
    habits: Habits

    def candidates(self, letters: str) -> Array:
        """(letters, most) rows of `templates` that can write each letter, padded with -1."""
        tokens = alphabet.tokens(letters)
        rows = self._rows_by_token[tokens]
        for index in np.flatnonzero(tokens == alphabet.OTHER):
            sign = "".join(SIGNS).find(letters[index])
            rows[index, 0], rows[index, 1:] = -1 if sign < 0 else rows[index, sign], -1
        return rows

    @cached_property
    def _rows_by_token(self) -> Array:
        counts = np.bincount(self.templates.token, minlength=alphabet.TOKENS)
        table = np.full((alphabet.TOKENS, counts.max()), -1)
        table[self.templates.token, geometry.positions_within(counts)] = np.arange(len(self.templates))
        return table

    @cached_property
    def shapes(self) -> Array:
        """The templates, encoded."""
        return glyphs.encode(self.templates.points, self.templates.pieces)

    @cached_property
    def join_scores(self) -> Array:
        """(templates, templates) how well the second follows the first."""
        points, rows, last = self.templates.points, np.arange(len(self.templates)), self.templates.exit_point
        entering = points[:, HEADING_POINTS] - points[:, 0]
        leaving = points[rows, last] - points[rows, last - HEADING_POINTS]
        entry, leave = (step / (np.linalg.norm(step, axis=1, keepdims=True) + 1e-6) for step in (entering, leaving))
        rise = np.abs(points[rows, last, 1][:, None] - points[:, 0, 1])
        joined = JOIN_REWARD - HEIGHT_COST * rise - HEADING_COST * (1 - leave @ entry.T)
        leaves, enters = self.templates.joined_out[:, None], self.templates.joined_in
        scores = np.where(leaves & enters, joined, np.float32(-BROKEN_JOIN) * (leaves != enters))
        scores[rows, rows] -= REPEAT_COST * self.templates.own
        return scores

    @cached_property
    def reach(self) -> tuple[float, float]:
        """How far this hand's letters usually go above the baseline, and below it, in x-heights."""
        y = self.templates.points[..., 1]
        tall, deep = (alphabet.token_mask(letters)[self.templates.token] for letters in ("bdhklABDEHMT", "gjpqy"))
        return float(np.percentile(np.append(y[tall].max(1), 2), 85)), float(
            np.percentile(np.append(-y[deep].min(1), 1), 85)
        )

    @property
    def seen(self) -> str:
        """The characters that are written from the person's own glyphs."""
        return "".join(alphabet.CHARACTERS[token] for token in np.unique(self.templates.token[self.templates.own]))

    def arrays(self) -> dict[str, Array]:
        vectors = {"writer": self.writer, "writer_character": self.writer_character}
        return vars(self.templates) | vectors | {"habits": np.array(astuple(self.habits))}

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array]) -> "Style":
        templates = Templates(**{column.name: arrays[column.name] for column in fields(Templates)})
        return cls(arrays["writer"], arrays["writer_character"], templates, Habits(*arrays["habits"].tolist()))
